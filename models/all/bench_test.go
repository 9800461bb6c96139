package all

import (
	"context"
	"fmt"
	"os"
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
	koreanMessage  = "주문하신 상품이 오늘 오후 6시까지 도착할 예정입니다. 부재 시 문 앞에 두고 가겠습니다."
	chineseMessage = "您的包裹已到达小区门口的快递柜，请凭取件码4417在今晚十点前领取。"
	englishTalk    = "good morning I would like to move my appointment to next week of course let me see what we have would Tuesday at ten suit you yes that is fine thank you "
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

// eachSize gives a quarter of a usual text, all of it, and ten times as much.
func eachSize(usual string) map[string]string {
	letters := []rune(usual)
	return map[string]string{"small": string(letters[:len(letters)/4]), "tenfold": strings.Repeat(usual+" ", 10), "usual": usual}
}

func BenchmarkDetect(b *testing.B) {
	for key, folder := range map[registry.Key]string{{Language: "ko", Modality: registry.SMS}: "../kosms", {Language: "zh", Modality: registry.SMS}: "../zhsms"} {
		models.Register(key, os.DirFS(folder), "bundle")
	}
	for language, usual := range map[string]string{"en": englishMessage, "bn": banglaMessage, "ko": koreanMessage, "zh": chineseMessage} {
		for size, text := range eachSize(usual) {
			timeDetect(b, language+"-sms/"+size, detector.SMS{Text: text})
		}
	}
	for language, talk := range map[string]string{"en": englishTalk, "ko": fixture.Calls["ko"].Honest, "zh": fixture.Calls["zh"].Honest} {
		for size, text := range eachSize(strings.Repeat(talk, 4096/len(talk))) {
			timeDetect(b, language+"-call/"+size, detector.Call{Transcript: text})
		}
	}
	timeDetect(b, "cdr", detector.Call{Profile: &features.Profile{Calls: 30, Outgoing: 20, Peers: 12, MeanSeconds: 70, MedianSeconds: 40}})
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

// BenchmarkResident gives the process's peak with every model loaded and used, so it is run by itself.
func BenchmarkResident(b *testing.B) {
	for b.Loop() {
		require.NoError(b, detector.Warm(b.Context()))
		detector.DetectAll(b.Context(), []detector.Input{
			detector.SMS{Text: englishMessage}, detector.SMS{Text: banglaMessage}, detector.Call{Transcript: englishTalk},
			detector.Call{Transcript: fixture.Calls["ko"].Scam}, detector.Call{Transcript: fixture.Calls["zh"].Scam},
		})
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(fixture.PeakMB(os.Getpid()), "MB")
}
