package dataset

import (
	"errors"
	"fmt"
	"io"
	"iter"

	"github.com/dialsieve/dialsieve/internal/textfile"
)

// The formats.
const (
	JSONLines = "jsonl"
	// Table is delimited text. Its header tells whether by commas, semicolons, tabs or bars.
	Table = "csv"
	// Lines has one text on each line.
	Lines = "lines"
)

// Options says how to read a file. The zero value suits most.
type Options struct {
	// Format is JSONLines, Table or Lines. If it is empty, the extension of the file's
	// name decides, or else the first line.
	Format string
	// Encoding is a name such as "windows-1252". The default is UTF-8, and a byte-order mark overrides both.
	Encoding string
	// TextColumn and LabelColumn name the columns, where the usual names do not. In a
	// table without a header they are numbers, from 1.
	TextColumn, LabelColumn string
	// Relabel renames labels, as they are written or as dialsieve calls them.
	Relabel map[string]string
}

// RowError is a fault in one row, with its Line and its cause, Err. Reading can go on after it. cdrfile.RowError is the same type.
type RowError = textfile.RowError

// Read streams a file's rows, leaving out empty ones. name serves only to tell the format.
// Any error other than a [RowError] ends the sequence.
func Read(r io.Reader, name string, o Options) iter.Seq2[Row, error] {
	return read(r, name, columnNames{text: o.TextColumn, label: o.LabelColumn}, o)
}

// ReadLabelled returns all of a file's rows, each with a label in lower case and in its
// usual spelling: "ham" and "0" are Normal, "smishing" and "1" are Fraud. It fails if any row does.
func ReadLabelled(r io.Reader, name string, o Options) ([]Row, error) {
	return readLabelled(r, name, o, nil)
}

func readLabelled(r io.Reader, name string, o Options, more []string) ([]Row, error) {
	const faultsShown = 5
	relabel := map[string]string{}
	for from, to := range o.Relabel {
		relabel[canonicalLabel(from)] = canonicalLabel(to)
	}
	var rows []Row
	var faults []error
	for row, err := range read(r, name, columnNames{text: o.TextColumn, label: o.LabelColumn, needLabel: true, more: more}, o) {
		row.Label = canonicalLabel(row.Label)
		if err == nil && row.Label == "" {
			err = &RowError{Line: row.Line, Err: errors.New("the label is empty")}
		}
		if err != nil {
			if faults = append(faults, err); len(faults) == faultsShown {
				break
			}
		}
		if to, ok := relabel[row.Label]; ok {
			row.Label = to
		}
		rows = append(rows, row)
	}
	switch {
	case len(faults) > 0:
		return nil, errors.Join(faults...)
	case len(rows) == 0:
		return nil, errors.New("there are no rows")
	}
	return rows, nil
}

// nextRow returns io.EOF at the end.
type nextRow func() (Row, error)

func read(r io.Reader, name string, names columnNames, o Options) iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		next, err := open(r, name, names, o)
		for err == nil {
			var row Row
			var inRow *RowError
			if row, err = next(); err == nil || errors.As(err, &inRow) {
				if !yield(row, err) {
					return
				}
				err = nil
			}
		}
		if !errors.Is(err, io.EOF) {
			yield(Row{}, err)
		}
	}
}

func open(r io.Reader, name string, names columnNames, o Options) (nextRow, error) {
	in, err := newLineReader(r, o.Encoding)
	if err != nil {
		return nil, err
	}
	first, err := in.peekFilled()
	if err != nil {
		return nil, err
	}
	format := o.Format
	if format == "" {
		format = formatOf(name, first.text, names)
	}
	switch plain(format) {
	case JSONLines:
		return (&jsonLines{in: in, names: names}).next, nil
	case Table, "tsv":
		return openTable(in, names)
	case Lines:
		if names.needLabel {
			return nil, errors.New("plain lines have no labels: use JSON Lines, CSV or TSV")
		}
		return plainLines(in, o.Format == ""), nil
	}
	return nil, fmt.Errorf("unknown format %q: choose jsonl, csv, tsv or lines", format)
}
