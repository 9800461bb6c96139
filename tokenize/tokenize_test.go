package tokenize

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func split(t Tokenizer, text string) string {
	var tokens Tokens
	t.Tokenize(&tokens, text)
	return strings.Join(tokens.Strings(), " ")
}

func checkWords(t *testing.T, cases map[string]string) {
	t.Helper()
	for text, want := range cases {
		assert.Equal(t, want, split(Words, text), text)
	}
}

func TestNormalize(t *testing.T) {
	for text, want := range map[string]string{
		"  Two\t\r\nWORDS\x00here ":        "two words here",
		"ＰＡＹ 𝐧𝐨𝐰":                          "pay now",
		"ver\u200bi\u00adfy\ufe0f\u3164":   "verify",
		"cafe\u200d\u0301":                 "café",
		"১২৩ ٤٥ 𝟿":                         "123 45 9",
		"one\u2800two\u3000three\u0085end": "one two three end",
		"Привет":                           "привет",
	} {
		assert.Equal(t, want, Normalize(text), text)
	}
	assert.True(t, Blank(" \u200b\u3164\u2800\n"))
	assert.False(t, Blank(" . "))
}

func TestWords(t *testing.T) {
	checkWords(t, map[string]string{
		"Hi, it's me!!! Sooooo late...": "hi it s me soo late",
		"50% off 🎉🎉 today":              "<number:2> % off <emoji> today",
		"আপনার টাকা পাঠানো হয়েছে":      Normalize("আপনার টাকা পাঠানো হয়েছে"),
		"ref AB12CD9, card XXXX4410":    "ref <code> card xx <number:4>",
		"<link> <amount:3>":             "link amount <number:1>",
		"?!\ufffd":                      "",
	})
}

func TestNumbersAndAmounts(t *testing.T) {
	checkWords(t, map[string]string{
		"code 481516":                      "code <number:6>",
		"£1.99 or $2,500 or 30 €":          "<amount:1> or <amount:4> or <amount:2>",
		"Rs.1,20,000.50 and INR 40, 7 USD": "<amount:6> and <amount:2> <amount:1>",
		"buy 2 $5 cards":                   "buy <number:1> <amount:1> cards",
		"call +1 (202) 555-0143 now":       "call <phone> now",
		"call 07700900123 24 hours":        "call <phone> <number:2> hours",
		"on 03/11/2026 10:45":              "on <date> <time>",
		"2026-11-03, 2.5 GB":               "<date> <decimal> gb",
		"pin 48151. 62342 is next":         "pin <number:5> <number:5> is next",
		"4000000000000000002":              "<number:9>",
	})
}

func TestLinks(t *testing.T) {
	checkWords(t, map[string]string{
		"see https://www.example.com/a?b=1 now":   "see <link> <suffix:com> <link:path> now",
		"Example: example.org.":                   "example <link> <suffix:org> <link:named>",
		"bit.ly/0example":                         "<link> <link:shortener> <link:path>",
		"http // bit.ly/0example":                 "<link> <link:http> <link:shortener> <link:path>",
		"https://secure.paypal.com/login":         "<link> <link:known> <link:path>",
		"www.gov.uk/tax":                          "<link> <link:known> <link:path>",
		"paypal.com.id-7.example.net":             "<link> <suffix:net> <link:subdomain> <link:hyphen> <link:digits> <link:borrowed-name>",
		"https://paypal.com@example.net":          "<link> <link:user> <suffix:net>",
		"https://example.net/hmrc/refund":         "<link> <suffix:net> <link:borrowed-name> <link:lure> <link:path>",
		"https://groups.example.net":              "<link> <suffix:net> <link:subdomain>",
		"https://0example.web.app":                "<link> <link:hosted> <link:digits>",
		"https://sites.google.com/view/0example":  "<link> <link:hosted> <link:path>",
		"http://192.0.2.7:8080/x":                 "<link> <link:http> <link:ip>",
		"https://pаy.example":                     "<link> <link:no-suffix> <link:international>",
		"tap here.https://example.com":            "tap here <link> <suffix:com>",
		"go to example.com.Thanks":                "go to <link> <suffix:com> thanks",
		"example.com으로 접속":                        "<link> <suffix:com> 으로 접속",
		"write to first.last+tag@example.com now": "write to <email> now",
		"done.Call me.It is ok...in time":         "done call me it is ok in time",
		"http is a protocol":                      "http is a protocol",
	})
}

