// Package textfile turns a file's bytes into text.
package textfile

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Reader gives UTF-8, or else bytes that Check refuses.
type Reader struct {
	io.Reader
	encoding string
	// legacy is set when such a decoder is in use, which writes U+FFFD for bytes that are not valid.
	legacy bool
}

var spellings = map[string]string{"cp949": "euc-kr", "cp936": "gbk", "latin-1": "latin1"}

// NewReader decodes from the named encoding, or UTF-8 if it is empty. A byte-order mark overrides both.
func NewReader(r io.Reader, name string) (*Reader, error) {
	name = cmp.Or(name, "UTF-8")
	named, err := htmlindex.Get(cmp.Or(spellings[strings.ToLower(strings.TrimSpace(name))], name))
	if err != nil {
		return nil, fmt.Errorf("unknown encoding %q: use a name such as windows-1252, gbk or euc-kr", name)
	}
	if named == unicode.UTF8 {
		named = encoding.Nop // Its decoder would hide bytes that are not valid.
	}
	return &Reader{transform.NewReader(r, unicode.BOMOverride(named.NewDecoder())), name, named != encoding.Nop}, nil
}

var errEncoding = errors.New("name the file's character set with --encoding")

// Check reports whether a part of what was read is text.
func (r *Reader) Check(text string) error {
	switch {
	case strings.ContainsRune(text, 0):
		return fmt.Errorf("a NUL byte is no text: remove it or, for UTF-16 without a byte-order mark, %w utf-16le", errEncoding)
	case !utf8.ValidString(text) || (r.legacy && strings.Contains(text, "\ufffd")):
		return fmt.Errorf("not %s text: %w, such as windows-1252", r.encoding, errEncoding)
	}
	return nil
}

// AskForUTF8 rewords a row's error from Check, for a file to which --encoding does not apply.
func AskForUTF8(err error) error {
	if inRow, ok := errors.AsType[*RowError](err); ok && errors.Is(inRow, errEncoding) {
		return &RowError{inRow.Line, errors.New("not UTF-8 text: save the file as UTF-8")}
	}
	return err
}

// ReadAll returns the text of a file to which --encoding does not apply, with LF for every line end.
func ReadAll(r io.Reader) (string, error) {
	decoded, err := NewReader(r, "")
	if err != nil {
		return "", err
	}
	all, err := io.ReadAll(decoded)
	if err != nil {
		return "", err
	}
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(all))
	for i, line := range strings.Split(text, "\n") {
		if err := decoded.Check(line); err != nil {
			return "", AskForUTF8(&RowError{i + 1, err})
		}
	}
	return text, nil
}
