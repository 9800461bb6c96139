package cdr

import (
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dialsieve/dialsieve/dataset"
	"github.com/dialsieve/dialsieve/detector"
	"github.com/dialsieve/dialsieve/evaluate"
	"github.com/dialsieve/dialsieve/features/simulate"
	"github.com/dialsieve/dialsieve/features/tracker"
)

func TestOneSimulatedDay(t *testing.T) {
	if testing.Short() {
		t.Skip("it simulates 42,000 callers")
	}
	traffic, err := simulate.New(simulate.Options{Seed: 11, Honest: 40000, Fraud: 2000, Days: 1})
	require.NoError(t, err)
	records, kinds := slices.Collect(traffic.Records()), map[string]simulate.Kind{}
	for _, c := range traffic.Callers {
		kinds[c.Number] = c.Kind
	}
	for _, directions := range []tracker.Directions{tracker.Auto, tracker.Outgoing} {
		calls, err := tracker.New(tracker.Options{Directions: directions})
		require.NoError(t, err)
		require.NoError(t, calls.Add(records...))
		profiles, err := calls.Profiles(t.Context())
		require.NoError(t, err)
		require.Equal(t, directions == tracker.Auto, profiles[0].TwoWay)
		ranked, err := detector.RankCallers(t.Context(), profiles)
		require.NoError(t, err)

		var outcomes []evaluate.Outcome
		for _, r := range ranked {
			require.NotEqual(t, detector.Block, r.Action)
			if kind, ok := kinds[r.Caller]; ok {
				label := map[bool]string{true: dataset.Fraud, false: dataset.Normal}[kind.IsFraud()]
				outcomes = append(outcomes, evaluate.Outcome{Row: dataset.Row{Label: label, Source: string(kind)}, Result: r.Result})
			}
		}
		report := evaluate.Summarize(outcomes)
		unknown := report.Confusion[dataset.Fraud][string(detector.Unknown)]
		fraud := 0
		for count := range maps.Values(report.Confusion[dataset.Fraud]) {
			fraud += count
		}
		t.Logf("directions %q; of the fraud that is judged, %v is found at 1%% false alarms\n%v",
			directions, report.RecallAt1*evaluate.Share(fraud)/evaluate.Share(fraud-unknown), report)
		assert.Less(t, float64(report.FalseAlarms), 0.012)
		assert.Greater(t, float64(report.Recall), 0.48)
	}
}
