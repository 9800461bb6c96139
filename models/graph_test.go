package models

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dialsieve/dialsieve/internal/fixture"
	"github.com/dialsieve/dialsieve/internal/onnx"
	"github.com/dialsieve/dialsieve/registry"
)

var foreign = fixture.Foreign{Type: onnx.Int64, Columns: 2, HasMask: true, UsesMask: true}

func TestAUsersONNXBundleOpensSavesAndAsksForAnEngine(t *testing.T) {
	m, err := Open(os.DirFS(foreign.Bundle(t, nil)))
	require.NoError(t, err)
	assert.True(t, m.NeedsEngine())
	_, err = m.Score(t.Context(), registry.Input{Text: "hola"})
	assert.ErrorIs(t, err, registry.ErrNeedsEngine)

	dir := t.TempDir()
	require.NoError(t, m.Save(dir, ""))
	again, err := Open(os.DirFS(dir))
	require.NoError(t, err)
	assert.Equal(t, m.graph, again.graph)
}

func TestAMismatchIsFoundWhenTheBundleOpens(t *testing.T) {
	type section = map[string]string
	edited := func(name string, edit func(string) string) string {
		dir := foreign.Bundle(t, nil)
		content, err := os.ReadFile(filepath.Join(dir, name))
		require.NoError(t, err)
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(edit(string(content))), 0o600))
		return dir
	}
	for want, dir := range map[string]string{
		`no input "tokens": it has ["input_ids" "attention_mask"]`: foreign.Bundle(t, section{"ids": "tokens"}),
		`also needs input "attention_mask"`:                        foreign.Bundle(t, section{"mask": ""}),
		"named twice":                                              foreign.Bundle(t, section{"zeros": "attention_mask"}),
		"must have [batch]":                                        foreign.Bundle(t, section{"mask": "", "lengths": "attention_mask"}),
		`no output "scores"`:                                       foreign.Bundle(t, section{"logits": "scores"}),
		`either "logits" or "probabilities"`:                       foreign.Bundle(t, section{"probabilities": "out"}),
		`"<unk>"`:                                                  foreign.Bundle(t, section{"unknown": ""}),
		"not a tensor of int64":                                    fixture.Foreign{Type: 8, Columns: 2}.Bundle(t, nil),
		"batches of exactly 8":                                     fixture.Foreign{Type: onnx.Int32, Columns: 2, Batch: 8}.Bundle(t, nil),
		"exactly 9 tokens, and the window is 4":                    fixture.Foreign{Type: onnx.Int32, Columns: 2, Length: 9}.Bundle(t, nil),
		"comes from a Softmax":                                     fixture.Foreign{Type: onnx.Int32, Columns: 2, Last: "Softmax"}.Bundle(t, section{"logits": "out", "probabilities": ""}),
		"4 rows, and the vocabulary has 5":                         edited("vocab.txt", func(s string) string { return s + "\nmore" }),
		"2 columns, and there are 3 labels":                        edited(ManifestFile, func(s string) string { return strings.Replace(s, `"fraud"`, `"fraud", "promo"`, 1) }),
		"not a whole ONNX model":                                   edited("model.onnx", func(s string) string { return s[:len(s)/2] }),
	} {
		_, err := Open(os.DirFS(dir))
		assert.ErrorContains(t, err, want)
	}
}

func TestACorruptONNXFileNeverPanics(t *testing.T) {
	rng, whole, refused := rand.New(rand.NewPCG(1, 1)), foreign.File(), 0
	for range 5000 {
		file := slices.Clone(whole)
		file[rng.IntN(len(file))] = byte(rng.IntN(256))
		if _, err := onnx.Bind(file, onnx.Names{IDs: "input_ids", Mask: "attention_mask", Logits: "out"}, onnx.Demands{Tokens: 4, Window: 4, Labels: 2}); err != nil {
			refused++
		}
	}
	assert.Greater(t, refused, 500)
}
