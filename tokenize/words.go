package tokenize

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/dialsieve/dialsieve/internal/runetable"
)

// Words is the tokeniser "words", for languages that put spaces between their words.
//
// It drops punctuation, which tells more about how a message was collected than about
// who sent it, and it cuts a letter that repeats to two: "sooo" is "soo".
var Words Tokenizer = words{}

func init() { Register("words", func() (Tokenizer, error) { return Words, nil }) }

type words struct {
	// stem may shorten or rewrite a word in place, and returns its new length.
	stem func(word []byte) int
	// segmenter, if set, cuts up the runs of letters that are not western.
	segmenter *Segmenter
	own       *ownWords
	// spelt gives each word as its characters.
	spelt bool
	// known, if set, is the model's vocabulary.
	known *Vocabulary
}

func (w words) Tokenize(dst *Tokens, text string) {
	if w.own != nil {
		defer dst.drop(dst.Len(), w.own.stop)
	}
	dst.withNormalized(text, func(normalized string) {
		s := scanner{words: w, text: normalized, out: dst}
		for at := 0; at < len(s.text); {
			for at = s.next(at); len(dst.places) < dst.Len(); {
				dst.places = append(dst.places, int32(at))
			}
		}
	})
}

// scanner walks normalised text. Its methods take the place where something starts,
// append its tokens, and return the place where it ends.
type scanner struct {
	words
	text string
	out  *Tokens
	// How far searches have already failed, so that they look at each byte once.
	noLinkUntil, noMailUntil int
	mendedWords              int
	// onLink, if set, is told of each.
	onLink func(link)
}

type class uint8

const (
	other class = iota
	digit
	// Letters are of two classes so that a Latin word or link stands apart from the
	// Korean or Chinese that it touches.
	westernLetter
	easternLetter
	mark
)

func (s *scanner) classAt(at int) (c class, size int) {
	switch b := s.byteAt(at); {
	case 'a' <= b && b <= 'z':
		return westernLetter, 1
	case isDigit(b):
		return digit, 1
	case b < utf8.RuneSelf:
		return other, 1
	}
	r, size := utf8.DecodeRuneInString(s.text[at:])
	return classes.At(r), size
}

var classes = runetable.Table[class]{Of: func(r rune) class {
	switch {
	case unicode.IsMark(r):
		return mark
	case !unicode.IsLetter(r):
		return other
	case r < 0x530 || unicode.In(r, unicode.Latin, unicode.Greek):
		return westernLetter
	}
	return easternLetter
}}

// byteAt returns 0 outside the text.
func (s *scanner) byteAt(at int) byte {
	if uint(at) >= uint(len(s.text)) {
		return 0
	}
	return s.text[at]
}

func isDigit(b byte) bool { return '0' <= b && b <= '9' }

// runEnd returns the end of the run of one class, and the marks on it, that starts at at.
func (s *scanner) runEnd(at int, of class) int {
	for {
		for of == westernLetter && s.byteAt(at)-'a' < 26 {
			at++
		}
		c, size := s.classAt(at)
		if c != of && (c != mark || of == digit) {
			return at
		}
		at += size
	}
}

// alphanumericEnd returns the end of the western letters and digits at at, and how many runs they form.
func (s *scanner) alphanumericEnd(at int) (end, runs int) {
	for ; ; runs++ {
		c, _ := s.classAt(at)
		if c != digit && c != westernLetter {
			return at, runs
		}
		at = s.runEnd(at, c)
	}
}

func (s *scanner) next(at int) int {
	if s.text[at] == ' ' {
		return at + 1
	}
	c, size := s.classAt(at)
	switch c {
	case other, mark:
		return s.symbol(at, size)
	case easternLetter:
		if s.segmenter != nil && s.segmenter.Unspaced {
			return s.segment(at, s.bridgedEnd(at))
		}
		if end := s.spelledOut(at); end > at {
			return end
		}
		if s.segmenter != nil {
			return s.segment(at, s.runEnd(at, c))
		}
		return s.word(at, s.runEnd(at, c))
	}

	end, runs := s.alphanumericEnd(at)
	if s.byteAt(end) != ' ' || isScheme(s.text[at:end]) {
		if linkEnd := s.address(at, end); linkEnd > at {
			return linkEnd
		}
	}
	if spelledEnd := s.spelledOut(at); spelledEnd > at {
		return spelledEnd
	}
	if s.known != nil && (runs > 1 || isLetterSign(s.byteAt(end))) {
		if leetEnd := s.leet(at); leetEnd > at {
			return leetEnd
		}
	}
	switch {
	case runs > 2:
		s.out.Append("<code>")
		return end
	case c == digit:
		return s.number(at)
	case runs == 2:
		end = s.runEnd(at, c)
	}
	if end-at <= 3 && isCurrencyCode(s.text[at:end]) {
		if amountEnd := s.amountAfter(end); amountEnd > end {
			return amountEnd
		}
	}
	return s.word(at, end)
}

func (s *scanner) word(at, end int) int {
	s.appendWord(s.text[at:end])
	return end
}

func (s *scanner) appendWord(word string) {
	const longestWord = 96 // bytes
	switch start := len(s.out.text); {
	case len(word) > longestWord && word[0] < utf8.RuneSelf:
		s.out.Append("<code>")
	case s.spelt:
		s.out.appendCharacters(word)
	case s.segmenter != nil && strings.Trim(word, word[:1]) == "":
		// Amid Korean or Chinese, "b" or "xx" is a transcriber's mark or mask.
	default:
		if s.appendStem(word); s.known != nil {
			if _, ok := s.known.ID(borrow(s.out.text[start:])); !ok {
				clear(s.out.text[start:])
				if s.out.text = s.out.text[:start]; s.mend(word, false) {
					return
				}
				s.appendStem(word)
			}
		}
		s.out.endToken()
	}
}

// appendStem leaves its token open.
func (s *scanner) appendStem(word string) {
	start := len(s.out.text)
	if s.out.text = appendLetters(s.out.text, word, nil); s.stem != nil {
		kept := s.stem(s.out.text[start:])
		clear(s.out.text[start+kept:])
		s.out.text = s.out.text[:start+kept]
	}
}

// appendLetters drops any separators, folds letters if it is told how, and cuts one that repeats to two.
func appendLetters(dst []byte, letters string, fold func(rune) rune) []byte {
	var last, beforeLast rune
	for _, r := range letters {
		if r < 'a' {
			continue
		}
		if fold != nil {
			r = fold(r)
		}
		if r != last || r != beforeLast {
			dst = utf8.AppendRune(dst, r)
		}
		last, beforeLast = r, last
	}
	return dst
}

func (s *scanner) symbol(at, size int) int {
	end := at + size
	if s.known != nil && (s.text[at:end] == "@" || s.text[at:end] == "$") {
		if leetEnd := s.leet(at); leetEnd > at {
			return leetEnd
		}
	}
	switch r, _ := utf8.DecodeRuneInString(s.text[at:]); {
	case r == '%':
		s.out.Append("%")
	case r < utf8.RuneSelf && r != '$', r == utf8.RuneError:
	case unicode.Is(unicode.Sc, r):
		if amountEnd := s.amountAfter(end); amountEnd > end {
			return amountEnd
		}
		s.out.Append("<currency>")
	case unicode.Is(unicode.So, r):
		if n := s.out.Len(); n == 0 || string(s.out.At(n-1)) != "<emoji>" {
			s.out.Append("<emoji>")
		}
	}
	return end
}
