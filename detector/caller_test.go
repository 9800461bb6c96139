package detector_test

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dialsieve/dialsieve/detector"
	"github.com/dialsieve/dialsieve/features"
	"github.com/dialsieve/dialsieve/registry"
)

// byPeers scores a profile by its peers per call.
type byPeers struct{ fixed }

func (byPeers) Score(_ context.Context, in registry.Input) (registry.Probabilities, error) {
	if in.Profile.Calls < 5 {
		return registry.Probabilities{}, registry.ErrTooLittle
	}
	share := float64(in.Profile.Peers) / float64(in.Profile.Calls)
	return registry.Probabilities{Fraud: share, Normal: 1 - share}, nil
}

func callerDetector(t *testing.T, spoken ...registry.Probabilities) *detector.Detector {
	r := new(registry.Registry)
	require.NoError(t, r.Add(byPeers{fixed{key: registry.Key{Modality: registry.CDR}}}))
	for _, p := range spoken {
		require.NoError(t, r.Add(fixed{registry.Key{Language: "en", Modality: registry.Call}, p}))
	}
	return detector.New(detector.WithRegistry(r))
}

func TestTheWorseOfTranscriptAndProfileStands(t *testing.T) {
	busy, quiet, fresh := &features.Profile{Calls: 10, Peers: 8}, &features.Profile{Calls: 10, Peers: 1}, &features.Profile{}
	for _, c := range []struct {
		spoken []registry.Probabilities
		call   detector.Call
		label  detector.Label
		reason detector.Reason
	}{
		{nil, detector.Call{Profile: busy}, detector.Fraud, detector.ReasonProfile},
		{nil, detector.Call{Profile: fresh}, detector.Unknown, detector.ReasonTooFewCalls},
		{[]registry.Probabilities{honest}, detector.Call{Profile: busy, Transcript: "hello"}, detector.Fraud, detector.ReasonProfile},
		{[]registry.Probabilities{honest}, detector.Call{Profile: fresh, Transcript: "hello"}, detector.Normal, detector.ReasonTranscript},
		{[]registry.Probabilities{certain}, detector.Call{Profile: quiet, Transcript: "hello"}, detector.Fraud, detector.ReasonTranscript},
		{[]registry.Probabilities{certain}, detector.Call{Profile: quiet, Transcript: "привет"}, detector.Normal, detector.ReasonProfile},
	} {
		d := callerDetector(t, c.spoken...)
		r, err := d.DetectCall(t.Context(), c.call)
		require.NoError(t, err)
		assert.Equal(t, c.label, r.Label)
		assert.Equal(t, []detector.Reason{c.reason}, r.Reasons)
		if c.spoken != nil {
			live, err := d.StartCall(t.Context(), c.call)
			require.NoError(t, err)
			assert.Equal(t, r, live.Close().Current)
		}
	}
	_, err := callerDetector(t).DetectCall(t.Context(), detector.Call{Profile: &features.Profile{Peers: 1}})
	assert.ErrorContains(t, err, "than calls")
	_, err = detector.New(with(t, honest, sms("en"))).DetectCall(t.Context(), detector.Call{Profile: busy})
	assert.ErrorContains(t, err, "models/cdr")
}

func TestRankingIsAStableSortOfDetectCallsVerdicts(t *testing.T) {
	d, rng := callerDetector(t), rand.New(rand.NewPCG(1, 1))
	for _, n := range []int{0, 1, 2, 7, 3000} {
		profiles, want := make([]features.Profile, n), make([]detector.Ranked, n)
		for i := range profiles {
			profiles[i] = features.Profile{Calls: 4 + rng.IntN(9), Peers: 1 + rng.IntN(4), Places: i}
			r, err := d.DetectCall(t.Context(), detector.Call{Profile: &profiles[i]})
			require.NoError(t, err)
			want[i] = detector.Ranked{Profile: &profiles[i], Result: r}
		}
		slices.SortStableFunc(want, func(a, b detector.Ranked) int { return cmp.Compare(b.Score, a.Score) })
		got, err := d.RankCallers(t.Context(), profiles)
		require.NoError(t, err)
		require.Equal(t, want, got)
	}
}
