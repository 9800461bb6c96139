// Package models opens, runs and saves model bundles.
//
// Each package below it, such as models/ensms, embeds one bundle and registers it when imported.
package models

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/dialsieve/dialsieve/internal/nn"
	"github.com/dialsieve/dialsieve/internal/onnx"
	"github.com/dialsieve/dialsieve/registry"
	"github.com/dialsieve/dialsieve/tokenize"
)

// Model is a bundle, ready to score. It implements [registry.Model].
type Model struct {
	manifest   Manifest
	vocabulary *tokenize.Vocabulary
	tokenizer  tokenize.Tokenizer
	// fraud is that label's place, or -1 in a model of other labels. promo is -1 without that label.
	fraud, promo int
	// A model has a network, as it was trained and is saved, or else its user's graph.
	network   nn.Layer
	graph     *onnx.Classifier
	runner    Runner
	quantized func() *Model
	// checksum is that of the weights, if they came from a file.
	checksum string
	// origin is what On was called on. An engine may free its part once that is garbage.
	origin *Model
}

// New is for package train. The network must be the manifest's, and must not change afterwards.
func New(manifest Manifest, vocabulary *tokenize.Vocabulary, network nn.Layer) (*Model, error) {
	if err := manifest.Check(); err != nil {
		return nil, err
	}
	m := &Model{fraud: -1, promo: slices.Index(manifest.Labels, "promo"), manifest: manifest, vocabulary: vocabulary, network: network, runner: newNative(network)}
	m.quantized = sync.OnceValue(m.quantize)
	if manifest.JudgesFraud() {
		m.fraud = slices.Index(manifest.Labels, "fraud")
	}
	if manifest.Inputs == nil {
		var err error
		if m.tokenizer, err = manifest.LoadTokenizer(vocabulary); err != nil {
			return nil, err
		}
	}
	return m, nil
}

// Info implements [registry.Model].
func (m *Model) Info() registry.Info { return m.manifest.Info }

// Manifest describes the model. Its slices and maps must not be changed.
func (m *Model) Manifest() Manifest { return m.manifest }

// Vocabulary gives the ids that the network reads. A CDR model has none.
func (m *Model) Vocabulary() *tokenize.Vocabulary { return m.vocabulary }

// Score implements [registry.Model].
func (m *Model) Score(ctx context.Context, in registry.Input) (registry.Probabilities, error) {
	if m.manifest.Inputs != nil {
		return m.scoreProfile(ctx, in.Profile)
	}
	return m.score(ctx, &progress{}, in.Text)
}

func (m *Model) score(ctx context.Context, from *progress, more ...string) (p registry.Probabilities, err error) {
	if m.fraud < 0 {
		return p, fmt.Errorf("%s does not judge fraud: its labels are %q", m.manifest.Name, m.manifest.Labels)
	}
	err = m.classify(ctx, from, more, func(label string, probability float64) { *field(&p, label) = probability })
	return p, err
}

func field(p *registry.Probabilities, label string) *float64 {
	switch label {
	case "normal":
		return &p.Normal
	case "promo":
		return &p.Promo
	}
	return &p.Fraud
}

// Classify returns the probability of each label, whatever the labels are.
func (m *Model) Classify(ctx context.Context, text string) (map[string]float64, error) {
	all := map[string]float64{}
	return all, m.classify(ctx, &progress{}, []string{text}, func(label string, probability float64) { all[label] = probability })
}

func (m *Model) classify(ctx context.Context, from *progress, more []string, use func(label string, probability float64)) error {
	if m.tokenizer == nil {
		return fmt.Errorf("%s reads callers' profiles, not text", m.manifest.Name)
	}
	r := m.resume(from)
	defer r.release()
	if err := r.add(ctx, more...); err != nil {
		return err
	}
	if err := r.finish(ctx); err != nil {
		return err
	}
	for i, label := range m.manifest.Labels {
		use(label, r.standing[i])
	}
	return nil
}
