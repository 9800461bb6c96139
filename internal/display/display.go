// Package display keeps users' text from acting on a terminal.
package display

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Line returns text on one line, with U+FFFD for control and direction characters.
func Line(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return ' '
		case isControl(r):
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// JSON returns an encoder that also escapes the control and direction characters which JSON allows.
func JSON(w io.Writer) *json.Encoder { return json.NewEncoder(escaper{w}) }

// escaper is given one whole value at a time.
type escaper struct{ io.Writer }

func (e escaper) Write(value []byte) (int, error) {
	// Every such character starts with one of these bytes.
	if !slices.ContainsFunc([]byte{0x7f, 0xc2, 0xd8, 0xe2}, func(b byte) bool { return bytes.IndexByte(value, b) >= 0 }) {
		return e.Writer.Write(value)
	}
	var escaped []byte
	for _, r := range string(value) {
		if r > '~' && isControl(r) {
			escaped = fmt.Appendf(escaped, `\u%04x`, r)
		} else {
			escaped = utf8.AppendRune(escaped, r)
		}
	}
	_, err := e.Writer.Write(escaped)
	return len(value), err
}

func isControl(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Bidi_Control) }
