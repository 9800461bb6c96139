package all

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/dialsieve/dialsieve/detector"
	"github.com/dialsieve/dialsieve/export"
	"github.com/dialsieve/dialsieve/features"
	"github.com/dialsieve/dialsieve/internal/fixture"
	"github.com/dialsieve/dialsieve/internal/parallel"
	"github.com/dialsieve/dialsieve/models"
	"github.com/dialsieve/dialsieve/registry"
)

const (
	englishMessage = "Your order 4417 is out for delivery and should arrive by 6pm. Track it at https://shop.example.com/t/4417"
	banglaMessage  = "আপনার অর্ডারটি আজ বিকেলের মধ্যে পৌঁছে যাবে। প্রয়োজনে ১৬২৪৭ নম্বরে যোগাযোগ করুন।"
)

func timeDetect(b *testing.B, name string, in detector.Input) {
	require.NoError(b, detector.Warm(b.Context()))
	b.Run(name, func(b *testing.B) {
		for ctx := b.Context(); b.Loop(); {
			if _, err := detector.Detect(ctx, in); err != nil {
				b.Fatal(err)
			}
		}
	})
}

func BenchmarkDetect(b *testing.B) {
	for language, text := range map[string]string{"en": englishMessage, "bn": banglaMessage} {
		timeDetect(b, language+"/small", detector.SMS{Text: strings.Join(strings.Fields(text)[:3], " ")})
		timeDetect(b, language+"/usual", detector.SMS{Text: text})
		timeDetect(b, language+"/tenfold", detector.SMS{Text: strings.Repeat(text+" ", 10)})
	}
	timeDetect(b, "profile", detector.Call{Profile: &features.Profile{Calls: 30, Outgoing: 20, Peers: 12, MeanSeconds: 70, MedianSeconds: 40}})
}

// BenchmarkWorstMessage repeats what makes each stage work hardest. Ten times the size should take ten times as long.
func BenchmarkWorstMessage(b *testing.B) {
	for name, unit := range map[string]string{
		"spaced": "e a ", "doubtful": "the ilili1 ", "look-alikes": "tһе pаy.ѕo ", "links": "the a.com ", "expanding": "the ﷺ", "scripts": "what is the time on the clock আজ বিকেলের মধ্যে পৌঁছে যাবে ",
	} {
		for _, size := range []int{detector.MaxMessageBytes / 10, detector.MaxMessageBytes} {
			timeDetect(b, fmt.Sprintf("%s/%dKiB", name, size>>10), detector.SMS{Text: strings.Repeat(unit, size/len(unit))})
		}
	}
}

// BenchmarkDetectAll times one message of a batch.
func BenchmarkDetectAll(b *testing.B) {
	var inputs []detector.Input
	for _, text := range fixture.Texts(b, slices.Repeat([]string{englishMessage}, 2000)) {
		inputs = append(inputs, detector.SMS{Text: text})
	}
	for _, cores := range []int{1, 2} {
		b.Run(fmt.Sprint(cores, "core"), func(b *testing.B) {
			defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(cores))
			for b.Loop() {
				detector.DetectAll(b.Context(), inputs)
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*len(inputs)), "ns/op")
		})
	}
}

// BenchmarkLatency keeps two cores busy with one message, and gives a percentile of its times.
func BenchmarkLatency(b *testing.B) {
	for _, percentile := range []int{50, 99} {
		b.Run(fmt.Sprint("p", percentile), func(b *testing.B) {
			defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2))
			times := make([]time.Duration, b.N)
			parallel.For(b.N, func(i int) {
				start := time.Now()
				_, _ = detector.DetectSMS(context.Background(), detector.SMS{Text: englishMessage})
				times[i] = time.Since(start)
			})
			slices.Sort(times)
			b.ReportMetric(float64(times[b.N*percentile/100]), "ns/op")
		})
	}
}

func BenchmarkExplain(b *testing.B) {
	for b.Loop() {
		_, err := detector.Explain(b.Context(), detector.SMS{Text: englishMessage})
		require.NoError(b, err)
	}
}

func BenchmarkExport(b *testing.B) {
	model, err := registry.Default.Model(registry.Key{Language: "en", Modality: registry.SMS})
	for err == nil && b.Loop() {
		_, err = export.ONNX(model.(*models.Model))
	}
	require.NoError(b, err)
}

// BenchmarkDetectCall shows whether time grows in proportion to length, on talk and on one character.
func BenchmarkDetectCall(b *testing.B) {
	require.NoError(b, detector.Warm(b.Context()))
	for _, language := range []string{"ko", "zh"} {
		c := fixture.Calls[language]
		for kind, unit := range map[string]string{"talk": c.Honest + c.Scam, "run": c.Honest[:3]} {
			for _, size := range []int{4 << 10, 256 << 10, detector.MaxTranscriptBytes} {
				text := strings.Repeat(unit, size/len(unit))
				b.Run(fmt.Sprintf("%s/%s/%dKiB", language, kind, size>>10), func(b *testing.B) {
					b.SetBytes(int64(len(text)))
					for b.Loop() {
						judge(b, text)
					}
				})
			}
		}
	}
}

// BenchmarkLiveUpdate times updates of 20 characters, early in a call and late.
func BenchmarkLiveUpdate(b *testing.B) {
	for _, language := range []string{"ko", "zh"} {
		talk := fixture.Calls[language].Honest
		updates := slices.Collect(slices.Chunk([]rune(talk), 20))
		for _, before := range []int{4 << 10, 1 << 20} {
			b.Run(fmt.Sprintf("%s/after%dKiB", language, before>>10), func(b *testing.B) {
				call, err := detector.StartCall(b.Context(), detector.Call{Transcript: strings.Repeat(talk, before/len(talk))})
				for i := 0; err == nil && b.Loop(); i++ {
					_, err = call.Final(b.Context(), string(updates[i%len(updates)]))
				}
				require.NoError(b, err)
			})
		}
	}
}
