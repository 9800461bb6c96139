package cdrfile

import (
	"regexp"
	"strings"
	"unicode"

	"github.com/dialsieve/dialsieve/features"
	"github.com/dialsieve/dialsieve/internal/textfile"
)

// skipTitles takes off the lines that are surely no records, down to the one that was recognised at most.
// It stops at any other, so that a damaged row is reported.
func (f *file) skipTitles(k block, recognised string) block {
	for {
		rest := k
		line, _ := rest.cut(f.newline[0])
		switch row := f.row(line); {
		case line == recognised:
			return k
		case line == "":
		case f.Header:
			if record := new(features.Record); f.Parse(row, record) == nil && record.Check() == nil {
				return k
			}
		case !hasDigit(line) && hasDigit(recognised) && row.width() >= max(3, f.row(recognised).width()):
			f.header = line // Someone has named the columns.
		case f.text.Check(line) != nil || !isTitle(line) || isTitle(recognised):
			return k
		}
		k = rest
	}
}

func hasDigit(text string) bool { return strings.ContainsAny(text, "0123456789") }

var (
	emptyCells = regexp.MustCompile(`([,;\t|] *("")?)+$`)
	// In prose, a delimiter follows a colon or comes before a space.
	prose = regexp.MustCompile(`^[^,;\t|"{}]+((:[,;\t|]|[,;|] )[^,;\t|"{}]+){0,2}$`)
	// A piece of a cell is one run of ASCII, but not a word with a capital.
	piece = regexp.MustCompile(`^([^A-Z#]|[A-Z][^a-z]|.$)`)
)

// isTitle tells a few words from what is left of a row that was cut at either end.
func isTitle(line string) bool {
	text := strings.TrimSpace(emptyCells.ReplaceAllString(line, ""))
	if inside, ok := strings.CutPrefix(text, `"`); ok && strings.HasSuffix(inside, `"`) {
		text = inside[:len(inside)-1]
	}
	oneRun := !strings.ContainsFunc(text, func(r rune) bool { return r == ' ' || r > unicode.MaxASCII })
	return textfile.NamesDelimiter(line) || (prose.MatchString(text) && strings.ContainsFunc(text, unicode.IsLetter) && (!oneRun || !piece.MatchString(text)))
}
