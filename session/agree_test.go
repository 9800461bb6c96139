package session

import (
	"flag"
	"math"
	"math/rand/v2"
	"os"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dialsieve/dialsieve/detector"
	"github.com/dialsieve/dialsieve/evaluate"
	"github.com/dialsieve/dialsieve/internal/fixture"
	"github.com/dialsieve/dialsieve/internal/nn"
	"github.com/dialsieve/dialsieve/internal/onnx"
	"github.com/dialsieve/dialsieve/models"
	"github.com/dialsieve/dialsieve/models/arch"
	"github.com/dialsieve/dialsieve/registry"
	"github.com/dialsieve/dialsieve/tokenize"
	"github.com/dialsieve/dialsieve/train"
)

// judgeAll shares the texts among some callers.
func judgeAll(t *testing.T, model registry.Model, texts []string, callers int, options ...detector.Option) []registry.Probabilities {
	only := new(registry.Registry)
	require.NoError(t, only.Add(model))
	d, key := detector.New(append(options, detector.WithRegistry(only))...), model.Info().Key
	require.NoError(t, d.Warm(t.Context()))
	results := make([]registry.Probabilities, len(texts))
	var running sync.WaitGroup
	for caller := range callers {
		running.Go(func() {
			for i := caller; i < len(texts); i += callers {
				var in detector.Input = detector.SMS{Text: texts[i], Language: key.Language}
				if key.Modality == registry.Call {
					in = detector.Call{Transcript: texts[i], Language: key.Language}
				}
				r, err := d.Detect(t.Context(), in)
				assert.NoError(t, err)
				results[i] = r.Probabilities
			}
		})
	}
	running.Wait()
	return results
}

func requireAgreement(t *testing.T, model registry.Model, texts []string) {
	want := judgeAll(t, model, texts, 1)
	for _, callers := range []int{1, 64} {
		pool, widest := realPool(t, Options{Workers: 2}), 0.0
		for i, got := range judgeAll(t, model, texts, callers, detector.WithEngine(pool)) {
			widest = max(widest, math.Abs(got.Fraud-want[i].Fraud), math.Abs(got.Normal-want[i].Normal))
		}
		stats := pool.Stats()
		t.Logf("%d texts, %d callers: %d requests in %d batches differ by at most %.1e", len(texts), callers, stats.Completed, stats.Batches, widest)
		require.Less(t, widest, 1e-4)
		require.Positive(t, stats.Batches)
	}
}

func TestEnglishScoresAgreeWithTheNativeEngine(t *testing.T) {
	requireAgreement(t, englishModel(t), englishTexts(t))
}

func TestAUsersClassifierScoresTheSameAloneAndInBatches(t *testing.T) {
	pool := realPool(t, Options{Workers: 1})
	var texts []string
	for range 50 {
		texts = append(texts, "urgente", "cena hola urgente urgente", "hola cena")
	}
	for name, f := range map[string]fixture.Foreign{
		"mask":            {Type: onnx.Int64, Columns: 2, HasMask: true, UsesMask: true},
		"no mask":         {Type: onnx.Int32, Columns: 2},
		"unheeded mask":   {Type: onnx.Int64, Columns: 2, HasMask: true},
		"fixed shape":     {Type: onnx.Float32, Columns: 2, HasMask: true, UsesMask: true, Batch: 1, Length: 4},
		"softmax":         {Type: onnx.Int64, Columns: 2, Last: "Softmax"},
		"one logit":       {Type: onnx.Int64, Columns: 1},
		"one probability": {Type: onnx.Int64, Columns: 1, Last: "Sigmoid"},
	} {
		model, err := models.Open(os.DirFS(f.Bundle(t, nil)))
		require.NoError(t, err, name)
		for i, got := range judgeAll(t, model, texts, 30, detector.WithEngine(pool)) {
			require.InDelta(t, 1/(1+math.Exp(-[]float64{2, 2, -2}[i%3])), got.Fraud, 1e-5, name)
		}
	}
}

func TestAGraphThatCannotServeFailsAtWarm(t *testing.T) {
	plain := fixture.Foreign{Type: onnx.Int64, Columns: 2}
	warm := func(dir string, options ...detector.Option) error {
		model, err := models.Open(os.DirFS(dir))
		require.NoError(t, err)
		only := new(registry.Registry)
		require.NoError(t, only.Add(model))
		return detector.New(append(options, detector.WithRegistry(only))...).Warm(t.Context())
	}
	assert.ErrorIs(t, warm(plain.Bundle(t, nil)), detector.ErrNeedsEngine)

	engine := detector.WithEngine(realPool(t, Options{}))
	assert.ErrorContains(t, warm(plain.Bundle(t, map[string]string{"logits": "", "probabilities": "out"}), engine), "no probability")
	plain.Last = "NoSuchOperator"
	assert.ErrorContains(t, warm(plain.Bundle(t, nil), engine), "NoSuchOperator")
}

