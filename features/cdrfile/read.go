package cdrfile

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/dialsieve/dialsieve/features"
	"github.com/dialsieve/dialsieve/internal/parallel"
)

const delimiters = ",;\t|"

// RowError is a fault in one row. Reading goes on after it.
type RowError struct {
	Line int
	Err  error
}

func (e *RowError) Error() string { return fmt.Sprintf("line %d: %v", e.Line, e.Err) }

func (e *RowError) Unwrap() error { return e.Err }

// Read streams a file's records. It may be gzipped. Any error other than a [RowError] ends the sequence.
func Read(r io.Reader, o Options) iter.Seq2[features.Record, error] {
	return func(yield func(features.Record, error) bool) {
		f, err := open(r, o)
		for err == nil {
			var k block
			if k, err = f.next(nil); err == nil {
				for record, err := range f.records(k) {
					if !yield(*record, err) || errors.Is(err, errAmbiguousDate) {
						return
					}
				}
			}
		}
		if !errors.Is(err, io.EOF) {
			yield(features.Record{}, err)
		}
	}
}

// Load reads a file on all cores, and gives its records to add, such as a tracker's Add, in batches and in
// no fixed order. add must be safe for concurrent use, and must copy any text
// that it keeps, since the memory is used again. malformed is told of each row that fails, in order.
func Load(ctx context.Context, r io.Reader, o Options, add func(...features.Record) error, malformed func(*RowError)) error {
	f, err := open(r, o)
	if errors.Is(err, io.EOF) {
		return nil
	} else if err != nil {
		return err
	}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	var reading sync.Mutex
	reported := make(chan struct{}) // It is closed once the faults of all the blocks taken so far are told.
	close(reported)
	parallel.For(parallel.Workers(), func(int) {
		var spare []byte
		for ctx.Err() == nil {
			reading.Lock()
			k, err := f.next(&spare)
			before, done := reported, make(chan struct{})
			reported = done
			reading.Unlock()

			faults, failure := f.load(k, add)
			<-before
			for i := 0; i < len(faults) && ctx.Err() == nil; i++ {
				malformed(faults[i])
			}
			if err = cmp.Or(failure, err); err != nil {
				stop(err)
			}
			close(done)
		}
	})
	if err := context.Cause(ctx); !errors.Is(err, io.EOF) {
		return err
	}
	return nil
}

var recordPool = sync.Pool{New: func() any { return new([]features.Record) }}

func (f *file) load(k block, add func(...features.Record) error) (faults []*RowError, err error) {
	const batchSize = 8192
	batch := recordPool.Get().(*[]features.Record)
	defer recordPool.Put(batch)
	*batch = (*batch)[:0]
	for record, err := range f.records(k) {
		if err != nil {
			var inRow *RowError
			if !errors.As(err, &inRow) {
				return faults, err
			}
			faults = append(faults, inRow)
		} else if *batch = append(*batch, *record); len(*batch) == batchSize {
			if err := add(*batch...); err != nil {
				return faults, err
			}
			*batch = (*batch)[:0]
		}
	}
	return faults, add(*batch...)
}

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
			cause = cmp.Or(f.text.Check(line), unrecognised(o))
		}
		switch names := f.recognise(line, candidates, o); {
		case len(names) > 1:
			return nil, fmt.Errorf("it could be %s: choose with --format", strings.Join(names, " or "))
		case len(names) == 1 && f.Header:
			f.first, f.header = &rest, line
			return f, nil
		case len(names) == 1:
			f.first = &whole
			return f, nil
		}
	}
	return nil, cause
}

func unrecognised(o Options) error {
	switch {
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
		row, record, allText := &Row{delimiter: f.delimiter, dates: f.dates}, new(features.Record), f.text.Check(k.text) == nil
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
					err = &RowError{number, err}
				}
			case errors.Is(err, ErrSkip):
				continue
			case errors.Is(err, errAmbiguousDate):
				err = fmt.Errorf("line %d: %w", number, err)
			default:
				err = &RowError{number, err}
			}
			if !yield(record, err) {
				return
			}
		}
	}
}
