package models

import (
	"context"
	"encoding/json"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dialsieve/dialsieve/internal/fixture"
	"github.com/dialsieve/dialsieve/internal/fold"
	"github.com/dialsieve/dialsieve/internal/nn"
	"github.com/dialsieve/dialsieve/models/arch"
	"github.com/dialsieve/dialsieve/registry"
	"github.com/dialsieve/dialsieve/tokenize"
)

func randomModel(t testing.TB, seed uint64) *Model {
	vocabulary, err := tokenize.NewVocabulary(fixture.Filler)
	require.NoError(t, err)
	spec := arch.Spec{Name: "cnn-bigru", Sizes: arch.Sizes{"embedding": 8, "filters": 4, "units": 4}}
	network, err := spec.Build(vocabulary.Len(), 2)
	require.NoError(t, err)
	nn.Randomize(network, rand.New(rand.NewPCG(seed, 0)))
	m, err := New(Manifest{
		Info:         registry.Info{Name: "random", Version: "1", Key: registry.Key{Language: "es", Modality: registry.SMS}, Thresholds: registry.Thresholds{Review: 0.5}},
		Architecture: spec, Normalizer: tokenize.NormalizerVersion, Tokenizer: "words", Reading: fold.Reading{Window: 4},
		Labels: []string{"normal", "fraud"}, Calibration: Calibration{Scale: 20, Bias: []float64{0, 0.1}},
	}, vocabulary, network)
	require.NoError(t, err)
	return m
}

func score(t *testing.T, m *Model, text string) float64 {
	p, err := m.Score(t.Context(), registry.Input{Text: text})
	require.NoError(t, err)
	assert.InDelta(t, 1, p.Normal+p.Fraud, 1e-12)
	return p.Fraud
}

func TestSaveReplacesOnlyTheBundle(t *testing.T) {
	dir, m := t.TempDir(), randomModel(t, 2)
	require.NoError(t, os.WriteFile(filepath.Join(dir, "weights-mine.safetensors"), nil, 0o600))
	require.NoError(t, randomModel(t, 1).Save(dir, "old card"))
	require.NoError(t, m.Save(dir, "new card"))

	opened, err := Open(os.DirFS(dir))
	require.NoError(t, err)
	assert.Equal(t, m.Manifest(), opened.Manifest())
	assert.Equal(t, score(t, m, "hola de casa"), score(t, opened, "hola de casa"))
	entries, err := os.ReadDir(dir)
	require.NoError(t, err)
	assert.Len(t, entries, 5)
	assert.FileExists(t, filepath.Join(dir, "weights-mine.safetensors"))
}

func TestTheWorstWindowStands(t *testing.T) {
	m, rng := randomModel(t, 3), rand.New(rand.NewPCG(1, 1))
	for _, n := range []int{5, 6, 7, 41, 80} {
		words := make([]string, n)
		for i := range words {
			words[i] = fixture.Filler[rng.IntN(len(fixture.Filler))]
		}
		want := score(t, m, strings.Join(words[n-4:], " "))
		for start := 0; start+4 <= n; start += 2 {
			want = max(want, score(t, m, strings.Join(words[start:start+4], " ")))
		}
		assert.Equal(t, want, score(t, m, strings.Join(words, " ")))
	}
}

func TestScoreRefusesWhatItCannotJudge(t *testing.T) {
	m := randomModel(t, 1)
	_, err := m.Score(t.Context(), registry.Input{Text: "?!"})
	assert.ErrorIs(t, err, registry.ErrTooLittle)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = m.Score(ctx, registry.Input{Text: "hola"})
	assert.ErrorIs(t, err, context.Canceled)
}

// saved is a bundle on disk, to be damaged.
type saved struct {
	stored
	t   *testing.T
	dir string
}

func save(t *testing.T) *saved {
	dir := t.TempDir()
	require.NoError(t, randomModel(t, 1).Save(dir, ""))
	s, err := readManifest(os.DirFS(dir))
	require.NoError(t, err)
	return &saved{s, t, dir}
}

