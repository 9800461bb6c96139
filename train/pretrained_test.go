package train

import (
	"bytes"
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
	"github.com/dialsieve/dialsieve/evaluate"
	"github.com/dialsieve/dialsieve/internal/fixture"
	"github.com/dialsieve/dialsieve/internal/nn"
	"github.com/dialsieve/dialsieve/internal/tensorfile"
	"github.com/dialsieve/dialsieve/models"
	"github.com/dialsieve/dialsieve/models/arch"
	"github.com/dialsieve/dialsieve/registry"
)

func tinyBERT(t *testing.T) Options {
	o := Options{Settings: Defaults(spanish)}
	o.Architecture = arch.Spec{Name: "bert-charcnn", Sizes: arch.Sizes{"embedding": 8, "filters": 8, "widths": 3, "dense": 16}}
	o.BERT, o.LearningRate, o.Epochs = fixture.TinyBERT(t), 5e-4, 1
	return o
}

func accuracy(t *testing.T, model *models.Model) float64 {
	outcomes, err := evaluate.RunModel(t.Context(), model, fixture.Rows(2, 150, threeLabels...))
	require.NoError(t, err)
	return float64(evaluate.Summarize(outcomes).Accuracy)
}

func TestBERTIsFineTunedAndTeachesAStudentWhatItsRowsDoNotSay(t *testing.T) {
	if testing.Short() {
		t.Skip("it trains two networks")
	}
	o, rows := tinyBERT(t), fixture.Rows(1, 450, threeLabels...)
	o.Epochs = 8
	result, err := Train(t.Context(), rows, o)
	require.NoError(t, err)
	dir := t.TempDir()
	require.NoError(t, result.Model.Save(dir, ""))
	teacher, err := models.Open(os.DirFS(dir))
	require.NoError(t, err)
	assert.Greater(t, accuracy(t, teacher), 0.9)
	_, err = teacher.Score(t.Context(), registry.Input{Text: strings.Repeat("aduana!!!!!!!!!!!!! ", 100)})
	assert.NoError(t, err, "text may be longer than BERT's positions")

	for i := range rows {
		if rows[i].Label != dataset.Normal {
			rows[i].Label = dataset.Spam
		}
	}
	student := quick()
	student.Teacher, student.Epochs = teacher, 8
	result, err = Train(t.Context(), rows, student)
	require.NoError(t, err)
	assert.Greater(t, accuracy(t, result.Model), 0.9)

	student.Key.Language = "en"
	_, err = Train(t.Context(), rows, student)
	assert.ErrorContains(t, err, "the teacher judges es-sms")
}

func TestOnlyTheTunedLayersChange(t *testing.T) {
	o := tinyBERT(t)
	gains := func(tuned int, rate float64) (all [][]float32) {
		o.TunedLayers, o.LearningRate = tuned, rate
		result, err := Train(t.Context(), twoClasses[:60], o)
		require.NoError(t, err)
		dir := t.TempDir()
		require.NoError(t, result.Model.Save(dir, ""))
		paths, _ := filepath.Glob(filepath.Join(dir, "*.safetensors"))
		data, err := os.ReadFile(paths[0])
		require.NoError(t, err)
		file, err := tensorfile.Open(bytes.NewReader(data), int64(len(data)))
		require.NoError(t, err)
		for _, norm := range []string{"norm", "0.feedforward.norm", "1.attention.norm"} {
			gain, err := file.Read("bert."+norm+".gain", 1, 16)
			require.NoError(t, err)
			all = append(all, gain)
		}
		return all
	}
	start := gains(0, 1e-30)
	for tuned, want := range [][]bool{{true, true, true}, {false, false, true}, {false, true, true}} {
		for i, gain := range gains(tuned, 0.01) {
			assert.Equal(t, want[i], !slices.Equal(start[i], gain), "%d tuned, norm %d", tuned, i)
		}
	}
	o.TunedLayers = 3
	_, err := Train(t.Context(), twoClasses, o)
	assert.ErrorContains(t, err, "this BERT has 2")
}

func TestFineTuningGivesTheSameBundleOnAnyNumberOfCores(t *testing.T) {
	o := tinyBERT(t)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	first := bundle(t, o)
	runtime.GOMAXPROCS(3)
	assert.True(t, first == bundle(t, o))
}

// BenchmarkFineTuning times steps of 16 rows through every layer of the real BERT.
func BenchmarkFineTuning(b *testing.B) {
	o := Options{Settings: Defaults(registry.Key{Language: "bn", Modality: registry.SMS})}
	o.Architecture.Name, o.BERT = "bert-charcnn", fixture.RealBERT(b)
	o, err := o.complete()
	require.NoError(b, err)
	rows := slices.Clone(twoClasses)
	for i, text := range fixture.Texts(b, nil) {
		rows[i%len(rows)].Text = text
	}
	o.Validation = rows
	data, err := prepare(b.Context(), rows, o)
	require.NoError(b, err)
	network, err := o.Architecture.Build(data.vocabulary.Len(), 2)
	require.NoError(b, err)
	require.NoError(b, o.bert.Load(network.Params(), 0))
	rng := rand.New(rand.NewPCG(1, 1))
	nn.Randomize(network, rng)
	r, batches := newRun(network, data, o), slices.Collect(slices.Chunk(data.training[:160], o.BatchSize))
	for _, batch := range batches[:3] { // The scratch space grows to its size.
		r.stepper.step(batch, rng)
	}
	for i := 0; b.Loop(); i++ {
		r.stepper.step(batches[i%len(batches)], rng)
	}
}
