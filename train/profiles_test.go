package train

import (
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dialsieve/dialsieve/evaluate"
	"github.com/dialsieve/dialsieve/features"
	"github.com/dialsieve/dialsieve/internal/fixture"
	"github.com/dialsieve/dialsieve/internal/kernel"
	"github.com/dialsieve/dialsieve/internal/nn"
	"github.com/dialsieve/dialsieve/models"
	"github.com/dialsieve/dialsieve/models/arch"
	"github.com/dialsieve/dialsieve/registry"
)

func callerOptions(spec arch.Spec) Options {
	o := Options{Settings: Defaults(registry.Key{Modality: registry.CDR})}
	o.Architecture = spec
	return o
}

func TestCallerModelsLearnAndReopen(t *testing.T) {
	if testing.Short() {
		t.Skip("it trains four networks")
	}
	for _, spec := range []arch.Spec{
		{}, {Name: "cdr-sdae", Sizes: arch.Sizes{"layers": 2}}, {Name: "cdr-lstm", Sizes: arch.Sizes{"units": 8}},
		{Name: "cdr-cnn", Sizes: arch.Sizes{"filters": 4, "filters2": 8, "dense": 16}},
	} {
		o := callerOptions(spec)
		o.Epochs, o.BatchSize, o.LearningRate = 8, 16, 0.005
		result, err := Train(t.Context(), fixture.Callers(t, 1, 900, 400), o)
		require.NoError(t, err)
		dir := t.TempDir()
		require.NoError(t, result.Model.Save(dir, ""))
		model, err := models.Open(os.DirFS(dir))
		require.NoError(t, err)
		outcomes, err := evaluate.RunModel(t.Context(), model, fixture.Callers(t, 2, 400, 150))
		require.NoError(t, err)
		assert.Greater(t, float64(evaluate.Summarize(outcomes).AUC), 0.75, spec.Name)
	}
}

func TestPretrainingMovesEveryHiddenLayerAndNoOther(t *testing.T) {
	o, err := callerOptions(arch.Spec{Name: "cdr-sdae"}).complete()
	require.NoError(t, err)
	data, err := prepare(t.Context(), fixture.Callers(t, 1, 100, 40), o)
	require.NoError(t, err)
	network, err := o.Architecture.Build(data.size(), 2)
	require.NoError(t, err)
	nn.Randomize(network, rand.New(rand.NewPCG(1, 1)))
	r := newRun(network, data, o)
	copyWeights(r.best, r.weights)
	require.NoError(t, r.start(t.Context(), nil))
	for i, w := range r.params {
		kernel.AddScaled(r.best[i], w.Data, -1)
		assert.Equal(t, i < 10, slices.Max(r.best[i]) > 0 || slices.Min(r.best[i]) < 0, w.Name)
	}
}

func TestAGlimpseIsASampleOfTheCallersCalls(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	whole := &features.Profile{Calls: 2000, Outgoing: 500, Peers: 100, MedianCallsPerPeer: 3, ActiveDays: 20, MeanSeconds: 80, MedianSeconds: 40, TwoWay: true}
	perPeer := callsPerPeer(whole, rng)
	all, outgoing, day := glimpse(whole, perPeer, 0, true, rng), glimpse(whole, perPeer, 0, false, rng), glimpse(whole, perPeer, 1, true, rng)
	assert.InEpsilonSlice(t, []float64{2000, 500, 100, 3, 80, 40},
		[]float64{float64(all.Calls), float64(all.Outgoing), float64(all.Peers), all.MedianCallsPerPeer, all.MeanSeconds, all.MedianSeconds}, 0.12)
	assert.Equal(t, outgoing.Calls, outgoing.Outgoing)
	assert.InDelta(t, 130, day.Calls, 100)
	assert.Greater(t, float64(day.Peers)/float64(day.Calls), 0.1)
	assert.NoError(t, day.Check())
}
