package arch

import (
	"fmt"

	"github.com/dialsieve/dialsieve/internal/nn"
)

func init() {
	architectures["lmhacl"] = lmhacl(nn.GRU)
	architectures["lmhacl-bilstm"] = lmhacl(nn.LSTM)
}

// lmhacl has convolutions of each width from 1 to "widths", which share the encoder's columns equally.
func lmhacl(cell *nn.Cell) architecture {
	return architecture{
		paper:  Sizes{"embedding": 300, "units": 150, "feedforward": 600, "heads": 3, "widths": 5},
		recipe: Recipe{LearningRate: 0.0005},
		check: func(s Sizes) error {
			if size := 2 * s["units"]; size%s["heads"] != 0 || size%s["widths"] != 0 {
				return fmt.Errorf("twice the units, %d, must be a multiple of both the heads (%d) and the widths (%d)", size, s["heads"], s["widths"])
			}
			return nil
		},
		build: func(s Sizes, tokens, outputs int) nn.Layer {
			size := 2 * s["units"]
			feedForward := func(name string) nn.Layer {
				return nn.Residual(nn.Dense(name+".in", size, s["feedforward"]), nn.ReLU(), nn.Dense(name+".out", s["feedforward"], size))
			}
			return nn.Sequence{
				nn.Embedding("embedding", tokens, s["embedding"]),
				nn.Dropout(0.5),
				nn.Recurrent{Cell: cell, In: s["embedding"], Size: s["units"], Bidirectional: true}.Named("encoder"),
				feedForward("feedforward"),
				nn.Residual(nn.SelfAttention("attention", size, s["heads"])),
				// The maximum of tanh is tanh of the maximum, which is cheaper.
				nn.Residual(convolutions(size, size/s["widths"], s["widths"]), nn.Tanh()),
				feedForward("feedforward2"),
				nn.Recurrent{Cell: cell, In: size, Size: s["units"], Bidirectional: true, Last: true}.Named("decoder"),
				nn.LayerNorm("norm", size, 1e-5),
				nn.Dropout(0.5),
				nn.Dense("output", size, outputs),
			}
		},
	}
}

// convolutions joins the maxima over time of one convolution of each width, from 1 up.
func convolutions(in, filters, widths int) (all nn.Branches) {
	for width := 1; width <= widths; width++ {
		all = append(all, nn.Sequence{nn.Conv(fmt.Sprint("conv", width), in, filters, width), nn.MaxOverTime()})
	}
	return all
}
