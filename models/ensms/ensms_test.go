package ensms

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dialsieve/dialsieve/dataset"
	"github.com/dialsieve/dialsieve/detector"
	"github.com/dialsieve/dialsieve/evaluate"
	"github.com/dialsieve/dialsieve/internal/fixture"
)

const scam = "USPS: your package is on hold because of an unpaid fee. Confirm your address at https://usps-redelivery.example.com/pay"

// messages are model-written.
var messages = map[string]detector.Label{
	scam: detector.Fraud,
	"We noticed a new login and locked your bank account. Verify your details today: http://secure-login.example.net/verify": detector.Fraud,
	"You have won a £2,000 cash prize! Call 07700900123 to claim it before midnight.":                                        detector.Fraud,
	"Running ten minutes late, can you get us a table by the window?":                                                        detector.Normal,
	"481516 is your verification code. Do not share it with anyone.":                                                         detector.Normal,
	"Rs 420.00 was debited from your a/c XX1234 on 02-01-27. Available balance Rs 8,150.25.":                                 detector.Normal,
	"Weekend sale! Flat 40% off shoes and bags at all our stores. Shop now, T&C apply.":                                      detector.Promo,
}

func judge(t *testing.T, text string) detector.Result {
	r, err := detector.DetectSMS(t.Context(), detector.SMS{Text: text})
	assert.NoError(t, err)
	return r
}

func TestEverydayMessages(t *testing.T) {
	for text, want := range messages {
		assert.Equal(t, want, judge(t, text).Label, text)
	}
}

func TestAScamAtTheEndOfTheLongestMessageIsRead(t *testing.T) {
	const chat = "see you at the station then and bring the blue umbrella please "
	padding := strings.Repeat(chat, (detector.MaxMessageBytes-len(scam))/len(chat))
	assert.Equal(t, detector.Normal, judge(t, padding).Label)
	assert.Equal(t, detector.Fraud, judge(t, padding+scam).Label)
}

func TestConcurrentCallersGetTheSameResults(t *testing.T) {
	want := map[string]detector.Result{}
	for text := range messages {
		want[text] = judge(t, text)
	}
	var callers sync.WaitGroup
	for range 16 {
		callers.Go(func() {
			for range 20 {
				for text := range messages {
					assert.Equal(t, want[text], judge(t, text))
				}
			}
		})
	}
	callers.Wait()
}

// With -texts, this measures every scam in a file.
func TestTheWordsThatExplainAScamMatterMoreThanRandomOnes(t *testing.T) {
	rng, scams := rand.New(rand.NewPCG(1, 1)), 0
	var byRank, byChance float64
	for _, text := range fixture.Texts(t, slices.Sorted(maps.Keys(messages))) {
		e, err := detector.Explain(t.Context(), detector.SMS{Text: text})
		require.NoError(t, err)
		if e.Label != detector.Fraud || len(e.Words) <= 3 {
			continue
		}
		dropWithoutFirstThree := func() float64 {
			left := []byte(text)
			for _, w := range e.Words[:3] {
				copy(left[w.Start:w.End], strings.Repeat(" ", w.End-w.Start))
			}
			return e.Score - judge(t, string(left)).Score
		}
		scams, byRank = scams+1, byRank+dropWithoutFirstThree()
		for range 20 {
			rng.Shuffle(len(e.Words), func(i, j int) { e.Words[i], e.Words[j] = e.Words[j], e.Words[i] })
			byChance += dropWithoutFirstThree() / 20
		}
	}
	t.Logf("%d scams: the score falls by %.3f, and by %.3f at random", scams, byRank/float64(scams), byChance/float64(scams))
	assert.Greater(t, byRank, 3*max(byChance, 0))
}

func TestDisguisesHideNoScam(t *testing.T) {
	var rows []dataset.Row
	for _, text := range slices.Sorted(maps.Keys(messages)) {
		rows = append(rows, dataset.Row{Text: text, Label: string(messages[text])})
	}
	for _, evasion := range evaluate.Evasions() {
		for _, row := range evasion.Apply(rows) {
			assert.Equal(t, detector.Fraud, judge(t, row.Text).Label, "%s: %s", evasion.Name, row.Text)
		}
	}
}
