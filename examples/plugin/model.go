// Package acme is a third party's plugin. Importing it adds a model, a tokeniser and a CDR format:
//
//	import _ "example.com/acme"
package acme

import (
	"context"
	"strings"

	"github.com/dialsieve/dialsieve/registry"
	"github.com/dialsieve/dialsieve/tokenize"
)

var finnish = registry.Key{Language: "fi", Modality: registry.SMS}

func init() {
	registry.Default.Register(finnish, func() (registry.Model, error) { return rules{}, nil })
}

// rules suspects a message that names bank credentials beside a link.
type rules struct{}

func (rules) Info() registry.Info {
	return registry.Info{Name: "acme-rules", Version: "1", Key: finnish, Thresholds: registry.Thresholds{Review: 0.5}}
}

func (rules) Score(ctx context.Context, in registry.Input) (registry.Probabilities, error) {
	text, fraud := tokenize.Normalize(in.Text), 0.01
	if strings.Contains(text, "pankkitunnu") && len(tokenize.Links(text)) > 0 {
		fraud = 0.8
	}
	return registry.Probabilities{Normal: 1 - fraud, Fraud: fraud}, ctx.Err()
}
