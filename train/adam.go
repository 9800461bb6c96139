package train

import (
	"math"

	"github.com/dialsieve/dialsieve/internal/kernel"
	"github.com/dialsieve/dialsieve/internal/nn"
	"github.com/dialsieve/dialsieve/internal/parallel"
)

const (
	beta1, beta2 = 0.9, 0.999
	epsilon      = 1e-8
)

// adam updates weights in blocks of rows, each on one core. A lookup table's rows move
// only when a batch reads them, so a step's cost does not grow with the vocabulary.
type adam struct {
	*state
	params []*nn.Param
	rate   float64
	blocks []block
}

type block struct {
	param, first int
	grad         kernel.Matrix // zero between updates
	touched      []bool
}

func newAdam(params []*nn.Param, s *state, settings Settings) *adam {
	a := &adam{state: s, params: params, rate: settings.LearningRate}
	for i, w := range params {
		rows := 48
		if w.Lookup {
			rows = 2048
		}
		for first := 0; first < w.Rows && (!w.Lookup || !settings.FreezeEmbeddings); first += rows {
			n := min(rows, w.Rows-first)
			a.blocks = append(a.blocks, block{i, first, kernel.NewMatrix(n, w.Cols), make([]bool, n)})
		}
	}
	return a
}

func (a *adam) update(passes []*nn.Pass) {
	a.Steps++
	rate := float32(a.rate * math.Sqrt(1-math.Pow(beta2, float64(a.Steps))) / (1 - math.Pow(beta1, float64(a.Steps))))
	parallel.For(len(a.blocks), func(i int) {
		b := &a.blocks[i]
		w := a.params[b.param]
		for _, p := range passes {
			p.AddGradient(w, b.first, b.grad, b.touched)
		}
		if !w.Lookup {
			a.move(b.param, b.first*w.Cols, b.grad.Data, rate)
			return
		}
		for row, touched := range b.touched {
			if touched {
				a.move(b.param, (b.first+row)*w.Cols, b.grad.Row(row), rate)
			}
		}
		clear(b.touched)
	})
}

func (a *adam) move(param, from int, grad []float32, rate float32) {
	to := from + len(grad)
	kernel.Adam(a.Weights[param][from:to], grad, a.First[param][from:to], a.Second[param][from:to], rate, beta1, beta2, epsilon)
	clear(grad)
}
