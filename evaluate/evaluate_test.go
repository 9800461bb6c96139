package evaluate

import (
	"context"
	"encoding/json"
	"errors"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dialsieve/dialsieve/dataset"
	"github.com/dialsieve/dialsieve/detector"
	"github.com/dialsieve/dialsieve/internal/fixture"
	"github.com/dialsieve/dialsieve/registry"
)

func outcome(source, truth string, given detector.Label, score float64) Outcome {
	return Outcome{Row: dataset.Row{Source: source, Label: truth}, Result: detector.Result{Label: given, Score: score}}
}

func TestFiguresByHand(t *testing.T) {
	outcomes := []Outcome{
		outcome("a", "fraud", detector.Fraud, 0.9),
		outcome("a", "fraud", detector.Promo, 0.4),
		outcome("a", "fraud", detector.Unknown, 0),
		{Row: dataset.Row{Source: "a", Label: "fraud"}, Err: errors.New("failed")},
		outcome("b", "normal", detector.Fraud, 0.6),
		outcome("b", "normal", detector.Normal, 0.1),
		outcome("b", "promo", detector.Fraud, 0.8),
		outcome("b\x1b[2J", "spam", detector.Promo, 0.2),
	}
	outcomes[0].Result.Action = detector.Block
	r := Summarize(outcomes)
	assert.InDeltaSlice(t, []float64{3. / 8, 1. / 2, 1. / 4, 1. / 3, 1. / 2, 5. / 8, 3. / 8, (1 + 2./3 + 2*4./6) / 4, 1. / 4, 0},
		[]float64{float64(r.Accuracy), float64(r.Precision), float64(r.Recall), float64(r.F1), float64(r.FalseAlarms), float64(r.BalancedError),
			float64(r.AUC), float64(r.AveragePrecision), float64(r.FraudBlocked), float64(r.FalseBlocks)}, 1e-12)
	assert.Equal(t, map[string]int{"fraud": 1, "promo": 1, "unknown": 1, Failed: 1}, r.Confusion["fraud"])
	assert.Equal(t, "50.00%", r.Sources["b"].FalseAlarms.String())
	assert.Equal(t, "-", r.Sources["b"].Recall.String())
	assert.Regexp(t, `\nb +normal +2 +1 +0 +1 +0 +0 +50.00%\n`, r.String())
	assert.NotContains(t, r.String(), "\x1b")

	encoded, err := json.Marshal(r.Sources["b"])
	require.NoError(t, err)
	assert.Contains(t, string(encoded), `"recall":null`)
}

func TestAUCIsTheChanceThatFraudOutranksNormal(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range 50 {
		var fraud, normal []Outcome
		for range 1 + rng.IntN(20) {
			fraud = append(fraud, outcome("", "fraud", detector.Fraud, float64(rng.IntN(8))))
			normal = append(normal, outcome("", "normal", detector.Normal, float64(rng.IntN(6))))
		}
		wins := 0.0
		for _, f := range fraud {
			for _, n := range normal {
				wins += max(0, min(1, f.Result.Score-n.Result.Score+0.5))
			}
		}
		assert.InDelta(t, wins/float64(len(fraud)*len(normal)), float64(Summarize(slices.Concat(normal, fraud)).AUC), 1e-12)
	}
}

// memoriser calls fraud whatever it was trained on.
type memoriser []dataset.Row

func (memoriser) Info() registry.Info {
	return registry.Info{Key: registry.Key{Language: "es", Modality: registry.Call}, Thresholds: registry.Thresholds{Review: 0.5}}
}

func (m memoriser) Score(_ context.Context, in registry.Input) (registry.Probabilities, error) {
	if slices.ContainsFunc(m, func(r dataset.Row) bool { return r.Text == in.Text }) {
		return registry.Probabilities{Fraud: 1}, nil
	}
	return registry.Probabilities{Normal: 1}, nil
}

func TestCrossValidationJudgesEveryRowOnceAndUnseen(t *testing.T) {
	rows := slices.Repeat(fixture.Rows(1, 50, dataset.Normal, dataset.Fraud), 2)
	fit := func(_ context.Context, _ int, rest []dataset.Row) (registry.Model, error) {
		return memoriser(rest), nil
	}
	outcomes, err := CrossValidate(t.Context(), rows, 4, 1, fit)
	require.NoError(t, err)
	assert.Equal(t, map[string]map[string]int{"normal": {"normal": 50}, "fraud": {"normal": 50}}, Summarize(outcomes).Confusion)
	assert.Equal(t, [2]int{0, 3}, [2]int{outcomes[0].Fold, outcomes[99].Fold})

	_, err = CrossValidate(t.Context(), rows, 1, 1, fit)
	assert.ErrorContains(t, err, "at least 2")
	_, err = RunModel(t.Context(), memoriser(nil), []dataset.Row{{Label: "sport", Line: 7}})
	assert.ErrorContains(t, err, `line 7: the label "sport"`)
}

// gate is an engine that runs nothing until a whole batch is waiting.
type gate struct {
	arrived chan struct{}
	open    func()
	opened  context.Context
}

func (g gate) Callers() int { return cap(g.arrived) }

func (g gate) Load(_ context.Context, model registry.Model) (registry.Model, error) {
	select {
	case g.arrived <- struct{}{}:
	default:
	}
	if len(g.arrived) == cap(g.arrived) {
		g.open()
	}
	<-g.opened.Done()
	return model, nil
}

func TestRunKeepsABatchingEngineBusy(t *testing.T) {
	const batch = 500
	opened, open := context.WithTimeout(t.Context(), 10*time.Second)
	defer open()
	var only registry.Registry
	require.NoError(t, only.Add(memoriser(nil)))
	d := detector.New(detector.WithRegistry(&only), detector.WithEngine(gate{make(chan struct{}, batch), open, opened}))
	rows := fixture.Rows(1, batch, dataset.Normal)
	outcomes, err := Run(t.Context(), d, memoriser(nil).Info().Key, rows)
	require.NoError(t, err)
	assert.ErrorIs(t, opened.Err(), context.Canceled, "the batch never filled")
	assert.Equal(t, rows[batch-1], outcomes[batch-1].Row)
}

func TestTheWorstErrorsAreTheMostConfidentAndDistinct(t *testing.T) {
	outcomes := []Outcome{
		outcome("", "normal", detector.Fraud, 0.6), outcome("", "normal", detector.Fraud, 0.9),
		outcome("", "normal", detector.Fraud, 0.8), outcome("", "normal", detector.Fraud, 0.5),
		outcome("", "spam", detector.Promo, 0.3), outcome("", "spam", detector.Normal, 0.1), outcome("", "spam", detector.Fraud, 1),
		outcome("", "normal", detector.Unknown, 0), {Row: dataset.Row{Label: "spam"}, Err: errors.New("failed")},
	}
	for i := range outcomes {
		outcomes[i].Row.Text = string(rune('a' + i))
	}
	outcomes[1].Row.Group, outcomes[2].Row.Group = "copies", "copies"
	texts := func(e Errors) (all string) {
		for _, o := range e.Worst {
			all += o.Row.Text
		}
		return all
	}
	falseAlarms, misses, unjudged := Worst(outcomes, 2)
	assert.Equal(t, []string{"ba", "fe", "ih"}, []string{texts(falseAlarms), texts(misses), texts(unjudged)})
	assert.Equal(t, 4, falseAlarms.Total)
}
