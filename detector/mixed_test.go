package detector_test

import (
	"context"
	"encoding/json"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dialsieve/dialsieve/detector"
	"github.com/dialsieve/dialsieve/features"
	"github.com/dialsieve/dialsieve/registry"
)

// cued takes text for fraud where its cue is over a tenth of it, so that padding would hide it.
type cued struct {
	fixed
	cue string
}

func (c cued) Score(_ context.Context, in registry.Input) (registry.Probabilities, error) {
	if 10*len(c.cue)*strings.Count(in.Text, c.cue) > len(in.Text) {
		return registry.Probabilities{Fraud: 0.8, Normal: 0.2}, nil
	}
	return honest, nil
}

func cuedDetector(t testing.TB, options ...detector.Option) *detector.Detector {
	r := new(registry.Registry)
	for _, modality := range []registry.Modality{registry.SMS, registry.Call} {
		for language, cue := range map[string]string{"en": "password", "ko": "비밀번호"} {
			require.NoError(t, r.Add(cued{fixed{key: registry.Key{Language: language, Modality: modality}}, cue}))
		}
	}
	return detector.New(append(options, detector.WithRegistry(r))...)
}

func outline(r detector.Result) string {
	words := []string{string(r.Label), string(r.Action), r.Language}
	for _, reason := range r.Reasons {
		words = append(words, string(reason))
	}
	return strings.Join(strings.Fields(strings.Join(words, " ")), " ")
}

func TestForeignPaddingHidesNothing(t *testing.T) {
	const english, korean = "please send us your password by the end of the day", "지금 바로 비밀번호 알려 주세요"
	russian, czech := strings.Repeat("Вчера мы долго гуляли по набережной. ", 5), strings.Repeat("Zitra prijedu vlakem kolem poledne, nezapomen koupit chleba. ", 3)
	chat := strings.Repeat("we will be at the station a little after five and then walk home ", 4)
	for text, want := range map[string]string{
		russian + english:             "fraud review en",
		czech + english + " " + czech: "fraud review en",
		chat + korean:                 "fraud review ko",
		korean + " " + russian:        "fraud review ko",
		russian + chat[:65]:           "unknown allow unsupported_language",
		czech:                         "unknown allow unsupported_language",
		"오늘 저녁에 새 password 만들어서 같이 쓰자": "normal allow ko",
		"k thx, c u l8r":                    "normal allow en",
		"s e n d y o u r c o d e t o d a y": "normal allow en",
	} {
		r, err := cuedDetector(t).DetectSMS(t.Context(), detector.SMS{Text: text})
		require.NoError(t, err)
		assert.Equal(t, want, outline(r), text)
	}
	r, err := cuedDetector(t).DetectCall(t.Context(), detector.Call{Transcript: russian + english + " " + russian})
	require.NoError(t, err)
	assert.Equal(t, "fraud review en", outline(r))
}

// The messages are model-written. The check has never learned from any of these languages.
func TestOtherLatinLanguagesAreUnknown(t *testing.T) {
	file, err := os.Open("testdata/latin.jsonl")
	require.NoError(t, err)
	defer file.Close()
	d, all, unknown := cuedDetector(t), map[string]int{}, map[string]int{}
	for lines := json.NewDecoder(file); lines.More(); {
		var m detector.SMS
		require.NoError(t, lines.Decode(&m))
		r, err := d.DetectSMS(t.Context(), detector.SMS{Text: m.Text})
		require.NoError(t, err)
		if all[m.Language]++; r.Label == detector.Unknown {
			unknown[m.Language]++
		}
	}
	t.Log(unknown)
	require.Len(t, all, 12)
	for language, n := range all {
		assert.GreaterOrEqual(t, 10*unknown[language], 9*n, language)
	}
}

