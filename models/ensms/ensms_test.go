package ensms

import (
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/dialsieve/dialsieve/detector"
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
