package models

import (
	"errors"

	"github.com/dialsieve/dialsieve/registry"
	"github.com/dialsieve/dialsieve/tokenize"
)

// Build implements [registry.Tracer].
func (m *Model) Build() (registry.Build, error) {
	b := registry.Build{Checksum: m.checksum, Engine: m.runner.Engine()}
	if b.Quantized = b.Engine == int8Engine; b.Checksum != "" {
		return b, nil
	}
	weights, _, err := m.weightsFile()
	b.Checksum = checksum(weights)
	return b, err
}

// Trace implements [registry.Tracer]. It tokenises a transcript whole.
func (m *Model) Trace(in registry.Input) (t registry.Trace, err error) {
	switch inputs := m.manifest.Inputs; {
	case inputs == nil:
		var tokens tokenize.Tokens
		m.tokenizer.Tokenize(&tokens, in.Text)
		t = registry.Trace{Normalized: tokenize.Normalize(in.Text), Tokens: tokens.Strings(), IDs: m.vocabulary.AppendIDs([]int32{}, &tokens)}
	case in.Profile == nil:
		err = errors.New("the model reads callers' profiles, not text")
	case inputs.Judges(in.Profile):
		t.Features, err = inputs.Append(nil, in.Profile)
	}
	return t, err
}
