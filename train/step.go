package train

import (
	"math/rand/v2"

	"github.com/dialsieve/dialsieve/internal/nn"
	"github.com/dialsieve/dialsieve/internal/parallel"
	"github.com/dialsieve/dialsieve/models"
)

// stepper learns from one batch at a time, with a share of it on each core.
type stepper struct {
	network nn.Layer
	adam    *adam
	passes  []*nn.Pass

	sequences [][]int32
	seeds     []uint64
}

func newStepper(network nn.Layer, s *state, learningRate float64) *stepper {
	passes := make([]*nn.Pass, parallel.Workers())
	for i := range passes {
		passes[i] = new(nn.Pass)
	}
	return &stepper{network: network, adam: newAdam(network.Params(), s, learningRate), passes: passes}
}

func (s *stepper) step(batch []example, rng *rand.Rand) {
	s.sequences, s.seeds = s.sequences[:0], s.seeds[:0]
	tokens := 0
	for _, e := range batch {
		s.sequences, s.seeds = append(s.sequences, e.ids), append(s.seeds, rng.Uint64())
		tokens += len(e.ids)
	}

	bounds := evenShares(s.sequences, tokens, len(s.passes))
	passes := s.passes[:len(bounds)-1]
	parallel.For(len(passes), func(i int) {
		from, to := bounds[i], bounds[i+1]
		logits := passes[i].Train(s.network, s.sequences[from:to], s.seeds[from:to])
		grad := passes[i].Grad(logits)
		identity, slopes := models.Uncalibrated(logits.Cols), make([]float64, logits.Cols)
		for row, e := range batch[from:to] {
			e.loss(slopes, identity, logits.Row(row))
			for class, slope := range slopes {
				grad.Row(row)[class] = float32(slope / float64(len(batch)))
			}
		}
		passes[i].Backward()
	})
	s.adam.update(passes)
}

// evenShares cuts sequences into at most n runs with about as many tokens each, and returns their bounds.
func evenShares(sequences [][]int32, tokens, n int) []int {
	bounds, done := []int{0}, 0
	for i, ids := range sequences {
		if i > 0 && len(bounds) < n && (done+len(ids)/2)*n >= tokens*len(bounds) {
			bounds = append(bounds, i)
		}
		done += len(ids)
	}
	return append(bounds, len(sequences))
}
