package dataset

import (
	"encoding/csv"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// table feeds a CSV reader one line at a time, so that it knows each record's lines.
type table struct {
	header
	in      *lineReader
	records *csv.Reader
	lines   []line // of the current record
	size    int    // of those lines
	unread  string
}

func openTable(in *lineReader, names columnNames) (nextRow, error) {
	h, err := findHeader(in, names)
	if err != nil {
		return nil, err
	}
	t := &table{header: h, in: in}
	t.records = csv.NewReader(t)
	t.records.Comma, t.records.FieldsPerRecord, t.records.ReuseRecord = h.delimiter, -1, true
	t.records.TrimLeadingSpace = h.delimiter != '\t'
	return t.next, nil
}

func (t *table) Read(p []byte) (int, error) {
	if t.unread == "" {
		l, err := t.in.next()
		if err != nil {
			return 0, err
		}
		t.lines = append(t.lines, l)
		if t.size += len(l.text) + 1; t.size > maxRowBytes {
			return 0, tooLong(t.lines[0].number)
		}
		t.unread = l.text + "\n"
	}
	n := copy(p, t.unread)
	t.unread = t.unread[n:]
	return n, nil
}

func (t *table) next() (Row, error) {
	for {
		cells, err := t.record()
		if len(t.lines) == 0 {
			return Row{}, err
		}
		at := t.lines[0].number
		if err != nil {
			return Row{Line: at}, err
		}
		if countBlank(cells) == len(cells) || slices.Equal(cells, t.names) {
			continue
		}
		width := len(t.names)
		if width == 1 && len(cells) > 1 && len(t.lines) == 1 && !strings.HasPrefix(t.lines[0].text, `"`) {
			cells = []string{t.lines[0].text} // With one column, a delimiter can only be text.
		}
		if len(cells) <= max(t.text, t.label) {
			return Row{Line: at}, &RowError{Line: at, Err: fmt.Errorf("%d columns where there should be %d: the row is cut short, or is a note", len(cells), width)}
		}
		if countBlank(cells[min(width, len(cells)):]) < len(cells)-width {
			return Row{Line: at}, &RowError{Line: at, Err: fmt.Errorf("%d columns where there should be %d: text with %q in it needs quotes", len(cells), width, t.delimiter)}
		}
		return t.row(func(column int) string {
			if column >= len(cells) {
				return ""
			}
			return cells[column]
		}, at), nil
	}
}

func (t *table) record() ([]string, error) {
	t.lines, t.size = t.lines[:0], 0
	if _, err := t.in.peekFilled(); err != nil {
		return nil, err
	}
	cells, err := t.records.Read()
	var malformed *csv.ParseError
	if err != nil && !errors.As(err, &malformed) {
		return nil, err
	}
	for _, l := range t.lines {
		if err := t.in.check(l); err != nil {
			return nil, err
		}
	}
	first := t.lines[0]
	switch {
	case malformed == nil:
		return cells, nil
	case len(t.lines) == 1:
		// Typed and tab-separated files leave quotes as they are.
		return strings.Split(first.text, string(t.delimiter)), nil
	}
	return nil, &RowError{Line: first.number, Err: fmt.Errorf("a quote is not closed, which takes in the lines up to %d", t.lines[len(t.lines)-1].number)}
}
