// Package display keeps users' text from acting on a terminal.
package display

import (
	"strings"
	"unicode"
)

// Line returns text on one line, with U+FFFD for control and direction characters.
func Line(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return ' '
		case unicode.In(r, unicode.Cc, unicode.Bidi_Control):
			return unicode.ReplacementChar
		}
		return r
	}, text)
}