func TestEnglishGivesInflectionsOneStem(t *testing.T) {
	for _, forms := range []string{
		"update updates updated updating", "verify verifies verified", "ship shipped shipping", "call calls called",
		"be is was been", "have has had having", "use used using", "pay paid", "address addresses", "lock locked locks",
	} {
		assert.Len(t, slices.Compact(strings.Fields(split(English, forms))), 1, forms)
	}
	assert.Equal(t, "not note this bus need", split(English, "not note this bus need"))
}

func TestRandomTextGivesSoundTokens(t *testing.T) {
	pieces := strings.Split("a|www|http|https|com|in|rs|usd|paypal|.|.|..|-|/|://|:|@|,|+|(| | |7|20|2026|$|€|é|\u0301|한|中|😀|\u200b|\n|\xff|<|ﷺ", "|")
	rng := rand.New(rand.NewPCG(1, 1))
	var tokens Tokens
	known, err := NewVocabulary([]string{"paypal", "in", "at"})
	require.NoError(t, err)
	mending, err := English.(VocabularyUser).Using(known)
	require.NoError(t, err)
	for range 30000 {
		var text strings.Builder
		for range rng.IntN(14) {
			text.WriteString(pieces[rng.IntN(len(pieces))])
		}
		mending.Tokenize(&tokens, text.String())
		require.Equal(t, strings.Join(tokens.Strings(), " "), split(mending, Normalize(text.String())), "%q", &text)
		for _, token := range tokens.Strings() {
			require.True(t, token != "" && utf8.ValidString(token) && !strings.ContainsAny(token, " \n"), "%q from %q", token, &text)
			require.True(t, token[0] == '<' || !strings.ContainsAny(token, "0123456789"), "%q from %q", token, &text)
		}
		require.Equal(t, Normalize(text.String()) == "", Blank(text.String()), "%q", &text)
		tokens.Reset()
	}
	for _, memory := range [][]byte{tokens.text, tokens.normalized} {
		assert.Empty(t, strings.Trim(string(memory[:cap(memory)]), "\x00"), "text was left in a buffer")
	}
}

func TestVocabulary(t *testing.T) {
	made, err := NewVocabulary([]string{"pay", "now"})
	require.NoError(t, err)
	read, err := ParseVocabulary(made.String())
	require.NoError(t, err)
	var tokens Tokens
	Words.Tokenize(&tokens, "Now PAY up")
	assert.Equal(t, []int32{3, 2, UnknownID}, read.AppendIDs(nil, &tokens))
	assert.Equal(t, 4, read.Len())

	_, err = NewVocabulary([]string{"pay", "pay"})
	assert.ErrorContains(t, err, "line 4")
	_, err = ParseVocabulary("")
	assert.Error(t, err)
}

func TestLookup(t *testing.T) {
	english, err := Lookup("english")
	require.NoError(t, err)
	assert.Equal(t, "lock", split(english, "locked"))
	_, err = Lookup("klingon")
	assert.ErrorContains(t, err, "import")
}

// BenchmarkWorstInputs repeats what makes the scanner look ahead. The rate should not fall with the size.
func BenchmarkWorstInputs(b *testing.B) {
	for _, piece := range []string{"a", "a ", "i!", "a.", "a-", "a_", "a@", "a+a.", "1", "1 ", "1.", "1-1/", "a1", "http:/", "http://a:", "a.com ", "ab.com.", "-", "ﷺ", "\u0301", "中"} {
		for name, size := range map[string]int{"12K": 12 << 10, "128K": 128 << 10} {
			b.Run(piece+"/"+name, func(b *testing.B) {
				text := strings.Repeat(piece, size/len(piece))
				b.SetBytes(int64(len(text)))
				var tokens Tokens
				for b.Loop() {
					tokens.Reset()
					English.Tokenize(&tokens, text)
				}
			})
		}
	}
}
