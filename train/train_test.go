package train

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dialsieve/dialsieve/dataset"
	"github.com/dialsieve/dialsieve/detector"
	"github.com/dialsieve/dialsieve/evaluate"
	"github.com/dialsieve/dialsieve/internal/fixture"
	"github.com/dialsieve/dialsieve/internal/fold"
	"github.com/dialsieve/dialsieve/internal/kernel"
	"github.com/dialsieve/dialsieve/internal/nn"
	"github.com/dialsieve/dialsieve/models"
	"github.com/dialsieve/dialsieve/models/arch"
	"github.com/dialsieve/dialsieve/registry"
)

var (
	spanish     = registry.Key{Language: "es", Modality: registry.SMS}
	threeLabels = []string{dataset.Normal, dataset.Promo, dataset.Fraud}
	twoClasses  = fixture.Rows(1, 200, dataset.Normal, dataset.Fraud)
)

func quick() Options {
	o := Options{Settings: Defaults(spanish)}
	o.Epochs, o.Architecture.Sizes = 4, arch.Sizes{"embedding": 20, "filters": 8, "units": 8}
	return o
}

// bundle trains and saves a model, and returns all of its files' bytes.
func bundle(t *testing.T, o Options) string {
	result, err := Train(t.Context(), twoClasses, o)
	require.NoError(t, err)
	card, err := result.Card("", "")
	require.NoError(t, err)
	dir := t.TempDir()
	require.NoError(t, result.Model.Save(dir, card))
	entries, err := os.ReadDir(dir)
	require.NoError(t, err)
	var all []byte
	for _, entry := range entries {
		data, err := os.ReadFile(filepath.Join(dir, entry.Name()))
		require.NoError(t, err)
		all = append(all, data...)
	}
	return string(all)
}

func TestASmallRunLearnsWithDefaultSettings(t *testing.T) {
	rows := fixture.Rows(1, 600, threeLabels...)
	for i := range rows[:240] {
		if rows[i].Label != dataset.Normal {
			rows[i].Label = dataset.Spam
		}
	}
	o := Options{Settings: Defaults(spanish)}
	o.Epochs = 8
	result, err := Train(t.Context(), rows, o)
	require.NoError(t, err)
	outcomes, err := evaluate.RunModel(t.Context(), result.Model, fixture.Rows(2, 300, threeLabels...))
	require.NoError(t, err)
	assert.Greater(t, float64(evaluate.Summarize(outcomes).Accuracy), 0.97)
	assert.Zero(t, result.Model.Info().Thresholds.Block)
}

func TestTheSameSeedGivesTheSameBundleOnAnyNumberOfCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	first := bundle(t, quick())
	runtime.GOMAXPROCS(5)
	assert.True(t, first == bundle(t, quick()))

	other := quick()
	other.Seed++
	assert.False(t, first == bundle(t, other))
}

func TestAnInterruptedRunResumesToTheSameBundle(t *testing.T) {
	o := quick()
	o.Checkpoint = filepath.Join(t.TempDir(), "new", "checkpoint")
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var stages []string
	o.Progress = func(p Progress) {
		if stages = append(stages, p.Stage); p.Stage == "epoch 3" {
			cancel()
		}
	}
	_, err := Train(ctx, twoClasses, o)
	require.ErrorIs(t, err, context.Canceled)
	assert.Equal(t, []string{"word vectors", "epoch 1", "epoch 2", "epoch 3"}, slices.Compact(stages))

	_, err = Train(t.Context(), twoClasses[1:], o)
	assert.ErrorContains(t, err, "other data or settings")

	stages = nil
	assert.True(t, bundle(t, quick()) == bundle(t, o))
	assert.Equal(t, "epoch 3", stages[0])

	require.NoError(t, os.Truncate(o.Checkpoint, 100))
	_, err = Train(t.Context(), twoClasses, o)
	assert.ErrorContains(t, err, "damaged")
}

func TestTrainingStopsOnceItNoLongerImproves(t *testing.T) {
	rows := slices.Clone(twoClasses)
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(rows), func(i, j int) { rows[i].Label, rows[j].Label = rows[j].Label, rows[i].Label })
	o := quick()
	o.Epochs, o.Patience = 200, 2
	result, err := Train(t.Context(), rows, o)
	require.NoError(t, err)
	assert.Len(t, result.Losses, result.BestEpoch+2)
}

