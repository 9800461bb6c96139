// Package textfile turns a file's bytes into text.
package textfile

import (
	"cmp"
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

// Check reports whether a part of what was read is text.
func (r *Reader) Check(text string) error {
	if utf8.ValidString(text) && !strings.ContainsRune(text, 0) && (!r.legacy || !strings.Contains(text, "\ufffd")) {
		return nil
	}
	return fmt.Errorf("not %s text: name the file's character set with --encoding, such as windows-1252", r.encoding)
}
