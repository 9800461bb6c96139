package train

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/dialsieve/dialsieve/models/arch"
)

// Trial is one training in a search.
type Trial struct {
	Sizes        arch.Sizes
	LearningRate float64
	BatchSize    int
	// Loss is its least on validation, or +Inf if it diverged.
	Loss float64
}

// search is the English paper's random one. Trials keep no checkpoints.
func search(ctx context.Context, data *corpus, around Options) (*Result, error) {
	var best *Result
	var trials []Trial
	rng := rand.New(rand.NewPCG(around.Seed, streamSearch))
	for n := range around.Search {
		o := around
		if n > 0 {
			o.Settings = around.nearby(rng)
		}
		o.Checkpoint, o.Progress = "", func(p Progress) {
			p.Stage = fmt.Sprintf("trial %d of %d: %s", n+1, around.Search, p.Stage)
			around.report(p)
		}
		result, err := learn(ctx, data, o)
		trial := Trial{o.Architecture.Sizes, o.LearningRate, o.BatchSize, math.Inf(1)}
		switch {
		case err == nil:
			if trial.Loss = slices.Min(result.Losses); best == nil || trial.Loss < slices.Min(best.Losses) {
				best = result
			}
		case !errors.Is(err, errDiverged):
			return nil, err
		}
		trials = append(trials, trial)
	}
	if best == nil {
		return nil, errDiverged
	}
	best.Trials = trials
	return best, nil
}

// nearby moves the rate by up to four times either way, and may halve or double the batch size and each size.
func (s Settings) nearby(rng *rand.Rand) Settings {
	vary := func(n int) int { return max(1, n<<rng.IntN(3)/2) }
	s.LearningRate, s.BatchSize = min(1, s.LearningRate*math.Pow(4, 2*rng.Float64()-1)), vary(s.BatchSize)
	for _, name := range slices.Sorted(maps.Keys(s.Architecture.Sizes)) {
		varied := s.Architecture
		varied.Sizes = maps.Clone(varied.Sizes)
		varied.Sizes[name] = vary(varied.Sizes[name])
		if _, err := varied.Complete(); err == nil {
			s.Architecture = varied
		}
	}
	return s
}
