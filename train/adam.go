package train

import (
	"math"

	"github.com/dialsieve/dialsieve/internal/bert"
	"github.com/dialsieve/dialsieve/internal/kernel"
	"github.com/dialsieve/dialsieve/internal/nn"
	"github.com/dialsieve/dialsieve/internal/parallel"
)

// Fine-tuning is AdamW. Its rate rises over the first steps, and is higher for the layers that start at random.
const (
	weightDecay  = 0.01
	warmUpSteps  = 20
	newLayerRate = 20
)

// adam updates weights in blocks of rows, each on one core. A lookup table's rows move
// only when a batch reads them, so a step's cost does not grow with the vocabulary.
type adam struct {
	*state
	params                      []*nn.Param
	rate, beta1, beta2, epsilon float64
	fineTuning                  bool
	blocks                      []block
	// spare has a gradient for each core.
	spare chan *gradient
}

type block struct {
	param, first, rows int
	// gathered is the gradient of a batch that is learned in several rounds.
	gathered *gradient
}

// gradient is a block's. It is all zeros between uses.
type gradient struct {
	values  []float32
	touched []bool
}

func newAdam(params []*nn.Param, s *state, settings Settings) *adam {
	a := &adam{state: s, params: params, rate: settings.LearningRate, beta1: 0.9, beta2: 0.999, epsilon: 1e-8, fineTuning: settings.Architecture.HasBERT()}
	switch recipe := settings.Architecture.Recipe(); {
	case recipe.Autoencoder:
		a.beta1, a.beta2 = 0, 0.9 // This is RMSprop.
	case recipe.Linear:
		// This is gradient descent with a cap on the step. Adam would move a rare run as far as a common one, and learn it by heart.
		a.beta1, a.beta2, a.epsilon = 0, 0, 0.02
	}
	const tableRows = 2048
	largest := 0
	for i, w := range params {
		rows := 48
		if w.Lookup {
			rows = tableRows
		} else if w.Large() {
			rows = 384
		}
		for first := 0; first < w.Rows && !w.Frozen; first += rows {
			a.blocks = append(a.blocks, block{param: i, first: first, rows: min(rows, w.Rows-first)})
		}
		largest = max(largest, min(rows, w.Rows)*w.Cols)
	}
	a.spare = make(chan *gradient, parallel.Workers())
	for range cap(a.spare) {
		a.spare <- &gradient{make([]float32, largest), make([]bool, tableRows)}
	}
	return a
}

// add adds the passes' gradient of one block, and returns the sum.
func (g *gradient) add(passes []*nn.Pass, w *nn.Param, b *block) kernel.Matrix {
	sum := kernel.Matrix{Data: g.values[:b.rows*w.Cols], Rows: b.rows, Cols: w.Cols, Stride: w.Cols}
	for _, p := range passes {
		p.AddGradient(w, b.first, sum, g.touched)
	}
	return sum
}

// gather keeps the passes' gradients for the next update.
func (a *adam) gather(passes []*nn.Pass) {
	parallel.For(len(a.blocks), func(i int) {
		b := &a.blocks[i]
		w := a.params[b.param]
		if b.gathered == nil {
			b.gathered = &gradient{make([]float32, b.rows*w.Cols), make([]bool, b.rows)}
		}
		b.gathered.add(passes, w, b)
	})
}

// update takes a step by the passes' gradients, and any that were gathered.
func (a *adam) update(passes []*nn.Pass) {
	a.Steps++
	parallel.For(len(a.blocks), func(i int) {
		b := &a.blocks[i]
		w, g := a.params[b.param], b.gathered
		if g == nil {
			g = <-a.spare
			defer func() { a.spare <- g }()
		}
		grad := g.add(passes, w, b)
		rate, keep := a.pace(w)
		move := func(row int, grad []float32) {
			from, to := row*w.Cols, row*w.Cols+len(grad)
			kernel.Adam(a.weights[b.param][from:to], grad, a.first[b.param][from:to], a.second[b.param][from:to], rate, float32(a.beta1), float32(a.beta2), float32(a.epsilon), keep)
			clear(grad)
		}
		if !w.Lookup {
			move(b.first, grad.Data)
			return
		}
		for row, touched := range g.touched[:b.rows] {
			if touched {
				move(b.first+row, grad.Row(row))
			}
		}
		clear(g.touched)
	})
}

// pace returns this step's rate, corrected for the moments' bias, and the share of a weight that decay leaves.
func (a *adam) pace(w *nn.Param) (corrected, keep float32) {
	rate, steps := a.rate, float64(a.Steps)
	if keep = 1; a.fineTuning {
		if rate *= min(1, steps/warmUpSteps); !bert.Owns(w) {
			rate *= newLayerRate
		}
		if w.Rows > 1 { // Biases and gains do not decay.
			keep = float32(1 - rate*weightDecay)
		}
	}
	return float32(rate * math.Sqrt(1-math.Pow(a.beta2, steps)) / (1 - math.Pow(a.beta1, steps))), keep
}
