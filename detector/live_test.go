package detector_test

import (
	"context"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dialsieve/dialsieve/detector"
	"github.com/dialsieve/dialsieve/registry"
)

// counter is a call model that adds 0.3 for each "$", takes as much off for each "-", and needs a full stop.
type counter struct{ language string }

func (c counter) Info() registry.Info {
	return registry.Info{Name: c.language, Key: registry.Key{Language: c.language, Modality: registry.Call}, Thresholds: registry.Thresholds{Review: 0.5}}
}

func (counter) Score(_ context.Context, in registry.Input) (registry.Probabilities, error) {
	if !strings.Contains(in.Text, ".") {
		return registry.Probabilities{}, registry.ErrTooLittle
	}
	p := min(1, max(0, 0.3*float64(strings.Count(in.Text, "$")-strings.Count(in.Text, "-"))))
	return registry.Probabilities{Normal: 1 - p, Fraud: p}, nil
}

// recorder is a streamer that notes the pieces of the stream that it last scored.
type recorder struct {
	counter
	pieces []string
	scored *[]string
}

type recording struct{ recorder }

func (r recorder) Start() registry.Stream { return recording{r} }

func (r recording) Append(_ context.Context, pieces []string) (registry.Stream, error) {
	r.pieces = slices.Concat(r.pieces, pieces)
	return r, nil
}

func (r recording) Score(context.Context) (registry.Probabilities, error) {
	*r.scored = r.pieces
	return honest, nil
}

func detectorOf(t *testing.T, models ...registry.Model) *detector.Detector {
	r := new(registry.Registry)
	for _, model := range models {
		require.NoError(t, r.Add(model))
	}
	return detector.New(detector.WithRegistry(r))
}

var opening = strings.Repeat("hello ", 34)

func TestInACallsOpeningOnlyNearCertaintyAlerts(t *testing.T) {
	d := detectorOf(t, counter{"en"})
	for text, atOnce := range map[string]bool{"pay $$.": false, "pay $$$$.": true} {
		call, err := d.StartCall(t.Context(), detector.Call{})
		require.NoError(t, err)
		u, err := call.Final(t.Context(), text)
		require.NoError(t, err)
		assert.Equal(t, []bool{atOnce, !atOnce}, []bool{u.Alert, u.Current.Label == detector.Unknown})

		whole, err := d.DetectCall(t.Context(), detector.Call{Transcript: text})
		require.NoError(t, err)
		assert.Equal(t, detector.Update{Current: whole, Peak: whole, Alert: !atOnce}, call.Close())
	}
}

func TestALiveCallAlertsOnceAndKeepsItsPeak(t *testing.T) {
	call, err := detectorOf(t, counter{"en"}).StartCall(t.Context(), detector.Call{})
	require.NoError(t, err)
	for _, step := range []struct {
		feed          func(context.Context, string) (detector.Update, error)
		text          string
		current, peak detector.Label
		alert         bool
	}{
		{call.Final, opening, detector.Unknown, detector.Unknown, false},
		{call.Interim, ". $", detector.Normal, detector.Normal, false},
		{call.Interim, ". $", detector.Normal, detector.Normal, false},
		{call.Final, ". $", detector.Normal, detector.Normal, false},
		{call.Interim, "$", detector.Fraud, detector.Fraud, true},
		{call.Final, " ok", detector.Normal, detector.Fraud, false},
		{call.Final, "$$", detector.Fraud, detector.Fraud, false},
		{call.Final, "--", detector.Normal, detector.Fraud, false},
	} {
		u, err := step.feed(t.Context(), step.text)
		require.NoError(t, err)
		assert.Equal(t, []detector.Label{step.current, step.peak}, []detector.Label{u.Current.Label, u.Peak.Label}, step.text)
		assert.Equal(t, step.alert, u.Alert, step.text)
	}
	end := call.Close()
	assert.InDeltaSlice(t, []float64{0.3, 0.9}, []float64{end.Current.Score, end.Peak.Score}, 1e-9)
	assert.Equal(t, end, call.Close())
	_, err = call.Final(t.Context(), "more")
	assert.ErrorIs(t, err, detector.ErrCallClosed)
}

