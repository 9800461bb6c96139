package detector

import (
	"context"

	"github.com/dialsieve/dialsieve/internal/parallel"
	"github.com/dialsieve/dialsieve/registry"
)

// Outcome is what [Detector.Detect] gave for one input of a batch.
type Outcome struct {
	Result
	Err error `json:"-"`
}

// DetectAll judges a batch with the default registry.
func DetectAll(ctx context.Context, inputs []Input) []Outcome { return standard.DetectAll(ctx, inputs) }

// DetectAll judges the inputs on all cores, and keeps their order. One that fails does not stop the others.
func (d *Detector) DetectAll(ctx context.Context, inputs []Input) []Outcome {
	callers := parallel.Workers()
	if batcher, ok := d.engine.(registry.Batcher); ok {
		callers = batcher.Callers()
	}
	outcomes := make([]Outcome, len(inputs))
	parallel.ForOn(callers, len(inputs), func(i int) { outcomes[i].Result, outcomes[i].Err = d.Detect(ctx, inputs[i]) })
	return outcomes
}
