package models

import (
	"cmp"
	"fmt"

	"github.com/dialsieve/dialsieve/internal/nn"
	"github.com/dialsieve/dialsieve/internal/onnx"
	"github.com/dialsieve/dialsieve/tokenize"
)

// ONNX says how to feed a classifier that was trained elsewhere.
type ONNX struct {
	onnx.Names
	// Padding and Unknown are tokens of the vocabulary. They default to "<pad>" and "<unk>".
	Padding string `json:"padding,omitempty"`
	Unknown string `json:"unknown,omitempty"`
}

func (s *stored) loadONNX(vocabulary *tokenize.Vocabulary, file []byte) (*Model, error) {
	padding, unknown := cmp.Or(s.ONNX.Padding, "<pad>"), cmp.Or(s.ONNX.Unknown, "<unk>")
	paddingID, hasPadding := vocabulary.ID(padding)
	unknownID, hasUnknown := vocabulary.ID(unknown)
	if !hasPadding || !hasUnknown {
		return nil, fmt.Errorf(`%s must have the tokens %q and %q, or else name its own as "padding" and "unknown"`, s.Vocabulary.Name, padding, unknown)
	}
	m, err := New(s.Manifest, vocabulary.WithUnknown(unknownID), nil)
	if err != nil {
		return nil, err
	}
	if m.graph, err = onnx.Bind(file, s.ONNX.Names, m.demands(paddingID)); err != nil {
		return nil, fmt.Errorf("%s: %w", s.Weights.Name, err)
	}
	return m, nil
}

func (m *Model) demands(paddingID int32) onnx.Demands {
	if in := m.manifest.Inputs; in != nil {
		return onnx.Demands{Values: true, Window: in.Len(), Labels: len(m.manifest.Labels)}
	}
	return onnx.Demands{Tokens: m.vocabulary.Len(), Window: m.manifest.Window, Labels: len(m.manifest.Labels), PaddingID: int(paddingID), Attends: m.manifest.Attends()}
}

// Graph is for the packages export and session. It returns the model's network in ONNX.
func (m *Model) Graph() (*onnx.Classifier, error) {
	if m.graph != nil {
		return m.graph, nil
	}
	var g onnx.Graph
	names := onnx.Exported
	if in := m.manifest.Inputs; in != nil {
		names.IDs, names.Lengths = g.Input(onnx.Port{Name: "inputs", Type: onnx.Float32, Dims: []onnx.Dim{onnx.Batch, {Size: in.Len()}}}), ""
	} else {
		g.Input(onnx.Port{Name: names.IDs, Type: onnx.Int64, Dims: []onnx.Dim{onnx.Batch, onnx.Length}})
		g.Input(onnx.Port{Name: names.Lengths, Type: onnx.Int64, Dims: []onnx.Dim{onnx.Batch}})
	}
	logits := onnx.Port{Name: names.Logits, Type: onnx.Float32, Dims: []onnx.Dim{onnx.Batch, {Size: len(m.manifest.Labels)}}}
	outputs := nn.Export(&g, nn.Optimize(m.network), names.IDs, names.Lengths)
	if m.manifest.Attends() {
		names.Attention = "attention"
		parts := g.Node("Split", []string{outputs, g.Ints(len(m.manifest.Labels), 1)}, 2, onnx.Int("axis", 1))
		g.Output(logits, parts[0])
		g.Output(onnx.Port{Name: names.Attention, Type: onnx.Float32, Dims: []onnx.Dim{onnx.Batch, {Size: 1}}}, parts[1])
	} else {
		g.Output(logits, outputs)
	}
	return onnx.Bind(g.File(m.manifest.Name), names, m.demands(tokenize.PadID))
}
