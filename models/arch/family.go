package arch

import "github.com/dialsieve/dialsieve/internal/nn"

// summary is how a network turns its steps into one row.
type summary int

const (
	lastState summary = iota
	maximum
	attention
	// context sets each word beside the states around it, as RCNN does.
	context
	// severalWidths is the maxima of convolutions of several widths, as in TextCNN.
	severalWidths
)

// member is cnn-bigru, or one of the papers' comparison networks, which have its layers in other orders.
type member struct {
	conv          bool
	cell          *nn.Cell
	bidirectional bool
	summary       summary
}

func init() {
	for name, m := range map[string]member{
		"lstm":       {false, nn.LSTM, false, lastState},
		"gru":        {false, nn.GRU, false, lastState},
		"bilstm":     {false, nn.LSTM, true, lastState},
		"bigru":      {false, nn.GRU, true, lastState},
		"cnn":        {true, nil, false, maximum},
		"cnn-lstm":   {true, nn.LSTM, false, lastState},
		"cnn-gru":    {true, nn.GRU, false, lastState},
		"cnn-bilstm": {true, nn.LSTM, true, lastState},
		"cnn-bigru":  {true, nn.GRU, true, lastState},
		"bilstm-att": {false, nn.LSTM, true, attention},
		"bigru-att":  {false, nn.GRU, true, attention},
		"rcnn":       {false, nn.LSTM, true, context},
		"textcnn":    {false, nil, false, severalWidths},
	} {
		architectures[name] = architecture{paper: m.sizes(), build: m.build}
	}
}

func (m member) sizes() Sizes {
	s := Sizes{"embedding": 100}
	if m.conv {
		s["filters"], s["width"], s["pool"] = 32, 3, 2
	}
	if m.cell != nil {
		s["units"] = 64
	}
	if m.summary == severalWidths {
		s["filters"], s["widths"] = 60, 5
	}
	return s
}

func (m member) build(s Sizes, tokens, outputs int) nn.Layer {
	size := s["embedding"]
	layers := nn.Sequence{nn.Embedding("embedding", tokens, size), nn.Dropout(0.2)}
	if m.conv {
		layers = append(layers, nn.Conv("conv", size, s["filters"], s["width"]), nn.ReLU(), nn.MaxPool(s["pool"]), nn.Dropout(0.2))
		size = s["filters"]
	}
	if m.cell != nil {
		r := nn.Recurrent{Cell: m.cell, In: size, Size: s["units"], Bidirectional: m.bidirectional, Last: m.summary == lastState}
		states := r.Named(map[*nn.Cell]string{nn.GRU: "gru", nn.LSTM: "lstm"}[m.cell])
		if size = r.Out(); m.summary == context {
			states, size = nn.Branches{nn.Sequence{}, states}, r.In+size
		}
		layers = append(layers, states)
	}
	switch m.summary {
	case maximum:
		layers = append(layers, nn.MaxOverTime())
	case attention:
		layers = append(layers, nn.Attention("attention", size))
	case context:
		layers = append(layers, nn.Dense("context", size, size), nn.MaxOverTime(), nn.Tanh())
	case severalWidths:
		layers = append(layers, convolutions(size, s["filters"], s["widths"]), nn.ReLU())
		size = s["filters"] * s["widths"]
	}
	return append(layers, nn.Dropout(0.2), nn.Dense("output", size, outputs))
}
