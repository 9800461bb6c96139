// Package english tells how English a Latin word is. It knows no other language.
package english

import (
	_ "embed"
	"math"
	"strings"
	"sync"
	"unicode/utf8"
	"unsafe"

	"github.com/dialsieve/dialsieve/internal/wordtable"
	"github.com/dialsieve/dialsieve/tokenize"
)

// words.txt has stems of messages and calls, the commonest first. From the root of the clone, it is made by:
//
//	go run ./internal/english/gen corpus/en-*/train.jsonl models/en*/written/* > internal/english/words.txt
//
//go:embed words.txt
var stems string

// Judge is ready to use.
type Judge struct {
	// Tokenizer gives the tokens that Odds takes.
	tokenize.Tokenizer
	odds *wordtable.Table[float32]
	// spelt has a bit for each letter that follows two others in some stem. 0 stands for a word's start.
	spelt [27][27]uint32
}

// commonStems show how English is spelt. The rest have many names and slips among them.
const commonStems = 3000

// Load takes a millisecond the first time.
var Load = sync.OnceValue(func() *Judge {
	vocabulary, _ := tokenize.ParseVocabulary(stems) // The tests read it.
	tokenizer, _ := tokenize.English.(tokenize.VocabularyUser).Using(vocabulary)
	j := &Judge{Tokenizer: tokenizer, odds: wordtable.New[float32](vocabulary.Len())}
	// In English a word's share follows from its rank. In any other language, it can only follow from its length.
	elsewhere := [...]float64{1: 1e-2, 2: 2e-3, 3: 1.5e-4, 4: 3e-5, 5: 3e-5}
	for rank, stem := range vocabulary.Tokens() {
		odds := math.Log(0.1 / float64(rank+3) / elsewhere[min(len(stem), len(elsewhere)-1)])
		j.odds.Add(stem, float32(min(max(odds, -0.5), 2.2)))
		for a, b, i := byte(0), byte(0), 0; rank < commonStems && i < len(stem) && stem[i]-'a' < 26; a, b, i = b, stem[i]-'a'+1, i+1 {
			j.spelt[a][b] |= 1 << (stem[i] - 'a')
		}
	}
	return j
})

// Odds returns the logarithm of how much likelier a word is in English than in another language.
func (j *Judge) Odds(token []byte) float32 {
	if odds, known := j.odds.Get(unsafe.String(unsafe.SliceData(token), len(token))); known {
		return odds
	}
	const isVowel int = 1 | 1<<('e'-'a') | 1<<('i'-'a') | 1<<('o'-'a') | 1<<('u'-'a') | 1<<('y'-'a')
	strange, vowels := 0, 0
	for a, b, i := byte(0), byte(0), 0; i < len(token); a, b, i = b, token[i]-'a'+1, i+1 {
		if token[i]-'a' >= 26 {
			return -2.2
		}
		strange += int(^j.spelt[a][b] >> (token[i] - 'a') & 1)
		vowels += isVowel >> (token[i] - 'a') & 1
	}
	switch {
	case 4*vowels < len(token):
		return -0.4 // An abbreviation is no sign of another language.
	case strange == 0:
		return -1
	}
	return -1.9
}

// Plainly is a quick and cautious test. It is true of text with some words, all in ASCII, where no run of them has odds as low as -limit.
func (j *Judge) Plainly(text string, limit float32) bool {
	const longest = 16
	var (
		word    [longest]byte
		deficit float32
		found   bool
	)
	for at := 0; at < len(text); {
		length := 0
		for ; at < len(text) && (text[at]|0x20)-'a' < 26; at, length = at+1, length+1 {
			word[min(length, longest-1)] = text[at] | 0x20
		}
		next, size := utf8.DecodeRuneInString(text[at:])
		switch {
		case next >= utf8.RuneSelf && size > 0 && !strings.ContainsRune(commonSigns, next):
			return false
		case next == ':' && strings.HasPrefix(text[at:], "://") && (string(word[:min(length, longest)]) == "http" || string(word[:min(length, longest)]) == "https"):
			size = len(text[at:]) - len(strings.TrimLeftFunc(text[at:], isInLink))
		case length > 0:
			odds := j.Odds(word[:tokenize.StemEnglish(word[:min(length, longest)])])
			if deficit, found = min(0, deficit+odds), found || (odds > 2 && (next == ' ' || size == 0)); deficit <= -limit {
				return false
			}
		}
		at += size
	}
	return found
}

// commonSigns are what English is typed with beyond ASCII.
const commonSigns = "\u00a0£€₹‘’“”–—…•"

func isInLink(r rune) bool {
	return r > ',' && r < 0x7f && r != '<' && r != '>' && r != '[' && r != ']'
}
