package cdrfile

import (
	"cmp"
	"context"
	"errors"
	"io"
	"iter"
	"sync"

	"github.com/dialsieve/dialsieve/features"
	"github.com/dialsieve/dialsieve/internal/parallel"
	"github.com/dialsieve/dialsieve/internal/textfile"
)

const delimiters = textfile.Delimiters

// RowError is a fault in one row, with its Line and its cause, Err. Reading goes on after it. dataset.RowError is the same type.
type RowError = textfile.RowError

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