func TestFraudInTheOpeningTranscriptIsNotLost(t *testing.T) {
	call, err := detectorOf(t, counter{"en"}).StartCall(t.Context(), detector.Call{Transcript: opening + "pay $$."})
	require.NoError(t, err)
	u, err := call.Final(t.Context(), "--")
	require.NoError(t, err)
	assert.True(t, u.Alert)
	assert.False(t, call.Close().Alert)
}

func TestAFailedUpdateChangesNothing(t *testing.T) {
	d := detectorOf(t, counter{"en"})
	_, err := d.StartCall(t.Context(), detector.Call{Language: "sv"})
	assert.ErrorIs(t, err, detector.ErrNoModel)

	call, err := d.StartCall(t.Context(), detector.Call{Transcript: "hello."})
	require.NoError(t, err)
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = call.Final(cancelled, "$$")
	assert.ErrorIs(t, err, context.Canceled)
	_, err = call.Final(t.Context(), "$$\xff")
	assert.ErrorIs(t, err, detector.ErrInvalidText)
	_, err = call.Final(t.Context(), strings.Repeat("$", detector.MaxTranscriptBytes+1))
	assert.ErrorIs(t, err, detector.ErrTooLong)
	u, err := call.Final(t.Context(), "$")
	require.NoError(t, err)
	assert.InDelta(t, 0.3, u.Peak.Score, 1e-9)
}

func TestAModelGetsTheSamePiecesHoweverTheTextArrives(t *testing.T) {
	var scored []string
	rng, d := rand.New(rand.NewPCG(1, 1)), detectorOf(t, recorder{counter: counter{"ko"}, scored: &scored})
	for range 60 {
		letters, text := []rune("가나다é𝐚\ufffdxyz。 \n"), []rune("가")
		for kinds := 1 + rng.IntN(len(letters)); len(text) < 1500; {
			text = append(text, letters[rng.IntN(kinds)])
		}
		_, err := d.DetectCall(t.Context(), detector.Call{Transcript: string(text), Language: "ko"})
		require.NoError(t, err)
		want := scored
		require.Equal(t, string(text), strings.Join(want, ""))
		for _, piece := range want {
			require.True(t, utf8.ValidString(piece) && len(piece) < 1030)
		}

		call, err := d.StartCall(t.Context(), detector.Call{Language: "ko"})
		require.NoError(t, err)
		for update := range slices.Chunk(text, 1+rng.IntN(400)) {
			_, err = call.Interim(t.Context(), strings.Repeat("interim ", rng.IntN(80)))
			require.NoError(t, err)
			_, err = call.Final(t.Context(), string(update))
			require.NoError(t, err)
		}
		require.Equal(t, want, scored)
	}
}

func TestEachPartOfACallGoesToItsOwnLanguage(t *testing.T) {
	d := detectorOf(t, counter{"ko"}, counter{"zh"})
	korean, chinese, english := strings.Repeat("안녕하세요. ", 60), strings.Repeat("你好你好. ", 60), strings.Repeat("hello there. ", 60)
	for transcript, want := range map[string]string{
		english + chinese + "$$" + chinese + korean: "fraud zh",
		chinese + korean + "$$" + korean:            "fraud ko",
		korean + english + "$$" + english:           "normal ko",
		english:                                     "unknown unsupported_language",
		"안녕":                                        "unknown too_little_text",
		strings.Repeat(" ", 3000):                   "unknown blank",
	} {
		r, err := d.DetectCall(t.Context(), detector.Call{Transcript: transcript})
		require.NoError(t, err)
		assert.Equal(t, want, string(r.Label)+" "+r.Language+string(append(r.Reasons, "")[0]))
	}
}
