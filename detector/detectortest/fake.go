// Package detectortest helps to test programs that use dialsieve: [Fake] stands in for a model, and
// [Golden] pins what a real one does.
package detectortest

import (
	"cmp"
	"context"
	"strings"

	"github.com/dialsieve/dialsieve/registry"
)

// Fake is a model that scores as it is told. Give it to [detector.WithModels].
// Its label is Fraud from 0.5, and it blocks from 0.9.
type Fake struct {
	// Key defaults to English messages.
	Key registry.Key
	// Scores maps phrases to probabilities of fraud. A text, or a profile's caller, gets the highest of those that it holds, or 0.
	Scores map[string]float64
	// Err, if set, is the answer to everything.
	Err error
}

// Info implements [registry.Model].
func (f Fake) Info() registry.Info {
	key := cmp.Or(f.Key, registry.Key{Language: "en", Modality: registry.SMS})
	return registry.Info{Name: "fake", Version: "1", Key: key, Thresholds: registry.Thresholds{Review: 0.5, Block: 0.9}}
}

// Score implements [registry.Model].
func (f Fake) Score(ctx context.Context, in registry.Input) (p registry.Probabilities, _ error) {
	if in.Profile != nil {
		in.Text = in.Profile.Caller
	}
	for phrase, score := range f.Scores {
		if strings.Contains(in.Text, phrase) {
			p.Fraud = max(p.Fraud, score)
		}
	}
	p.Normal = 1 - p.Fraud
	return p, cmp.Or(f.Err, ctx.Err())
}