func TestTheBundleRecordsItsLossesAndOpensWithoutThem(t *testing.T) {
	result, err := Train(t.Context(), twoClasses, quick())
	require.NoError(t, err)
	dir := t.TempDir()
	require.NoError(t, result.Model.Save(dir, ""))
	model, err := models.Open(os.DirFS(dir))
	require.NoError(t, err)
	manifest := model.Manifest()
	got := manifest.Training
	assert.Equal(t, result.Losses, got.ValidationLosses)
	assert.Equal(t, result.BestEpoch, got.KeptEpoch)
	require.Len(t, got.Losses, 4)
	assert.InDelta(t, math.Ln2, got.Losses[0], 0.1, "it starts by guessing")
	assert.Less(t, got.Losses[3], got.Losses[0])

	one := []float64{1}
	for _, bad := range []models.Training{
		{Losses: one, KeptEpoch: 1},
		{Losses: one, ValidationLosses: one},
		{Losses: one, ValidationLosses: one, KeptEpoch: 2},
		{Losses: []float64{math.NaN()}, ValidationLosses: one, KeptEpoch: 1},
	} {
		manifest.Training = bad
		assert.ErrorContains(t, manifest.Check(), `"training"`)
	}
	manifest.Training = models.Training{}
	assert.NoError(t, manifest.Check())
	encoded, err := json.Marshal(manifest)
	require.NoError(t, err)
	assert.NotContains(t, string(encoded), "training")
}

func TestUnusableRowsAndSettingsGetClearErrors(t *testing.T) {
	withRow := func(row dataset.Row) []dataset.Row { return append(slices.Clone(twoClasses), row) }
	for want, rows := range map[string][]dataset.Row{
		"no row is labelled fraud":    fixture.Rows(1, 50, dataset.Normal),
		"no row is labelled normal":   nil,
		"promo rows form 1 distinct":  withRow(dataset.Row{Text: "oferta", Label: dataset.Promo}),
		`line 9: the label "sport"`:   withRow(dataset.Row{Label: "sport", Line: 9}),
		"line 9: input too long":      withRow(dataset.Row{Text: strings.Repeat("a", detector.MaxMessageBytes+1), Label: dataset.Fraud, Line: 9}),
		"normal rows form 1 distinct": slices.Repeat(twoClasses[:2], 50),
	} {
		_, err := Train(t.Context(), rows, quick())
		assert.ErrorContains(t, err, want)
	}
	for want, change := range map[string]func(*Options){
		"at least 1":      func(o *Options) { o.BatchSize = -1 },
		"learning rate":   func(o *Options) { o.LearningRate = math.NaN() },
		"false alarms":    func(o *Options) { o.FalseAlarms = 2 },
		"no spaces":       func(o *Options) { o.Key.Language = "th" },
		"modality":        func(o *Options) { o.Key.Modality = "fax" },
		"--min-groups":    func(o *Options) { o.MinGroups = 1000 },
		"unknown tokeniz": func(o *Options) { o.Tokenizer = "other" },
	} {
		o := quick()
		change(&o)
		_, err := Train(t.Context(), twoClasses, o)
		assert.ErrorContains(t, err, want)
	}
}

func TestWordsOfFewGroupsOrOneInboxStayOutOfTheVocabulary(t *testing.T) {
	rows := slices.Clone(twoClasses)
	for i := range 40 {
		rows = append(rows, dataset.Row{Text: fmt.Sprint("hola zzprivate ", i), Label: dataset.Normal, Group: fmt.Sprint(i % 2)})
	}
	data, err := prepare(t.Context(), rows, Options{Settings: Settings{Tokenizer: "words", MinGroups: 3}})
	require.NoError(t, err)
	assert.Contains(t, data.vocabulary.String(), "\nabuela\n")
	assert.NotContains(t, data.vocabulary.String(), "zzprivate")

	for i := range rows {
		if rows[i].Source = fmt.Sprint(i % 3); rows[i].Label == dataset.Fraud || strings.Contains(rows[i].Text, "abuela") {
			rows[i].Source = "one"
		}
	}
	data, err = prepare(t.Context(), rows, Options{Settings: Settings{Tokenizer: "words", MinGroups: 3, MinSources: 2}})
	require.NoError(t, err)
	assert.Contains(t, data.vocabulary.String(), "\ncena\n")
	assert.Contains(t, data.vocabulary.String(), "\naduana\n")
	assert.NotContains(t, data.vocabulary.String(), "abuela")
}

