package main

import (
	"bufio"
	"errors"
	"io"
	"iter"

	"github.com/dialsieve/dialsieve/dataset"
)

// batchesOf yields a file's rows as they arrive. It reads one batch ahead, so memory stays bounded.
func batchesOf(r io.Reader, path string, o dataset.Options) iter.Seq2[[]item, error] {
	const readAtOnce = 128 << 10
	return func(yield func([]item, error) bool) {
		batches, unwanted := make(chan []item), make(chan struct{})
		defer close(unwanted)
		var failure error
		go func() {
			defer close(batches)
			var batch []item
			send := func() error {
				select {
				case batches <- batch:
					batch = make([]item, 0, len(batch))
					return nil
				case <-unwanted:
					return io.ErrClosedPipe
				}
			}
			for row, err := range dataset.Read(bufio.NewReaderSize(announcingReader{r, send}, readAtOnce), path, o) {
				var inRow *dataset.RowError
				switch {
				case err == nil:
					batch = append(batch, item{Row: row})
				case errors.As(err, &inRow):
					batch = append(batch, item{Row: dataset.Row{Line: inRow.Line}, err: inRow.Err})
				default:
					failure = err
				}
			}
			_ = send() // If it is unwanted, there is nobody to tell.
		}()
		for batch := range batches {
			if !yield(batch, nil) {
				return
			}
		}
		yield(nil, failure)
	}
}

// announcingReader calls before each time that it may have to wait for input.
type announcingReader struct {
	io.Reader
	before func() error
}

func (r announcingReader) Read(p []byte) (int, error) {
	if err := r.before(); err != nil {
		return 0, err
	}
	return r.Reader.Read(p)
}
