package nn

import (
	"slices"

	"github.com/dialsieve/dialsieve/internal/kernel"
	"github.com/dialsieve/dialsieve/internal/onnx"
)

// Cell is the kind of a recurrent layer.
type Cell struct {
	// The projections have gates parts, and the state has states parts, the first of
	// which is the output. Every part is as wide as the layer.
	gates, states int
	step          func(state, x, u []float32)
	stepBack      func(dState, dx, du, state, x, u []float32)
	// operator is the fused one in ONNX, whose order of gates is ours.
	operator   string
	attributes []onnx.Attribute
}

// GRU is the gated recurrent unit.
var GRU = &Cell{
	gates: 3, states: 1, step: kernel.GRU, stepBack: kernel.GRUGrad,
	operator: "GRU", attributes: []onnx.Attribute{onnx.Int("linear_before_reset", 1)},
}

// LSTM is the long short-term memory.
var LSTM = &Cell{gates: 4, states: 2, step: kernel.LSTM, stepBack: kernel.LSTMGrad, operator: "LSTM"}

// Recurrent describes a recurrent layer. Its output is Size wide in each direction.
type Recurrent struct {
	Cell          *Cell
	In, Size      int
	Bidirectional bool
	// Last keeps only each direction's final state: one row for each sequence.
	Last bool
}

// Out returns the width of the output.
func (r Recurrent) Out() int {
	if r.Bidirectional {
		return 2 * r.Size
	}
	return r.Size
}

type recurrent struct {
	Recurrent
	name       string
	directions []direction
	// tokens is set by Optimize, where the layer takes ids and looks its projected inputs up.
	tokens *embedding
}

type direction struct {
	input *dense // in x (gates * size)
	state *dense // size x (gates * size)
	// project is input, or a table of its results.
	project Layer
	// halves may be set by Optimize to a smaller copy of state's weights.
	halves *kernel.Halves
}

// Named builds the layer.
func (r Recurrent) Named(name string) Layer {
	l := &recurrent{Recurrent: r, name: name}
	add := func(prefix string) {
		width := r.Cell.gates * r.Size
		input := newDense(prefix+".input", r.In, width)
		l.directions = append(l.directions, direction{input: input, state: newDense(prefix+".state", r.Size, width), project: input})
	}
	add(name + ".forward")
	if r.Bidirectional {
		add(name + ".reverse")
	}
	return l
}

func (l *recurrent) Params() []*Param {
	var all []*Param
	for _, d := range l.directions {
		all = slices.Concat(all, d.input.Params(), d.state.Params())
	}
	return all
}

func (l *recurrent) Forward(p *Pass, x *Tensor) *Tensor {
	var y *Tensor
	if l.Last {
		y = p.summary(x, l.Out())
	} else {
		y = p.tensor(x.starts, l.Out())
	}
	order := longestFirst(p, x)
	for d := range l.directions {
		s := sweep{recurrent: l, index: d, x: l.directions[d].project.Forward(p, x), y: y, order: order}
		s.forward(p)
		if p.training() {
			kept := s
			p.record(func() { kept.backward(p) })
		}
	}
	return y
}

func (l *recurrent) Export(x Symbol) Symbol {
	if l.tokens != nil {
		x = l.tokens.Export(x)
	}
	var input, state, bias []float32
	var scratch Pass
	for _, d := range l.directions {
		input = append(input, scratch.transposed(d.input.weight.Matrix).Data...)
		state = append(state, scratch.transposed(d.state.weight.Matrix).Data...)
		bias = slices.Concat(bias, d.input.bias.Data, d.state.bias.Data)
	}
	g, n, width := x.graph, len(l.directions), l.Cell.gates*l.Size
	attributes := append([]onnx.Attribute{onnx.Int("hidden_size", l.Size)}, l.Cell.attributes...)
	if l.Bidirectional {
		attributes = append(attributes, onnx.String("direction", "bidirectional"))
	}
	outputs := g.Node(l.Cell.operator, []string{
		x.as("tbc").name,
		g.Weights(l.name+".input", input, n, width, l.In),
		g.Weights(l.name+".state", state, n, width, l.Size),
		g.Weights(l.name+".bias", bias, n, 2*width),
		x.is(x.lengths).with("Cast", onnx.Int("to", int(onnx.Int32))).name,
	}, 2, attributes...)
	// The outputs have an axis d for the directions, which joins the columns.
	if l.Last {
		return x.is(outputs[1]).named("dbc").as("bdc").then("Reshape", g.Ints(0, l.Out())).named("bc")
	}
	return x.is(outputs[0]).named("tdbc").as("tbdc").then("Reshape", g.Ints(0, 0, l.Out())).named("tbc")
}