func TestLists(t *testing.T) {
	lists := detector.WithLists(detector.Lists{
		AllowSenders: []string{"MyBank", "Both", "later"}, BlockSenders: []string{"+1 202 555 0100", "both"},
		AllowCallers: []string{"2025550111"}, BlockCallers: []string{"2025550122"},
		AllowDomains: []string{"password.example.com"}, BlockDomains: []string{"*.Evil.Example.NET"},
	})
	more := detector.WithLists(detector.Lists{BlockSenders: []string{"later"}, BlockDomains: []string{"odd.example", "top", "shoes"}})
	for in, want := range map[detector.Input]string{
		detector.SMS{Text: "password", Sender: "mybank", SenderVerified: true}:                      "normal allow allowed_sender",
		detector.SMS{Text: "password", Sender: "MyBank"}:                                            "fraud review en",
		detector.SMS{Text: "hi", Sender: "0012025550100"}:                                           "fraud block blocked_sender",
		detector.SMS{Text: "hi", Sender: "Both", SenderVerified: true}:                              "fraud block blocked_sender",
		detector.SMS{Text: "hxxp://a.еvil[.]example.net/x", Sender: "MyBank", SenderVerified: true}: "fraud block blocked_domain",
		detector.SMS{Text: "https://a_b.evil.example.net"}:                                          "fraud block blocked_domain",
		detector.SMS{Text: "see notevil.example.net"}:                                               "normal allow en",
		detector.SMS{Text: "see https://my.password.example.com/a"}:                                 "normal allow en allowed_domain",
		detector.SMS{Text: "your password to password.example.com"}:                                 "fraud review en allowed_domain",
		detector.SMS{Text: "see password.example.com.example.org"}:                                  "fraud review en",
		detector.SMS{Text: "see pаssword.example.com"}:                                              "normal allow en",
		detector.Call{Transcript: "password", Caller: "202-555-0111", CallerVerified: true}:         "normal allow allowed_caller",
		detector.Call{Transcript: "password", Caller: "202-555-0111"}:                               "fraud review en",
		detector.SMS{Text: "see https://example.org/x,https://evil.example.net/"}:                   "fraud block blocked_domain",
		detector.SMS{Text: "see https://password.example.com/x，evil.example.net"}:                   "fraud block blocked_domain",
		detector.SMS{Text: "see example.org/?to=https%3A%2F%2Fevil.example.net"}:                    "fraud block blocked_domain",
		detector.SMS{Text: "see odd.example or write to me@odd.example"}:                            "fraud block blocked_domain",
		detector.SMS{Text: "it is done.Shoes are on the way"}:                                       "normal allow en",
		detector.SMS{Text: "see it at https://a.example.top"}:                                       "fraud block blocked_domain",
		detector.SMS{Text: "see https://password.example.com/r?u=https://password.example.org"}:     "fraud review en allowed_domain",
		detector.SMS{Text: "hi \xff", Sender: "tel:+1-202-555-0100"}:                                "fraud block blocked_sender",
		detector.SMS{Text: "hi", Sender: "Later", SenderVerified: true}:                             "fraud block blocked_sender",
		detector.Call{Caller: `"Ann" <sip:2025550122@pbx.example;user=phone>`}:                      "fraud block blocked_caller",
		detector.Call{Profile: &features.Profile{Caller: "2025550122"}}:                             "fraud block blocked_caller",
		detector.Call{Caller: "202-555-0122"}:                                                       "fraud block blocked_caller",
	} {
		r, err := cuedDetector(t, more, lists).Detect(t.Context(), in)
		require.NoError(t, err)
		assert.Equal(t, want, outline(r), in)
	}
	ranked, err := cuedDetector(t, lists).RankCallers(t.Context(), []features.Profile{{Caller: "2025550122"}})
	require.NoError(t, err)
	assert.Equal(t, "fraud block blocked_caller", outline(ranked[0].Result))
	live, err := cuedDetector(t, lists, detector.WithMaxAction(detector.Review)).StartCall(t.Context(), detector.Call{Caller: "2025550122"})
	require.NoError(t, err)
	u, err := live.Final(t.Context(), "hello")
	require.NoError(t, err)
	assert.True(t, u.Alert)
	assert.Equal(t, "fraud review blocked_caller action_capped", outline(live.Close().Current))
	assert.ErrorContains(t, cuedDetector(t, detector.WithLists(detector.Lists{BlockDomains: []string{"https://example.com/a"}})).Warm(t.Context()), "bare domain")
}

func TestAnExplanationPointsIntoTheOriginalText(t *testing.T) {
	d, text := cuedDetector(t), "Ｐｌｅａｓｅ  send\u200b your password today"
	e, err := d.Explain(t.Context(), detector.SMS{Text: text})
	require.NoError(t, err)
	require.Len(t, e.Words, 5)
	assert.Equal(t, "password", text[e.Words[0].Start:e.Words[0].End])
	assert.Greater(t, e.Words[0].Weight, 10*max(e.Words[1].Weight, -e.Words[4].Weight))
	again, err := d.Explain(t.Context(), &detector.SMS{Text: text})
	require.NoError(t, err)
	assert.Equal(t, e, again)

	e, err = d.Explain(t.Context(), detector.Call{Transcript: "Καλημέρα"})
	require.NoError(t, err)
	assert.Empty(t, e.Words)
	_, err = d.Explain(t.Context(), detector.SMS{Text: strings.Repeat("a", detector.MaxExplainedBytes+1)})
	assert.ErrorIs(t, err, detector.ErrTooLong)
}

func FuzzDetectSMS(f *testing.F) {
	pieces := strings.Split("the account is |zitra prijedu |привет мир |비밀번호 |ㄷㅐㅊ|中文|pаy|a.b.c|[.]|hxxp://|example.com |1|@|ﷺ|\u0301|\u200b| ", "|")
	rng := rand.New(rand.NewPCG(1, 1))
	for range 300 {
		text := ""
		for range rng.IntN(30) {
			text += pieces[rng.IntN(len(pieces))]
		}
		f.Add(text)
	}
	d := cuedDetector(f, detector.WithLists(detector.Lists{AllowDomains: []string{"example.com"}}))
	f.Fuzz(func(t *testing.T, text string) {
		r, err := d.DetectSMS(t.Context(), detector.SMS{Text: strings.ToValidUTF8(text, "")})
		require.NoError(t, err)
		require.NotEmpty(t, r.Action)
	})
}

func TestABatchKeepsItsOrderAndEachError(t *testing.T) {
	d, kinds := cuedDetector(t), []detector.Input{hello, detector.SMS{Text: "password"}, nil, detector.Call{Transcript: "caf\xe9"}, detector.Call{Transcript: "비밀번호"}}
	var inputs []detector.Input
	for i := range 500 {
		inputs = append(inputs, kinds[i*i%7%len(kinds)], kinds[i%len(kinds)])
	}
	for i, got := range d.DetectAll(t.Context(), inputs) {
		r, err := d.Detect(t.Context(), inputs[i])
		require.Equal(t, detector.Outcome{Result: r, Err: err}, got)
	}
	assert.Empty(t, d.DetectAll(t.Context(), nil))
}
