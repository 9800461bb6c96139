package dataset

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/dialsieve/dialsieve/internal/textfile"
)

// maxRowBytes holds the longest transcript with every character escaped.
const maxRowBytes = 32 << 20

type line struct {
	text   string
	number int
}

type lineReader struct {
	scanner *bufio.Scanner
	count   int
	peeked  *line
	text    *textfile.Reader
}

func newLineReader(r io.Reader, encoding string) (*lineReader, error) {
	text, err := textfile.NewReader(r, encoding)
	if err != nil {
		return nil, err
	}
	scanner := bufio.NewScanner(text)
	scanner.Buffer(nil, maxRowBytes)
	scanner.Split(newLineSplitter())
	return &lineReader{scanner: scanner, text: text}, nil
}

// newLineSplitter ends lines at LF, CRLF or CR. It searches each byte once, however long the line.
func newLineSplitter() bufio.SplitFunc {
	searched := 0
	return func(data []byte, atEOF bool) (int, []byte, error) {
		end := searched + lineEnd(data[searched:])
		rest := string(data[end:min(end+2, len(data))])
		if len(data) == 0 || (!atEOF && (rest == "" || rest == "\r")) {
			searched = end
			return 0, nil, nil
		}
		searched = 0
		if rest == "\r\n" {
			return end + 2, data[:end], nil
		}
		return min(end+1, len(data)), data[:end], nil
	}
}

// lineEnd returns the place of the first CR or LF, or else the length. It takes a stretch at
// a time, so that a file with only one of the two is not searched far for the other.
func lineEnd(data []byte) (end int) {
	for stretch := range slices.Chunk(data, 512) {
		line, _, hasLF := bytes.Cut(stretch, []byte("\n"))
		line, _, hasCR := bytes.Cut(line, []byte("\r"))
		if end += len(line); hasLF || hasCR {
			break
		}
	}
	return end
}

// next returns the next line whether or not its text is valid, or io.EOF.
func (r *lineReader) next() (line, error) {
	if l := r.peeked; l != nil {
		r.peeked = nil
		return *l, nil
	}
	if r.scanner.Scan() {
		r.count++
		// Files that were joined have byte-order marks in the middle.
		return line{strings.TrimPrefix(r.scanner.Text(), "\ufeff"), r.count}, nil
	}
	if errors.Is(r.scanner.Err(), bufio.ErrTooLong) {
		return line{}, tooLong(r.count + 1)
	}
	return line{}, cmp.Or(r.scanner.Err(), io.EOF)
}

func tooLong(line int) error {
	return fmt.Errorf("line %d: the row is longer than the limit of %d MiB", line, maxRowBytes>>20)
}

// peekFilled skips blank lines and returns the next one without using it up.
func (r *lineReader) peekFilled() (line, error) {
	for {
		l, err := r.next()
		if err != nil {
			return l, err
		}
		if strings.TrimSpace(l.text) != "" {
			r.peeked = &l
			return l, nil
		}
	}
}

// nextFilled returns the next line that is not blank, with a RowError if its text is not valid.
func (r *lineReader) nextFilled() (line, error) {
	l, err := r.peekFilled()
	r.peeked = nil
	if err != nil {
		return l, err
	}
	return l, r.check(l)
}

func (r *lineReader) check(l line) error {
	if err := r.text.Check(l.text); err != nil {
		return &RowError{Line: l.number, Err: err}
	}
	return nil
}
