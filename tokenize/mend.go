package tokenize

import (
	"math"
	"strings"
	"unicode/utf8"
)

// Using implements [VocabularyUser]. A word that the vocabulary lacks is then read as one that it has, where the
// difference is only accents, digits or signs for letters, or i for l. Letters spaced out are cut into its words.
func (w words) Using(v *Vocabulary) (Tokenizer, error) {
	if !w.spelt {
		w.known = v
	}
	return w, nil
}

// longestMended is in bytes.
const longestMended = 24

// rank returns a word's id, which is lower for a commoner one, or -1.
func (s *scanner) rank(word string) int32 {
	start := len(s.out.text)
	s.appendStem(word)
	id, ok := s.known.ID(borrow(s.out.text[start:]))
	clear(s.out.text[start:])
	if s.out.text = s.out.text[:start]; !ok {
		return -1
	}
	return id
}

// standsFor gives the letter that a digit or sign may be written for.
var standsFor = [utf8.RuneSelf]byte{'0': 'o', '1': 'i', '3': 'e', '4': 'a', '5': 's', '7': 't', '8': 'b', '9': 'g', '@': 'a', '$': 's', '!': 'i', '|': 'l'}

func isLetterSign(b byte) bool { return b < utf8.RuneSelf && !isDigit(b) && standsFor[b] != 0 }

// mend appends the known word that a Latin one may stand for. If there is none and anyway is set, it appends the plain letters.
func (s *scanner) mend(word string, anyway bool) bool {
	const mostDoubts = 5
	letters, doubts := s.out.mended[:0], make([]int, 0, mostDoubts)
	defer clear(s.out.mended[:])
	for _, r := range word {
		switch r = bases.At(r); {
		case r < 0:
			continue
		case r >= utf8.RuneSelf || len(letters) == longestMended || (r-'a' >= 26 || r < 'a') && standsFor[r] == 0:
			return false
		case standsFor[r] != 0:
			r = rune(standsFor[r])
		}
		if (r == 'i' || r == 'l') && len(doubts) < mostDoubts {
			doubts = append(doubts, len(letters))
		}
		letters = append(letters, byte(r))
	}
	swap := func(which int) {
		for bit, at := range doubts {
			letters[at] ^= byte(which>>bit&1) * ('i' ^ 'l')
		}
	}
	best, bestRank := 0, int32(math.MaxInt32)
	for which := 0; which < 1<<len(doubts) && len(letters) > 1; which++ {
		swap(which)
		if rank := s.rank(borrow(letters)); rank >= 0 && rank < bestRank {
			best, bestRank = which, rank
		}
		swap(which)
	}
	if bestRank == math.MaxInt32 && !anyway {
		return false
	}
	swap(best)
	s.appendStem(borrow(letters))
	s.out.endToken()
	return true
}

// leet reads a word with digits or signs for letters, such as "v3r1fy" or "p@y". It returns at if there is none.
func (s *scanner) leet(at int) int {
	end, letters := at, 0
	for b := s.byteAt(end); end-at <= longestMended && (b-'a' < 26 || isDigit(b) || isLetterSign(b)); b = s.byteAt(end) {
		if end++; b-'a' < 26 {
			letters++
		}
	}
	word := strings.TrimRight(s.text[at:end], "!|")
	// "1st" and "50p" are what they seem, unless the text has shown that it is disguised.
	if letters == 0 || letters == len(word) || (s.mendedWords == 0 && len(word) < 5 && word[0]-'a' >= 26) {
		return at
	}
	if !s.mend(word, s.mendedWords > 1 && 2*letters >= len(word) && letters > 2) {
		return at
	}
	s.mendedWords++
	return at + len(word)
}
