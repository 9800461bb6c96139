package tokenize

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"

	"github.com/dialsieve/dialsieve/internal/fuzzing"
)

func FuzzTokenize(f *testing.F) {
	for _, text := range []string{
		"Your parcel is locked: pay $1,200.50 by 02/03/2026 10:30 at https://me@usps-help.example.top:80/a?b or call +1 (202) 555-0100",
		"hxxp://a[.]example, bit.ly/x, a dot com, 192.0.2.1/x, xn--pypal-4ve.com, me+you@example.org",
		"v3r1fy p@y cIick vérífy v.e.r.i.f.y p a y n o w sooo 𝐯𝐞𝐫𝐢𝐟𝐲 ᴠᴇʀɪꜰʏ vеrіfу",
		"ㄷㅐㅊㅜㄹ 대출 5만원 b/ OOO 中 奖.了 ৫০০ টাকা 😀\u200d😀\ufe0f",
		"\xff\x00\r\n\u2028<link>İ", strings.Repeat("ﷺ", 100), "a" + strings.Repeat("\u0301", 100),
	} {
		f.Add(text)
	}
	known, err := NewVocabulary(strings.Fields("pay now verify click lock"))
	require.NoError(f, err)
	mending, err := English.(VocabularyUser).Using(known)
	require.NoError(f, err)
	own, err := Dictionary{Words: []string{"대출", "中奖"}, StopWords: []string{"at"}}.Apply(Segmented(Segmenter{Split: EachLetter}))
	require.NoError(f, err)

	f.Fuzz(func(t *testing.T, text string) {
		// NFKC may make text eleven times longer, and a letter may become a marker.
		const normalGrowth, tokenGrowth, tables = 11, 64, 8 << 20
		fuzzing.Bounded(t, tables+8192*len(text), func() {
			normal := Normalize(text)
			require.True(t, utf8.ValidString(normal) && !strings.ContainsAny(normal, lineBreaks), "%q", normal)
			require.LessOrEqual(t, len(normal), normalGrowth*len(text))
			for _, tokenizer := range []Tokenizer{Words, English, Characters, syllables, mending, own} {
				var tokens Tokens
				tokenizer.Tokenize(&tokens, text)
				require.LessOrEqual(t, len(tokens.text), tokenGrowth*len(text))
				for i := range tokens.Len() {
					if token := borrow(tokens.At(i)); token == "" || !utf8.ValidString(token) || strings.ContainsAny(token, lineBreaks) {
						t.Fatalf("token %d is %q", i, token)
					}
				}
			}
		})
	})
}

const lineBreaks = "\n\v\f\r\u0085\u2028\u2029"
