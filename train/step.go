package train

import (
	"math/rand/v2"

	"github.com/dialsieve/dialsieve/internal/fold"
	"github.com/dialsieve/dialsieve/internal/nn"
	"github.com/dialsieve/dialsieve/internal/parallel"
	"github.com/dialsieve/dialsieve/models"
)

// reading is how a model reads, with the most of a message that training shows it.
type reading struct {
	fold.Reading
	longestMessage int
}

// batch is examples as the network reads them.
type batch struct {
	reading
	windows [][]int32
	// Example i has the windows from starts[i] up to starts[i+1].
	starts []int
}

// fill gives a message as one window, since no one part of it is known to show its
// label. Of a very long one it gives the start, which bounds a step's memory.
func (b *batch) fill(examples []example) {
	b.windows, b.starts = b.windows[:0], append(b.starts[:0], 0)
	for _, e := range examples {
		if b.Attends() {
			b.windows = b.Append(b.windows, e.ids)
		} else {
			b.windows = append(b.windows, e.ids[:min(len(e.ids), b.longestMessage)])
		}
		b.starts = append(b.starts, len(b.windows))
	}
}

func (b *batch) rows(example int) (first, n int) {
	return b.starts[example], b.starts[example+1] - b.starts[example]
}

// join returns an example's logits, and its windows' shares in them.
func (b *batch) join(outputs *nn.Tensor, example, labels int) (logits, shares []float32) {
	first, n := b.rows(example)
	logits, shares = make([]float32, labels), make([]float32, n)
	b.Join(logits, shares, outputs.RowRange(first, n))
	return logits, shares
}

// stepper learns from one batch at a time, with a share of it on each core.
type stepper struct {
	network nn.Layer
	adam    *adam
	passes  []*nn.Pass
	batches []batch
	seeds   []uint64
	losses  []float64
}

func newStepper(network nn.Layer, r reading, optimizer *adam) *stepper {
	s := &stepper{network: network, adam: optimizer}
	for range parallel.Workers() {
		s.passes, s.batches = append(s.passes, new(nn.Pass)), append(s.batches, batch{reading: r})
	}
	return s
}

// step returns the sum of the examples' losses. They are added in order, so the cores do not change it.
func (s *stepper) step(examples []example, rng *rand.Rand) (loss float64) {
	s.seeds, s.losses = s.seeds[:0], s.losses[:0]
	for range examples {
		s.seeds, s.losses = append(s.seeds, rng.Uint64()), append(s.losses, 0)
	}
	for bounds := evenShares(examples, len(s.passes)); len(bounds) > 1; {
		round := s.passes[:min(len(s.passes), len(bounds)-1)]
		parallel.For(len(round), func(i int) {
			s.learn(i, examples[bounds[i]:bounds[i+1]], s.seeds[bounds[i]:], s.losses[bounds[i]:], float64(len(examples)))
		})
		if bounds = bounds[len(round):]; len(bounds) > 1 {
			s.adam.gather(round)
		} else {
			s.adam.update(round)
		}
	}
	for _, one := range s.losses {
		loss += one
	}
	return loss
}

// learn runs one core's share forward and back.
func (s *stepper) learn(core int, examples []example, seeds []uint64, losses []float64, batchSize float64) {
	pass, b, labels := s.passes[core], &s.batches[core], len(examples[0].credits)
	b.fill(examples)
	windowSeeds := make([]uint64, 0, len(b.windows))
	for i := range examples {
		for _, n := b.rows(i); n > 0; n-- {
			windowSeeds = append(windowSeeds, seeds[i]+uint64(n-1))
		}
	}
	outputs := pass.Train(s.network, b.windows, windowSeeds)
	identity, slopes, dLogits := models.Uncalibrated(labels), make([]float64, labels), make([]float32, labels)
	for i, e := range examples {
		logits, shares := b.join(outputs, i, labels)
		losses[i] = e.loss(slopes, identity, logits)
		for class, slope := range slopes {
			dLogits[class] = float32(slope / batchSize)
		}
		b.JoinGrad(pass.Grad(outputs).RowRange(b.rows(i)), dLogits, shares, outputs.RowRange(b.rows(i)))
	}
	pass.Backward()
}

// tokensAtOnce keeps what a core's pass writes within the cache.
const tokensAtOnce = 2048

// evenShares cuts examples into runs with about as many tokens each, for whole rounds of the cores, and returns their bounds.
func evenShares(examples []example, cores int) []int {
	bounds, done, tokens := []int{0}, 0, 0
	for _, e := range examples {
		tokens += len(e.ids)
	}
	n := cores * (1 + tokens/(cores*tokensAtOnce))
	for i, e := range examples {
		if i > 0 && len(bounds) < n && (done+len(e.ids)/2)*n >= tokens*len(bounds) {
			bounds = append(bounds, i)
		}
		done += len(e.ids)
	}
	return append(bounds, len(examples))
}
