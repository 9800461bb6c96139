package all

import (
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
		assert.Equal(t, "fraud "+language, string(scam.Label)+" "+scam.Language)
		assert.Equal(t, detector.Normal, judge(t, c.Honest).Label, language)

		padding := strings.Repeat(c.Honest, 40)
		assert.Equal(t, detector.Normal, judge(t, padding).Label, language)
		assert.Equal(t, detector.Fraud, judge(t, padding+c.Scam+c.Scam+padding).Label, language)
		assert.Equal(t, []detector.Reason{detector.ReasonTooLittle}, judge(t, string([]rune(c.Scam)[:3])).Reasons, language)
	}
}

func TestAFirmsGreetingIsNoScam(t *testing.T) {
	for _, text := range []string{"여보세요 안녕하세요 고객님 맞으시죠 잠시 통화 가능하세요", "喂，您好，我是银行客服，请问您现在方便接电话吗", "hello this is your bank calling is now a good time to talk"} {
		assert.Equal(t, detector.Allow, judge(t, text).Action, text)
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
