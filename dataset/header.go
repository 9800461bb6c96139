package dataset

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/dialsieve/dialsieve/internal/textfile"
)

const (
	delimiters = textfile.Delimiters
	titleRows  = 20
)

// header is a table's layout. One without a header line has only empty names.
type header struct {
	columns
	names     []string
	delimiter rune
	// err says why the line is no header, or why it is an ambiguous one.
	err error
}

func (h header) named() int { return len(h.names) - countBlank(h.names) }

func countBlank(cells []string) (n int) {
	for _, cell := range cells {
		if strings.TrimSpace(cell) == "" {
			n++
		}
	}
	return n
}

func splitLine(text string, delimiter rune) []string {
	r := csv.NewReader(strings.NewReader(text))
	r.Comma, r.LazyQuotes, r.TrimLeadingSpace = delimiter, true, delimiter != '\t'
	cells, _ := r.Read() // A line that cannot be read has no cells, and so is no header.
	return cells
}

func parseHeader(text string, names columnNames) (h header, ok bool) {
	var closest missingColumnError
	for _, h.delimiter = range delimiters {
		h.names = splitLine(text, h.delimiter)
		h.columns, h.err = names.find(h.names)
		var missing missingColumnError
		if !errors.As(h.err, &missing) {
			return h, true
		}
		if closest.kind != "label" {
			closest = missing
		}
	}
	return header{err: closest}, false
}

// findHeader skips the title rows that spreadsheets have.
func findHeader(in *lineReader, names columnNames) (header, error) {
	if text, err := strconv.Atoi(names.text); err == nil && text > 0 {
		return numberedColumns(in, text, names)
	}
	var closest missingColumnError
	for range titleRows {
		l, err := in.nextFilled()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return header{}, err
		}
		h, ok := parseHeader(l.text, names)
		if ok && (h.named() > 1 || !headerFollows(in, names)) {
			return h, h.err
		}
		if closest.kind != "label" {
			errors.As(h.err, &closest)
		}
	}
	return header{}, fmt.Errorf("%w, or give its number if there is no header", closest)
}

// headerFollows tells a title such as "SMS" from the header of a single column.
func headerFollows(in *lineReader, names columnNames) bool {
	l, err := in.peekFilled()
	h, ok := parseHeader(l.text, names)
	return err == nil && ok && h.named() > 1
}

func numberedColumns(in *lineReader, text int, names columnNames) (header, error) {
	h := header{columns: columns{text: text - 1, label: -1, source: -1, group: -1}}
	if names.needLabel {
		label, err := strconv.Atoi(names.label)
		if err != nil || label < 1 {
			return h, errors.New("--text-column is a number, so --label-column must be one too")
		}
		h.label = label - 1
	}
	first, err := in.peekFilled()
	for err == nil && (textfile.NamesDelimiter(first.text) || strings.Trim(first.text, delimiters+" ") == "") {
		in.peeked = nil
		first, err = in.peekFilled()
	}
	if err != nil {
		return h, err
	}
	// A tab outside quotes is the delimiter, or else the first one there is.
	unquoted := strings.Split(first.text, `"`)
	for i := 1; i < len(unquoted); i += 2 {
		unquoted[i] = ""
	}
	bare := strings.Join(unquoted, "") + ","
	if h.delimiter = rune(bare[strings.IndexAny(bare, delimiters)]); strings.Contains(bare, "\t") {
		h.delimiter = '\t'
	}
	h.names = make([]string, len(splitLine(first.text, h.delimiter)))
	if needed := max(h.text, h.label) + 1; len(h.names) < needed {
		// Without a header, nothing tells a title from a damaged row.
		return h, fmt.Errorf("line %d has no column %d: if it is a title, remove it", first.number, needed)
	}
	return h, nil
}
