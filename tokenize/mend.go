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
	id, ok := s.known.ids[string(s.out.text[start:])]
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

// separators are put between letters to break a word up.
const separators = " .-_*"

// unitEnd returns the end of one letter with its marks, or at if more of a word follows or none is there.
func (s *scanner) unitEnd(at int) int {
	const virama = "\u09cd" // It joins Bangla consonants into one.
	if s.byteAt(at)-'a' < 26 && s.byteAt(at+1)-'a' < 26 {
		return at
	}
	first, size := s.classAt(at)
	if first == other || first == digit {
		return at
	}
	for end := at + size; ; end += size {
		var next class
		switch next, size = s.classAt(end); {
		case next == other && s.byteAt(end) != '\'':
			return end
		case next != mark && (next != easternLetter || !strings.HasSuffix(s.text[:end], virama)):
			return at
		}
	}
}

// spelledOut reads letters that are written apart, as in "v.e.r.i.f.y". It returns at if they are not.
func (s *scanner) spelledOut(at int) int {
	const mostUnits = 256
	end := s.unitEnd(at)
	separator, units := s.byteAt(end), 1
	if end == at || strings.IndexByte(separators, separator) < 0 {
		return at
	}
	kind, _ := s.classAt(at)
	for units < mostUnits && s.byteAt(end) == separator {
		next := s.unitEnd(end + 1)
		if c, _ := s.classAt(end + 1); next == end+1 || (c != kind && c != mark) {
			break
		}
		end, units = next, units+1
	}
	switch {
	case units < 2, units == 2 && separator == ' ':
		return at
	case kind == easternLetter && s.segmenter != nil:
		return s.segment(at, end)
	}
	joined := []byte(strings.ReplaceAll(s.text[at:end], string(separator), ""))
	defer clear(joined)
	if separator == ' ' && s.known != nil {
		s.appendKnownWords(borrow(joined))
	} else {
		s.appendWord(borrow(joined))
	}
	return end
}

// appendKnownWords cuts letters without spaces into the likeliest words. What is left between them is taken as words too.
func (s *scanner) appendKnownWords(letters string) {
	const eachWord, eachStrayLetter, longest = 3, 9, 36
	type step struct {
		cost  float64
		end   int
		known bool
	}
	steps := make([]step, len(letters)+1)
	for at := len(letters) - 1; at >= 0; at-- {
		if !utf8.RuneStart(letters[at]) {
			continue
		}
		_, size := utf8.DecodeRuneInString(letters[at:])
		steps[at] = step{eachStrayLetter + steps[at+size].cost, at + size, false}
		for end := at + size; end <= min(len(letters), at+longest); end++ {
			if end < len(letters) && !utf8.RuneStart(letters[end]) {
				continue
			}
			if rank := s.rank(letters[at:end]); rank >= 0 {
				if cost := eachWord + math.Log(float64(rank+1)) + steps[end].cost; cost < steps[at].cost {
					steps[at] = step{cost, end, true}
				}
			}
		}
	}
	for at := 0; at < len(letters); {
		end := steps[at].end
		for !steps[at].known && end < len(letters) && !steps[end].known {
			end = steps[end].end
		}
		s.appendWord(letters[at:end])
		at = end
	}
}