func TestWordsOfOneTopicGetSimilarVectors(t *testing.T) {
	const topics, words = 4, 40
	rng := rand.New(rand.NewPCG(1, 1))
	examples := make([]example, 3000)
	for i := range examples {
		for range 12 {
			examples[i].ids = append(examples[i].ids, int32(i%topics*words+rng.IntN(words)))
		}
	}
	embedding := nn.Embedding("words", topics*words, 16)
	nn.Randomize(embedding, rng)
	table := embedding.Params()[0].Matrix
	require.NoError(t, learnWordVectors(t.Context(), table, &corpus{training: examples}, quick()))
	for word := range table.Rows {
		first := word / words * words
		own, other := first+(word+1)%words, (word+words)%table.Rows
		assert.Greater(t, kernel.Dot(table.Row(word), table.Row(own)), kernel.Dot(table.Row(word), table.Row(other))+0.1)
	}
}

func TestLossSlopesMatchFiniteDifferences(t *testing.T) {
	for _, e := range []example{
		{credits: []float64{1, 0, 0}, weight: 1.5}, {credits: []float64{0, 0.3, 1}, weight: 1.5},
		{credits: []float64{0, 1, 1}, taught: []float64{0.1, 0.7, 0.2}, weight: 1.5},
	} {
		logits, slopes := []float32{0.3, -1, 2}, make([]float64, 3)
		loss := e.loss(slopes, models.Uncalibrated(3), logits)
		for class, slope := range slopes {
			shifted := models.Uncalibrated(3)
			shifted.Bias[class] = 1e-6
			assert.InDelta(t, (e.loss(make([]float64, 3), shifted, logits)-loss)/1e-6, slope, 1e-5)
		}
	}
}

func TestCalibrationUndoesOverconfidence(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	var examples []example
	var logits [][]float32
	for range 20000 {
		odds, class := 2*rng.NormFloat64(), 0.0
		if rng.Float64() < 1/(1+math.Exp(-odds)) {
			class = 1
		}
		examples, logits = append(examples, example{credits: []float64{1 - class, class}, weight: 1}), append(logits, []float32{0, float32(4 * (odds + 1))})
	}
	c, _ := calibrate(examples, logits)
	assert.InDelta(t, 0.25, c.Scale, 0.02)
	assert.InDelta(t, -1, c.Bias[1]-c.Bias[0], 0.08)
}

func TestWeightsEvenOutLabelsAndDampSources(t *testing.T) {
	rows := fixture.Rows(1, 20, dataset.Normal, dataset.Normal, dataset.Normal, dataset.Normal, dataset.Fraud)
	for i := range 4 {
		rows[i].Source = "small"
	}
	weights := sourceWeights(rows)
	assert.InDelta(t, 2, weights[0]/weights[5], 1e-9)
	totals := map[string]float64{}
	for i, weight := range balance(rows, weights) {
		totals[rows[i].Label] += weight
	}
	assert.InDelta(t, math.Sqrt((4*2+12)/4.0), totals[dataset.Normal]/totals[dataset.Fraud], 1e-9)
	assert.InDelta(t, 20, totals[dataset.Normal]+totals[dataset.Fraud], 1e-9)
}

func TestBlockingHasToBeEarned(t *testing.T) {
	thresholds := func(rows int, allowBlock bool) registry.Thresholds {
		outcomes := make([]evaluate.Outcome, rows)
		for i := range outcomes {
			outcomes[i].Row = dataset.Row{Label: dataset.Normal, Group: fmt.Sprint(i)}
			outcomes[i].Result.Score = 1 - float64(i+1)/float64(rows)
		}
		return chooseThresholds(outcomes, Settings{FalseAlarms: 0.05, AllowBlock: allowBlock})
	}
	earned := thresholds(4000, true)
	assert.InDelta(t, 0.95, earned.Review, 3e-4)
	assert.InDelta(t, 0.999, earned.Block, 3e-4)
	assert.Zero(t, thresholds(4000, false).Block)
	assert.Zero(t, thresholds(999, true).Block)
}

