package tokenize

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestDisguisesAreWrittenPlainly(t *testing.T) {
	for text, want := range map[string]string{
		"Vеrіfу ассоunt":                           "verify account",
		"ᴠᴇʀɪꜰʏ 🅝🅞🅦":                               "verify now",
		"ᏢΑУ ѕο sооn":                              "pay so soon",
		"pаy ৫০MB, পাঠান":                          "pay 50mb, পাঠান",
		"pаy, а то рано пожалеешь":                 "pay, а то рано пожалеешь",
		"Вот тут: example.com":                     "вот тут: example.com",
		"και το ναι":                               "και το ναι",
		"ㄷㅐㅊㅜㄹ ㄱㅖㅈㅗㅏ":                              "대출 계좌",
		"hxxps://a[.]example (dot) org, b dot com": "https://a.example.org, b.com",
	} {
		assert.Equal(t, want, Normalize(text), text)
	}
	assert.True(t, strings.HasPrefix(Normalize("좋아ㅋㅋ ㅠㅠ"), "좋아"))
}

func TestAVocabularyMendsWordsThatItLacks(t *testing.T) {
	known, err := NewVocabulary(strings.Fields(split(English, "to your pay now verify account click sale ist locked")))
	require.NoError(t, err)
	mending, err := English.(VocabularyUser).Using(known)
	require.NoError(t, err)
	for text, want := range map[string]string{
		"v3r1fy y0ur 4cc0un7!":                "verify your account",
		"p@y $ale cIick vérífy":               "pay sal click verify",
		"v.e.r.i.f.y y-o-u-r t.o":             "verify your to",
		"p a y z q n o w l o c k e d":         "pay zq now lock",
		"1st ref AB12CD9, a b":                "<number:1> st ref <code> a b",
		"p4y n0w 70 w1nn3r, c0de K7Q2X9 plan": "pay now <number:2> winner cod <code> plan",
	} {
		assert.Equal(t, want, split(mending, text), text)
	}
}

func TestAnImitationNeverPassesForAKnownLink(t *testing.T) {
	for _, text := range []string{"pаypal.com", "https://secure.pаypal.com", "see.https://paypal.cоm", "xn--pypal-4ve.com", "https://paypál.com"} {
		tokens := split(Words, text)
		assert.NotContains(t, tokens, knownLink, text)
		assert.Contains(t, tokens, "<link:international> <link:borrowed-name>", text)
	}
	assert.Equal(t, "<link> <link:shortener> <link:path>", split(Words, "bіt[.]ly/0example"))
}