// rewrite changes a file, and mends its checksum.
func (s *saved) rewrite(file *storedFile, change func([]byte) []byte) {
	data, err := os.ReadFile(filepath.Join(s.dir, file.Name))
	require.NoError(s.t, err)
	data = change(data)
	file.SHA256 = checksum(data)
	require.NoError(s.t, os.WriteFile(filepath.Join(s.dir, file.Name), data, 0o600))
}

func (s *saved) open() error {
	manifest, err := json.Marshal(s.stored)
	require.NoError(s.t, err)
	require.NoError(s.t, os.WriteFile(filepath.Join(s.dir, ManifestFile), manifest, 0o600))
	_, err = Open(os.DirFS(s.dir))
	return err
}

func TestDamagedBundlesAreRefusedWithTheCause(t *testing.T) {
	for want, damage := range map[string]func(*saved){
		"no format version":           func(s *saved) { s.Format = 0 },
		"does not match its checksum": func(s *saved) { s.Weights.SHA256 = s.Vocabulary.SHA256 },
		"gone.txt":                    func(s *saved) { s.Vocabulary.Name = "gone.txt" },
		"not the name of a file":      func(s *saved) { s.Weights.Name = "../weights" },
		"unknown architecture":        func(s *saved) { s.Architecture.Name = "other" },
		"call for [22 4096]":          func(s *saved) { s.Architecture.Sizes["embedding"] = 4096 },
		"call for [23 8]":             func(s *saved) { s.rewrite(&s.Vocabulary, func(b []byte) []byte { return append(b, "extra\n"...) }) },
		"truncated":                   func(s *saved) { s.rewrite(&s.Weights, func(b []byte) []byte { return b[:len(b)-1] }) },
		"window":                      func(s *saved) { s.Window = 0 },
		"labels":                      func(s *saved) { s.Labels[1] = "normal" },
		"calibration":                 func(s *saved) { s.Calibration.Bias = nil },
		"thresholds":                  func(s *saved) { s.Thresholds.Block = 0.1 },
		"printable":                   func(s *saved) { s.Name = "\x1b[2J" },
		"holds NaN": func(s *saved) {
			params := randomModel(t, 1).network.Params()
			params[2].Data[0] = float32(math.NaN())
			weights, err := encodeWeights(params)
			require.NoError(t, err)
			s.rewrite(&s.Weights, func([]byte) []byte { return weights })
		},
	} {
		s := save(t)
		damage(s)
		err := s.open()
		assert.ErrorIs(t, err, ErrDamaged, want)
		assert.ErrorContains(t, err, want)
	}
	for _, advance := range []func(*saved){func(s *saved) { s.Format++ }, func(s *saved) { s.Normalizer++ }} {
		s := save(t)
		advance(s)
		assert.ErrorIs(t, s.open(), ErrNewer)
	}
	_, err := Open(fstest.MapFS{ManifestFile: {Data: []byte(`{"format": 1, "thresholds": {"review": 0.5, "blok": 0.9}}`)}})
	assert.ErrorContains(t, err, `unknown field "blok"`)
	_, err = Open(os.DirFS(t.TempDir()))
	assert.ErrorContains(t, err, "not a model bundle")
}

func TestRandomDamageToWeightsNeverPanics(t *testing.T) {
	params := randomModel(t, 1).network.Params()
	whole, err := encodeWeights(params)
	require.NoError(t, err)
	rng, refused := rand.New(rand.NewPCG(1, 1)), 0
	for range 3000 {
		damaged := []byte(string(whole))
		damaged[rng.IntN(1200)] = "0189-,[]{}\"F\x00\xff"[rng.IntN(14)]
		if decodeWeights(params, damaged) != nil {
			refused++
		}
	}
	assert.Greater(t, refused, 2000)
}