// BenchmarkTraining times one row, in whole steps on batches of 64 of the usual length.
func BenchmarkTraining(b *testing.B) {
	for name, length := range map[string]int{"cnn-bigru": 24, "att-cnn-bilstm": 600, "att-cnn-bilstm-tuned": 600, "lmhacl": 64} {
		b.Run(name, func(b *testing.B) {
			rng := rand.New(rand.NewPCG(1, 1))
			frozen := name == "att-cnn-bilstm" // as its paper has it
			network, err := arch.Spec{Name: strings.TrimSuffix(name, "-tuned")}.Build(8000, 2)
			require.NoError(b, err)
			nn.Randomize(network, rng)
			batch := make([]example, 64)
			for i := range batch {
				batch[i] = example{credits: []float64{float64(i % 2), float64(1 - i%2)}, weight: 1}
				for range length {
					batch[i].ids = append(batch[i].ids, rng.Int32N(8000))
				}
			}
			r := newRun(network, &corpus{reading: reading{fold.Reading{Window: length}, length}}, Options{Settings: Settings{LearningRate: 1e-5, FreezeEmbeddings: frozen}})
			for range 3 { // The scratch space grows to its size.
				r.stepper.step(batch, rng)
			}
			for b.Loop() {
				r.stepper.step(batch, rng)
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*len(batch)), "ns/op")
		})
	}
}

func TestASearchKeepsItsBestTrial(t *testing.T) {
	o := quick()
	o.Search, o.Epochs = 4, 2
	result, err := Train(t.Context(), twoClasses, o)
	require.NoError(t, err)
	require.Len(t, result.Trials, 4)
	best := slices.MinFunc(result.Trials, func(a, b Trial) int { return cmp.Compare(a.Loss, b.Loss) })
	assert.Equal(t, best.Sizes, result.Model.Manifest().Architecture.Sizes)
	assert.Equal(t, best.Loss, slices.Min(result.Losses))
	assert.NotEqual(t, result.Trials[0].Sizes, result.Trials[1].Sizes)
	card, err := result.Card("", "")
	require.NoError(t, err)
	assert.Contains(t, card, "## Search")
}

func TestThePromoWeightRaisesFraudAndKeepsTheRestInProportion(t *testing.T) {
	score := func(weight float64) registry.Probabilities {
		o := quick()
		o.Epochs, o.PromoWeight = 1, weight
		result, err := Train(t.Context(), fixture.Rows(1, 90, threeLabels...), o)
		require.NoError(t, err)
		p, err := result.Model.Score(t.Context(), registry.Input{Text: "hoy oferta urgente"})
		require.NoError(t, err)
		return p
	}
	plain, weighted := score(1), score(0.25)
	assert.InDelta(t, plain.Fraud/(plain.Fraud+plain.Normal+plain.Promo/4), weighted.Fraud, 1e-9)
	assert.InDelta(t, plain.Promo/plain.Normal, weighted.Promo/weighted.Normal, 1e-9)
	assert.InDelta(t, 1, weighted.Fraud+weighted.Normal+weighted.Promo, 1e-9)
}

func TestABatchInSeveralRoundsGivesTheSameBundleAsInOne(t *testing.T) {
	o := quick()
	o.BatchSize, o.Epochs = 512, 3
	rows := fixture.Rows(1, 700, "normal", "fraud")
	versionOn := func(cores int) string {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(cores))
		result, err := Train(t.Context(), rows, o)
		require.NoError(t, err)
		return result.Model.Info().Version
	}
	require.Greater(t, o.BatchSize*5, tokensAtOnce, "a row has at least five tokens")
	assert.Equal(t, versionOn(16), versionOn(1))
}

func TestMarkupInANameStaysTextInTheCard(t *testing.T) {
	o := quick()
	o.Epochs, o.Name = 1, `<b>[x](y)|\`
	result, err := Train(t.Context(), twoClasses, o)
	require.NoError(t, err)
	card, err := result.Card("", "")
	require.NoError(t, err)
	assert.Contains(t, card, `# \<b\>\[x\](y)\|\\`)
}
