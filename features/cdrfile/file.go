package cdrfile

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/dialsieve/dialsieve/features"
)

// file is one whose format is known.
type file struct {
	*blocks
	*Layout
	// first is what is left of the first block.
	first     *block
	header    string
	delimiter byte
	dates     string
}

// open returns io.EOF for a file with nothing in it.
func open(r io.Reader, o Options) (*file, error) {
	const titleRows = 20
	candidates, err := o.candidates()
	if err != nil {
		return nil, err
	}
	f := &file{dates: o.Dates}
	if f.blocks, err = openBlocks(r, o.Encoding); err != nil {
		return nil, err
	}
	whole, err := f.blocks.next(nil)
	if err != nil {
		return nil, err
	}
	tried, cause := 0, io.EOF
	for rest := whole; rest.text != "" && tried < titleRows; {
		line, _ := rest.cut(f.newline[0])
		if line == "" {
			continue
		}
		if tried++; tried == 1 {
			cause = cmp.Or(f.text.Check(line), unrecognised(line, o))
		}
		switch names := f.recognise(line, candidates, o); {
		case len(names) > 1:
			return nil, fmt.Errorf("it could be %s: choose with --format", strings.Join(names, " or "))
		case len(names) == 1:
			if f.Header {
				f.header = line
			}
			f.first = new(f.skipTitles(whole, line))
			return f, nil
		}
	}
	return nil, cause
}

func unrecognised(firstLine string, o Options) error {
	switch start := strings.Join(strings.Fields(firstLine), ""); {
	case start == "[" || start == "{" || strings.HasPrefix(start, "[{") || strings.HasPrefix(start, `{"`):
		return errors.New("its JSON is not recognised: it needs one whole call on each line, as in Twilio's Bulk Export, and no array around them")
	case len(o.Columns) > 0:
		return fmt.Errorf("none of its first lines has all the columns %q", slices.Sorted(maps.Values(o.Columns)))
	case o.Format != "":
		return fmt.Errorf("none of its first lines is in the format %s", o.Format)
	}
	return errors.New("its format is not recognised: name its columns, as in --columns caller=src,callee=dst,start=time,duration=billsec")
}

// recognise sets the layout, and returns the names of the formats that claim a line.
func (f *file) recognise(line string, candidates map[string]Format, o Options) (names []string) {
	for _, name := range slices.Sorted(maps.Keys(candidates)) {
		for _, delimiter := range []byte(delimiters) {
			if layout := candidates[name](&Row{Line: line, delimiter: delimiter, dates: o.Dates}, o); layout != nil {
				f.Layout, f.delimiter, names = layout, delimiter, append(names, name)
				break
			}
		}
	}
	return names
}

func (f *file) row(line string) *Row { return &Row{Line: line, delimiter: f.delimiter, dates: f.dates} }

func (f *file) next(spare *[]byte) (block, error) {
	if first := f.first; first != nil {
		f.first = nil
		return *first, nil
	}
	return f.blocks.next(spare)
}

// records yields the same record each time, filled in anew.
func (f *file) records(k block) iter.Seq2[*features.Record, error] {
	return func(yield func(*features.Record, error) bool) {
		row, record, allText := f.row(""), new(features.Record), f.text.Check(k.text) == nil
		for k.text != "" {
			line, number := k.cut(f.newline[0])
			if line == "" || line == f.header {
				continue
			}
			row.reset(line)
			*record = features.Record{}
			err := f.Parse(row, record)
			if err == nil && !allText {
				// A caller's name is often in some other character set, and is not read.
				err = f.text.Check(record.Caller + record.Callee + record.Place)
			}
			switch {
			case err == nil:
				if err = record.Check(); err != nil {
					err = &RowError{Line: number, Err: err}
				}
			case errors.Is(err, ErrSkip):
				continue
			case errors.Is(err, errAmbiguousDate):
				err = fmt.Errorf("line %d: %w", number, err)
			default:
				err = &RowError{Line: number, Err: err}
			}
			if !yield(record, err) {
				return
			}
		}
	}
}
