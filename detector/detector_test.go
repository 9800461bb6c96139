package detector_test

import (
	"context"
	"encoding/json"
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dialsieve/dialsieve/detector"
	"github.com/dialsieve/dialsieve/registry"
)

// fixed gives every input the same probabilities.
type fixed struct {
	key registry.Key
	p   registry.Probabilities
}

func (f fixed) Info() registry.Info {
	return registry.Info{Name: "fixed", Version: "1", Key: f.key, Thresholds: registry.Thresholds{Review: 0.5, Block: 0.9}}
}

func (f fixed) Score(context.Context, registry.Input) (registry.Probabilities, error) {
	return f.p, nil
}

func sms(language string) registry.Key {
	return registry.Key{Language: language, Modality: registry.SMS}
}

func with(t *testing.T, p registry.Probabilities, keys ...registry.Key) detector.Option {
	r := new(registry.Registry)
	for _, key := range keys {
		require.NoError(t, r.Add(fixed{key, p}))
	}
	return detector.WithRegistry(r)
}

var (
	honest  = registry.Probabilities{Normal: 1}
	certain = registry.Probabilities{Fraud: 1}
	hello   = detector.SMS{Text: "hello"}
)

func TestThresholdsGiveLabelsAndActions(t *testing.T) {
	for p, want := range map[registry.Probabilities]string{
		{Normal: 0.51, Fraud: 0.49}:            "normal allow",
		{Normal: 0.2, Promo: 0.4, Fraud: 0.4}:  "promo allow",
		{Normal: 0.5, Fraud: 0.5}:              "fraud review",
		{Normal: 0.05, Promo: 0.05, Fraud: .9}: "fraud block",
	} {
		r, err := detector.New(with(t, p, sms("en"))).DetectSMS(t.Context(), hello)
		require.NoError(t, err)
		assert.Equal(t, want, string(r.Label)+" "+string(r.Action))
		assert.Equal(t, p.Fraud, r.Score)
	}
}

func TestOptionsLimitTheAction(t *testing.T) {
	judge := func(p registry.Probabilities, option detector.Option) detector.Result {
		r, err := detector.New(with(t, p, sms("en")), option).Detect(t.Context(), hello)
		require.NoError(t, err)
		return r
	}
	for _, hardest := range []detector.Action{detector.Allow, detector.Review} {
		r := judge(certain, detector.WithMaxAction(hardest))
		assert.Equal(t, detector.Fraud, r.Label)
		assert.Equal(t, hardest, r.Action)
		assert.Equal(t, []detector.Reason{detector.ReasonCapped}, r.Reasons)
	}
	assert.Equal(t, detector.Allow, judge(honest, detector.WithMaxAction(detector.Review)).Action)
	assert.Equal(t, detector.Review, judge(certain, detector.WithThresholds(sms("en"), registry.Thresholds{Review: 0.3})).Action)
}

func TestInvalidOptionsFailEveryCall(t *testing.T) {
	for _, option := range []detector.Option{
		detector.WithMaxAction("drop"), detector.WithRegistry(nil),
		detector.WithThresholds(sms("en"), registry.Thresholds{Review: 0.9, Block: 0.5}),
		detector.WithThresholds(sms("en-GB"), registry.Thresholds{Review: 0.5}),
	} {
		d := detector.New(option)
		assert.Error(t, d.Warm(t.Context()))
		_, err := d.DetectSMS(t.Context(), hello)
		assert.Error(t, err)
	}
}

