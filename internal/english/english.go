// Package english tells how English a Latin word is. It knows no other language.
package english

import (
	"bytes"
	_ "embed"
	"math"
	"sync"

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
	odds map[string]float32
	// spelt has a bit for each letter that follows two others in some stem. 0 stands for a word's start.
	spelt [27][27]uint32
}

// commonStems show how English is spelt. The rest have many names and slips among them.
const commonStems = 3000

// Load takes a millisecond the first time.
var Load = sync.OnceValue(func() *Judge {
	vocabulary, _ := tokenize.ParseVocabulary(stems) // The tests read it.
	tokenizer, _ := tokenize.English.(tokenize.VocabularyUser).Using(vocabulary)
	j := &Judge{Tokenizer: tokenizer, odds: make(map[string]float32, vocabulary.Len())}
	// In English a word's share follows from its rank. In any other language, it can only follow from its length.
	elsewhere := [...]float64{1: 1e-2, 2: 2e-3, 3: 1.5e-4, 4: 3e-5, 5: 3e-5}
	for rank, stem := range vocabulary.Tokens() {
		odds := math.Log(0.1 / float64(rank+3) / elsewhere[min(len(stem), len(elsewhere)-1)])
		j.odds[stem] = float32(min(max(odds, -0.5), 2.2))
		for a, b, i := byte(0), byte(0), 0; rank < commonStems && i < len(stem) && stem[i]-'a' < 26; a, b, i = b, stem[i]-'a'+1, i+1 {
			j.spelt[a][b] |= 1 << (stem[i] - 'a')
		}
	}
	return j
})

// Odds returns the logarithm of how much likelier a word is in English than in another language.
func (j *Judge) Odds(token []byte) float32 {
	if odds, known := j.odds[string(token)]; known {
		return odds
	}
	strange, vowels := 0, 0
	for a, b, i := byte(0), byte(0), 0; i < len(token); a, b, i = b, token[i]-'a'+1, i+1 {
		if token[i]-'a' >= 26 {
			return -2.2
		}
		strange += int(^j.spelt[a][b] >> (token[i] - 'a') & 1)
		vowels += bytes.Count([]byte("aeiouy"), token[i:i+1])
	}
	switch {
	case 4*vowels < len(token):
		return -0.4 // An abbreviation is no sign of another language.
	case strange == 0:
		return -1
	}
	return -1.9
}

// Plainly is a quick and cautious test. It is true of ASCII text with some words, where no run of them has odds as low as -limit.
func (j *Judge) Plainly(text string, limit float32) bool {
	const longest, worstOdds = 16, -1.9
	var (
		word    [longest]byte
		length  int
		deficit float32
		found   bool
	)
	for i := 0; i <= len(text); i++ {
		c := byte(' ')
		if i < len(text) {
			c = text[i]
		}
		switch {
		case c >= 0x80:
			return false
		case (c|0x20)-'a' < 26:
			word[min(length, longest-1)], length = c|0x20, length+1
		case length > 0:
			odds, known := j.odds[string(word[:tokenize.StemEnglish(word[:min(length, longest)])])]
			if !known {
				odds = worstOdds
			}
			if deficit, length, found = min(0, deficit+odds), 0, found || (odds > 2 && c == ' '); deficit <= -limit {
				return false
			}
		}
	}
	return found
}
