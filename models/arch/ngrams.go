package arch

import (
	"fmt"

	"github.com/dialsieve/dialsieve/internal/nn"
)

// ngrams is no paper's. Where rows are few, a linear model on runs of characters often does better than their networks.
func init() {
	architectures["ngrams"] = architecture{
		paper:  Sizes{"longest": 5, "bits": 18},
		recipe: Recipe{Linear: true, LearningRate: 0.5},
		check: func(s Sizes) error {
			if s["longest"] > nn.LongestRun || s["bits"] < 4 || s["bits"] > 22 {
				return fmt.Errorf("the longest run may be %d, and the bits from 4 to 22", nn.LongestRun)
			}
			return nil
		},
		build: func(s Sizes, _, outputs int) nn.Layer { return nn.NewBag("ngrams", s["bits"], s["longest"], outputs) },
	}
}
