package detector_test

import (
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dialsieve/dialsieve/detector"
	"github.com/dialsieve/dialsieve/detector/detectortest"
	"github.com/dialsieve/dialsieve/features"
	"github.com/dialsieve/dialsieve/registry"
)

func TestAHookSeesEachVerdictOnceAndNothingOfTheInput(t *testing.T) {
	var (
		mutex sync.Mutex
		seen  []string
	)
	ctx, scores := t.Context(), map[string]float64{"secret": 0.95}
	d := detector.New(
		detector.WithModels(
			detectortest.Fake{Scores: scores},
			detectortest.Fake{Key: registry.Key{Language: "en", Modality: registry.Call}, Scores: scores},
			detectortest.Fake{Key: registry.Key{Modality: registry.CDR}, Scores: scores},
			detectortest.Fake{Key: registry.Key{Language: "es", Modality: registry.SMS}, Err: errors.New("it choked on secret")}),
		detector.WithHook(func(e detector.Event) {
			mutex.Lock()
			defer mutex.Unlock()
			assert.NotContains(t, fmt.Sprintf("%+v", e), "secret")
			assert.GreaterOrEqual(t, e.Elapsed.Nanoseconds(), int64(0))
			seen = append(seen, fmt.Sprintf("%s %s live=%t failed=%t", e.Modality, e.Action, e.Live, e.Failed))
		}))
	expect := func(want ...string) {
		t.Helper()
		assert.Equal(t, want, seen)
		seen = nil
	}
	message, profile := detector.SMS{Text: "this is a secret", Sender: "secret"}, features.Profile{Caller: "secret"}

	d.DetectAll(ctx, []detector.Input{message, message})
	expect("sms block live=false failed=false", "sms block live=false failed=false")
	_, _ = d.Explain(ctx, message)
	expect("sms block live=false failed=false")
	_, _ = d.DetectSMS(ctx, detector.SMS{Text: "secret", Language: "es"})
	expect("sms  live=false failed=true")
	_, _ = d.DetectCall(ctx, detector.Call{Transcript: "this is a secret", Profile: &profile})
	expect("call block live=false failed=false")
	_, _ = d.DetectCall(ctx, detector.Call{Profile: &profile})
	_, _ = d.RankCallers(ctx, []features.Profile{profile})
	expect("cdr block live=false failed=false", "cdr block live=false failed=false")

	call, err := d.StartCall(ctx, detector.Call{})
	require.NoError(t, err)
	_, _ = call.Final(ctx, "this is ")
	_, _ = call.Interim(ctx, "a secret")
	call.Close()
	call.Close()
	expect("call allow live=true failed=false", "call block live=true failed=false", "call block live=false failed=false")
}

func TestALiveCallKeepsTheModelThatItStartedWith(t *testing.T) {
	key, models := registry.Key{Language: "en", Modality: registry.Call}, new(registry.Registry)
	d := detector.New(detector.WithRegistry(models))
	require.NoError(t, models.Add(detectortest.Fake{Key: key, Scores: map[string]float64{"": 0.1}}))
	call, err := d.StartCall(t.Context(), detector.Call{})
	require.NoError(t, err)
	require.NoError(t, models.Add(detectortest.Fake{Key: key, Scores: map[string]float64{"": 0.2}}))
	for _, text := range []string{"what is it ", strings.Repeat("and then we went home ", 50)} {
		update, err := call.Final(t.Context(), text)
		require.NoError(t, err)
		assert.Equal(t, 0.1, update.Current.Score)
		result, err := d.DetectCall(t.Context(), detector.Call{Transcript: text})
		require.NoError(t, err)
		assert.Equal(t, 0.2, result.Score)
	}
}
