package dataset

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dialsieve/dialsieve/internal/textfile"
)

func formatOf(name, firstLine string, names columnNames) string {
	switch plain(filepath.Ext(name)) {
	case ".jsonl", ".ndjson", ".json":
		return JSONLines
	case ".csv", ".tsv":
		return Table
	}
	if compact := strings.Join(strings.Fields(firstLine), ""); strings.HasPrefix(compact, `{"`) || strings.HasPrefix(compact, `[{"`) {
		return JSONLines
	}
	if names.needLabel || names.text != "" || textfile.NamesDelimiter(firstLine) || isHeader(firstLine, names) {
		return Table
	}
	return Lines
}

// isHeader allows for a sentence with "text" between its commas: with a space after them, a header needs a second usual name.
func isHeader(line string, names columnNames) bool {
	h, ok := parseHeader(line, names)
	return ok && h.named() > 1 && (!strings.Contains(line, ", ") || slices.ContainsFunc(h.names, func(name string) bool {
		return plain(name) == "id" || slices.Contains(labelNames, plain(name))
	}))
}

// plainLines doubts a format that was guessed, if one of the first lines would have told another. It
// cannot look ahead for that, since a line is judged before the next one arrives.
func plainLines(in *lineReader, guessed bool) nextRow {
	count := 0
	return func() (Row, error) {
		l, err := in.nextFilled()
		if err != nil {
			return Row{Line: l.number}, err
		}
		if count++; guessed && count <= titleRows {
			if format := formatOf("", l.text, columnNames{}); format != Lines {
				guessed = false
				return Row{Line: l.number}, &RowError{Line: l.number, Err: fmt.Errorf("this looks like the start of %s below a title: give --format %[1]s, or --format lines if it is a text", format)}
			}
		}
		return Row{Text: l.text, Line: l.number}, nil
	}
}
