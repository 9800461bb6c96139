package all

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dialsieve/dialsieve/detector"
	"github.com/dialsieve/dialsieve/internal/fixture"
	"github.com/dialsieve/dialsieve/registry"
)

func judge(t testing.TB, transcript string) detector.Result {
	r, err := detector.DetectCall(t.Context(), detector.Call{Transcript: transcript})
	assert.NoError(t, err)
	return r
}

func TestEveryBundleIsAtMost8MB(t *testing.T) {
	for _, key := range registry.Default.Keys() {
		files, err := filepath.Glob(filepath.Join("..", key.Language+string(key.Modality), "bundle", "*"))
		require.NoError(t, err)
		require.NotEmpty(t, files, key)
		var size int64
		for _, file := range files {
			info, err := os.Stat(file)
			require.NoError(t, err)
			size += info.Size()
		}
		assert.LessOrEqual(t, size, int64(8e6), key)
	}
}

func TestCallsAreJudgedByTheirOwnLanguageWhateverTheirLength(t *testing.T) {
	for language, c := range fixture.Calls {
		scam := judge(t, c.Scam)
		assert.Equal(t, fmt.Sprint("fraud review ", language), fmt.Sprint(scam.Label, " ", scam.Action, " ", scam.Language))
		assert.Equal(t, detector.Normal, judge(t, c.Honest).Label, language)

		padding := strings.Repeat(c.Honest, 40)
		assert.Equal(t, detector.Normal, judge(t, padding).Label, language)
		assert.Equal(t, detector.Fraud, judge(t, padding+c.Scam+c.Scam+padding).Label, language)
		assert.Equal(t, []detector.Reason{detector.ReasonTooLittle}, judge(t, string([]rune(c.Scam)[:6])).Reasons, language)
	}
}

func TestALiveCallEndsInDetectCallsVerdict(t *testing.T) {
	var callers sync.WaitGroup
	for _, c := range fixture.Calls {
		text := c.Honest + c.Honest + c.Scam + c.Scam + c.Honest
		want := judge(t, text)
		for _, size := range []int{7, 50, 333} {
			callers.Go(func() {
				call, err := detector.StartCall(t.Context(), detector.Call{})
				assert.NoError(t, err)
				alerts := 0
				for update := range slices.Chunk([]rune(text), size) {
					u, err := call.Final(t.Context(), string(update))
					if assert.NoError(t, err); u.Alert {
						alerts++
					}
				}
				assert.Equal(t, want, call.Close().Current)
				assert.Equal(t, 1, alerts)
			})
		}
	}
	callers.Wait()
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
