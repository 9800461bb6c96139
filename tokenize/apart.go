package tokenize

import (
	"math"
	"strings"
	"unicode/utf8"
)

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
