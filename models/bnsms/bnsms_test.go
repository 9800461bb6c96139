package bnsms

import (
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dialsieve/dialsieve/detector"
	"github.com/dialsieve/dialsieve/internal/fixture"
)

// messages are model-written.
var messages = map[string]detector.Label{
	"আপনার bKash অ্যাকাউন্ট আজ রাতে বন্ধ হয়ে যাবে। চালু রাখতে এখনই ০১০০০০০০০০১ নম্বরে পিন পাঠান।": detector.Fraud,
	"অভিনন্দন! লটারিতে আপনি ৫ লাখ টাকা জিতেছেন। নিতে ক্লিক করুন bit.ly/0example":                   detector.Fraud,
	"মা, আজ ফিরতে একটু দেরি হবে। তোমরা খেয়ে নিও।":                                                 detector.Normal,
	"ঈদ অফার! ১০ জিবি ইন্টারনেট মাত্র ১৪৯ টাকায়, মেয়াদ ৭ দিন। ডায়াল *১২১*১৪৯#":                  detector.Promo,
}

func TestEverydayMessages(t *testing.T) {
	for text, want := range messages {
		r, err := detector.DetectSMS(t.Context(), detector.SMS{Text: text})
		require.NoError(t, err)
		assert.Equal(t, want, r.Label, text)
	}
}

func BenchmarkDetectSMS(b *testing.B) {
	texts := fixture.Texts(b, slices.Collect(maps.Keys(messages)))
	require.NoError(b, detector.Warm(b.Context()))
	for i := 0; b.Loop(); i++ {
		if _, err := detector.DetectSMS(b.Context(), detector.SMS{Text: texts[i%len(texts)]}); err != nil {
			b.Fatal(err)
		}
	}
}
