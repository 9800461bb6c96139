package tokenize

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/text/unicode/norm"
)

func randomText(rng *rand.Rand, pieces []string, most int) (text string) {
	for range rng.IntN(most) {
		text += pieces[rng.IntN(len(pieces))]
	}
	return text
}

func TestTheQuickWaysToNormalizeAgreeWithThePlainOnes(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	wide := strings.Split("a|e| |\u0301|\u0323|ﷺ|ﬃ|½|য়|\u09c7|\u09be|ᄀ|ᅡ|ᆨ|가|ｶ|ﾞ|㈜|①|Å|㍿|\u0f77|\u0344|ㄱ|ㅏ", "|")
	ascii := strings.Split("a|Z| | |\t|\x7f|\x00|[|]|(|)|{|}|.|dot|hxxp|h**p|:|/|com", "|")
	for range 20000 {
		text := randomText(rng, wide, 12)
		want, _ := appendFolded(nil, norm.NFKC.String(text), ' ')
		require.Equal(t, string(want), string(appendComposed(nil, text)), "%+q", text)

		text = randomText(rng, ascii, 12)
		want, _ = appendFolded(nil, text, ' ')
		require.Equal(t, string(want), string(appendFoldedASCII(nil, text)), "%q", text)
		require.True(t, mayBeDefanged(string(want)) || refang.Replace(string(want)) == string(want), "%q", text)
	}
}
