package wordpiece

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/unicode/rangetable"
)

// words cleans text as BERT's normaliser does, and yields its words, with each punctuation mark and ideograph as one.
func words(text string, uncased bool) iter.Seq[string] {
	if text = strings.Map(dropControl, text); uncased {
		text = strings.Map(lowerWithoutAccents, norm.NFD.String(text))
	}
	return func(yield func(string) bool) {
		for field := range strings.FieldsSeq(text) {
			for field != "" {
				end := strings.IndexFunc(field, standsAlone)
				switch end {
				case -1:
					end = len(field)
				case 0:
					_, end = utf8.DecodeRuneInString(field)
				}
				if !yield(field[:end]) {
					return
				}
				field = field[end:]
			}
		}
	}
}

func dropControl(r rune) rune {
	if r == utf8.RuneError || (r != '\t' && r != '\n' && r != '\r' && isIn(r, unicode.Cc, unicode.Cf, unicode.Co)) {
		return -1
	}
	return r
}

func lowerWithoutAccents(r rune) rune {
	if isIn(r, unicode.Mn) {
		return -1
	}
	return unicode.ToLower(r)
}

func standsAlone(r rune) bool {
	if r < utf8.RuneSelf {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r)
	}
	return isIn(r, unicode.P) || unicode.Is(ideographs, r)
}

var unicode8 = rangetable.Assigned("8.0.0")

// isIn goes by Unicode 8, as Hugging Face's tokenizer does.
func isIn(r rune, categories ...*unicode.RangeTable) bool {
	switch r { // These have changed their category since.
	case 0x166d, 0x111c9:
		return categories[0] == unicode.P
	case 0x1734:
		return categories[0] == unicode.Mn
	case 0x1885, 0x1886, 0xa9bd:
		return false
	}
	return unicode.In(r, categories...) && unicode.Is(unicode8, r)
}

var ideographs = &unicode.RangeTable{
	R16: []unicode.Range16{{Lo: 0x3400, Hi: 0x4dbf, Stride: 1}, {Lo: 0x4e00, Hi: 0x9fff, Stride: 1}, {Lo: 0xf900, Hi: 0xfaff, Stride: 1}},
	R32: []unicode.Range32{
		{Lo: 0x20000, Hi: 0x2a6df, Stride: 1}, {Lo: 0x2a700, Hi: 0x2b81f, Stride: 1},
		{Lo: 0x2b920, Hi: 0x2ceaf, Stride: 1}, {Lo: 0x2f800, Hi: 0x2fa1f, Stride: 1},
	},
}