func TestEveryArchitectureAgreesOnCallsOfManyWindows(t *testing.T) {
	needLibrary(t)
	vocabulary, err := tokenize.NewVocabulary(fixture.Filler)
	require.NoError(t, err)
	rows, texts := fixture.Rows(1, 40, "normal"), make([]string, 20)
	for i := range texts {
		for _, row := range rows[i : 2*i+1] {
			texts[i] += row.Text + " "
		}
	}
	for _, name := range arch.Names() {
		if spec := (arch.Spec{Name: name}); spec.HasBERT() || spec.Recipe().Inputs != "" {
			continue
		}
		t.Run(name, func(t *testing.T) {
			manifest := englishModel(t).Manifest()
			manifest.Modality, manifest.Architecture, manifest.Tokenizer = registry.Call, arch.Spec{Name: name}, "words"
			manifest.Window, manifest.Span = 12, 4
			network, err := manifest.Architecture.Build(vocabulary.Len(), manifest.Outputs(len(manifest.Labels)))
			require.NoError(t, err)
			nn.Randomize(network, rand.New(rand.NewPCG(1, 1)))
			for i, first := 0, network.Params()[0].Data; i < len(first); i++ {
				first[i] = float32(math.Sin(float64(i))) // Otherwise all texts would score alike.
			}
			model, err := models.New(manifest, vocabulary, network)
			require.NoError(t, err)
			requireAgreement(t, model, texts)
		})
	}
}

var bundleDir = flag.String("bundle", "", "a fine-tuned bundle's folder, in place of one that the test makes")

func TestFineTunedBERTAgreesWithTheNativeEngine(t *testing.T) {
	needLibrary(t)
	rows, texts := fixture.Rows(1, 48, "normal", "fraud"), []string{"中", "4 !", strings.Repeat("aduana casa ", 20)}
	for i, row := range rows[:20] {
		texts = append(texts, row.Text[:2+i])
	}
	if *bundleDir != "" {
		model, err := models.Open(os.DirFS(*bundleDir))
		require.NoError(t, err)
		requireAgreement(t, model, fixture.Texts(t, texts))
		return
	}
	for name, folder := range map[string]func(testing.TB) string{"tiny": fixture.TinyBERT, "real": fixture.RealBERT} {
		t.Run(name, func(t *testing.T) {
			s := train.Defaults(registry.Key{Language: "es", Modality: registry.SMS})
			s.Architecture.Name, s.BERT, s.Epochs, s.TunedLayers, s.LearningRate = "bert-charcnn", folder(t), 1, 1, 1e-3
			result, err := train.Train(t.Context(), rows, train.Options{Settings: s})
			require.NoError(t, err)
			requireAgreement(t, result.Model, texts)
		})
	}
}

func TestCallScoresAgreeWithTheNativeEngine(t *testing.T) {
	needLibrary(t)
	for language, c := range fixture.Calls {
		t.Run(language, func(t *testing.T) {
			model, err := registry.Default.Model(registry.Key{Language: language, Modality: registry.Call})
			require.NoError(t, err)
			texts := []string{c.Scam, c.Honest, strings.Repeat(c.Honest, 20) + c.Scam + strings.Repeat(c.Honest, 20)}
			requireAgreement(t, model, fixture.Texts(t, texts))
		})
	}
}

func TestCallerNetworksAgreeWithTheNativeEngine(t *testing.T) {
	pool, rows := realPool(t, Options{Workers: 1}), fixture.Callers(t, 1, 150, 50)
	var kept []registry.Model // The pool frees those that are not.
	for _, name := range []string{"cdr-dense", "cdr-cnn", "cdr-lstm", "cdr-sdae"} {
		s := train.Defaults(registry.Key{Modality: registry.CDR})
		s.Architecture.Name, s.Epochs, s.BatchSize = name, 1, 32
		result, err := train.Train(t.Context(), rows, train.Options{Settings: s})
		require.NoError(t, err)
		exported, err := pool.Load(t.Context(), result.Model)
		require.NoError(t, err)
		kept = append(kept, exported)
		want, err := evaluate.RunModel(t.Context(), result.Model, rows)
		require.NoError(t, err)
		got, err := evaluate.RunModel(t.Context(), exported, rows)
		require.NoError(t, err)
		for i := range want {
			require.NoError(t, got[i].Err)
			require.InDelta(t, want[i].Result.Score, got[i].Result.Score, 1e-5, name)
		}
	}
	assert.Equal(t, 4, pool.Stats().Models)
	runtime.KeepAlive(kept)
}