func TestRouting(t *testing.T) {
	d := detector.New(with(t, honest, sms("en"), sms("es"), sms("ko"), sms("uk"), sms("fa"), sms("ur"), sms("zh")))
	for m, want := range map[detector.SMS]string{
		{Text: "see you at £5 café"}:                          "en",
		{Text: "𝐬𝐞𝐞 ⓨⓞⓤ"}:                                     "en",
		{Text: "hola", Language: "es-MX"}:                     "es",
		{Text: "hello", Language: "und"}:                      "en",
		{Text: "확인 https://delivery.example.com/parcel/help"}: "ko",
		{Text: "https://pаy.example.com"}:                     "en",
		{Text: "您的 Apple 账户已停用"}:                              "zh",
		{Text: "Your parcel from 北京 is here"}:                 "en",
		{Text: "Добрий день"}:                                 "uk",
		{Text: "荷物をお届けしました"}:                                  "unsupported_language",
		{Text: "Καλημέρα"}:                                    "unsupported_language",
		{Text: "ᏣᎳᎩ"}:                                         "unsupported_language",
		{Text: "سلام"}:                                        "ambiguous_language",
		{Text: "123 😀"}:                                       "too_little_text",
		{Text: ""}:                                            "blank",
		{Text: " \u200b\n", Language: "en"}:                   "blank",
	} {
		r, err := d.DetectSMS(t.Context(), m)
		require.NoError(t, err, m.Text)
		if len(want) == 2 {
			assert.Equal(t, want, r.Language, m.Text)
		} else {
			assert.Equal(t, detector.Result{Label: detector.Unknown, Action: detector.Allow, Reasons: []detector.Reason{detector.Reason(want)}}, r, m.Text)
		}
	}
}

func TestErrorsComeWithNoAction(t *testing.T) {
	d := detector.New(with(t, honest, sms("en")))
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for _, c := range []struct {
		ctx  context.Context
		in   detector.Input
		want error
	}{
		{cancelled, hello, context.Canceled},
		{t.Context(), detector.SMS{Text: "caf\xe9"}, detector.ErrInvalidText},
		{t.Context(), detector.SMS{Text: strings.Repeat("a", detector.MaxMessageBytes+1)}, detector.ErrTooLong},
		{t.Context(), detector.Call{Transcript: strings.Repeat("a", detector.MaxTranscriptBytes+1)}, detector.ErrTooLong},
		{t.Context(), detector.SMS{Text: "hola", Language: "es"}, detector.ErrNoModel},
		{t.Context(), detector.SMS{Text: "", Language: "es"}, detector.ErrNoModel},
		{t.Context(), detector.SMS{Text: "hello", Language: "not a tag"}, detector.ErrNoModel},
		{t.Context(), detector.Call{Transcript: "hello"}, detector.ErrNoModel},
		{t.Context(), &detector.Call{}, detector.ErrNoModel},
	} {
		r, err := d.Detect(c.ctx, c.in)
		assert.ErrorIs(t, err, c.want)
		assert.Zero(t, r)
	}
	for _, in := range []detector.Input{nil, (*detector.SMS)(nil), (*detector.Call)(nil)} {
		_, err := d.Detect(t.Context(), in)
		assert.ErrorContains(t, err, "nil")
	}
	assert.ErrorIs(t, d.Warm(cancelled), context.Canceled)
	assert.ErrorIs(t, d.Warm(t.Context(), sms("es")), detector.ErrNoModel)
	assert.ErrorContains(t, detector.New(with(t, honest)).Warm(t.Context()), "models/ensms")

	_, err := detector.New(with(t, registry.Probabilities{Fraud: math.NaN()}, sms("en"))).DetectSMS(t.Context(), hello)
	assert.ErrorContains(t, err, "NaN")
}

func TestResultAsJSON(t *testing.T) {
	r, err := detector.New(with(t, certain, sms("en")), detector.WithMaxAction(detector.Review)).DetectSMS(t.Context(), hello)
	require.NoError(t, err)
	encoded, err := json.Marshal(r)
	require.NoError(t, err)
	assert.JSONEq(t, `{"label":"fraud","action":"review","score":1,"probabilities":{"normal":0,"promo":0,"fraud":1},
		"language":"en","model":"fixed@1","reasons":["action_capped"]}`, string(encoded))
}
