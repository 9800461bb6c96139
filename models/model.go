// Package models opens, runs and saves model bundles.
//
// Each package below it, such as models/ensms, embeds one bundle and registers it when imported.
package models

import (
	"context"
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
	// A model has a network, as it was trained and is saved, or else its user's graph.
	network nn.Layer
	graph   *onnx.Classifier
	runner  Runner
}

// New is for package train. The network must be the manifest's, and must not change afterwards.
func New(manifest Manifest, vocabulary *tokenize.Vocabulary, network nn.Layer) (*Model, error) {
	if err := manifest.Check(); err != nil {
		return nil, err
	}
	tokenizer, err := tokenize.Lookup(manifest.Tokenizer)
	if err != nil {
		return nil, err
	}
	return &Model{manifest: manifest, vocabulary: vocabulary, tokenizer: tokenizer, network: network, runner: newNative(network)}, nil
}

// Info implements [registry.Model].
func (m *Model) Info() registry.Info { return m.manifest.Info }

// Manifest describes the model. Its slices and maps must not be changed.
func (m *Model) Manifest() Manifest { return m.manifest }

// Vocabulary gives the ids that the network reads.
func (m *Model) Vocabulary() *tokenize.Vocabulary { return m.vocabulary }

// scratch is the memory of one call to Score.
type scratch struct {
	tokens        tokenize.Tokens
	ids           []int32
	windows       [][]int32
	logits        []float32
	probabilities []float64
}

var scratchPool = sync.Pool{New: func() any { return new(scratch) }}

func (s *scratch) release() {
	s.tokens.Reset()
	clear(s.ids)
	scratchPool.Put(s)
}

// Score implements [registry.Model].
func (m *Model) Score(ctx context.Context, in registry.Input) (registry.Probabilities, error) {
	const windowsAtOnce = 16
	s := scratchPool.Get().(*scratch)
	defer s.release()
	m.tokenizer.Tokenize(&s.tokens, in.Text)
	s.ids = m.vocabulary.AppendIDs(s.ids[:0], &s.tokens)
	if len(s.ids) == 0 {
		return registry.Probabilities{}, registry.ErrTooLittle
	}
	s.windows = appendWindows(s.windows[:0], s.ids, m.manifest.Window)
	s.probabilities = slices.Grow(s.probabilities[:0], len(m.manifest.Labels))[:len(m.manifest.Labels)]

	worst := registry.Probabilities{Fraud: -1}
	for windows := range slices.Chunk(s.windows, windowsAtOnce) {
		if err := ctx.Err(); err != nil {
			return registry.Probabilities{}, err
		}
		var err error
		if s.logits, err = m.runner.Run(ctx, s.logits[:0], windows); err != nil {
			return registry.Probabilities{}, err
		}
		for logits := range slices.Chunk(s.logits, len(s.probabilities)) {
			m.manifest.Calibration.Apply(s.probabilities, logits)
			if p := m.byLabel(s.probabilities); !(p.Fraud <= worst.Fraud) {
				worst = p
			}
		}
	}
	return worst, nil
}

// appendWindows covers ids with windows that overlap by half. The last is a full one too.
func appendWindows(windows [][]int32, ids []int32, size int) [][]int32 {
	for start := 0; start+size < len(ids); start += size / 2 {
		windows = append(windows, ids[start:start+size])
	}
	return append(windows, ids[max(0, len(ids)-size):])
}

func (m *Model) byLabel(probabilities []float64) (p registry.Probabilities) {
	for i, label := range m.manifest.Labels {
		switch label {
		case "normal":
			p.Normal = probabilities[i]
		case "promo":
			p.Promo = probabilities[i]
		case "fraud":
			p.Fraud = probabilities[i]
		}
	}
	return p
}
