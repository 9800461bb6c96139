package cdrfile_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/dialsieve/dialsieve/dataset"
	"github.com/dialsieve/dialsieve/features"
	"github.com/dialsieve/dialsieve/features/cdrfile"
)

func init() {
	cdrfile.Register("ThirdTable", func(first *cdrfile.Row, _ cdrfile.Options) *cdrfile.Layout {
		if first.Text(0) != "T3" || !first.Holds([]int{1}, []int{4}) {
			return nil
		}
		return &cdrfile.Layout{Parse: func(row *cdrfile.Row, r *features.Record) error {
			r.Caller, r.Callee, r.Talk = row.Number(2), row.Number(3), row.Duration(row.Text(4))
			r.Start, r.AsWritten = row.Time(row.Text(1))
			return row.Err()
		}}
	})
	cdrfile.Register("third-log", func(first *cdrfile.Row, _ cdrfile.Options) *cdrfile.Layout {
		if !strings.HasPrefix(first.Line, "third call ") {
			return nil
		}
		return &cdrfile.Layout{Parse: func(row *cdrfile.Row, r *features.Record) error {
			var start string
			if _, err := fmt.Sscanf(row.Line, "third call %s from %s to %s", &start, &r.Caller, &r.Callee); err != nil {
				return errors.New("not a call")
			}
			r.Start, r.AsWritten = row.Time(start)
			return row.Err()
		}}
	})
}

func TestAFormatFromAnotherPackage(t *testing.T) {
	for _, c := range []struct {
		want, file string
		cdrfile.Options
	}{
		{"^100 200 March 30s\n$", "Calls\nT3;2026-03-02 09:00;100;200;30", cdrfile.Options{}},
		{"^100 200 February 30s\n$", "T3,01/02/2026 09:00,100,200,30", cdrfile.Options{Format: "ThirdTable", Dates: "dmy"}},
		{"^line 1: .*--dates", "T3,01/02/2026 09:00,100,200,30", cdrfile.Options{}},
		{"^row 1: a spreadsheet has rounded", "T3,2026-03-02 09:00,2.02555E+09,200,30", cdrfile.Options{}},
		{"^row 1: not a call\n100 200 March 0s\n$", "from 100 to 300\nthird call 1772442000 from 100 to 200", cdrfile.Options{}},
	} {
		var got strings.Builder
		for r, err := range cdrfile.Read(strings.NewReader(c.file), c.Options) {
			if inRow, ok := errors.AsType[*dataset.RowError](err); ok {
				fmt.Fprintf(&got, "row %d: %v\n", inRow.Line, inRow.Err)
			} else if err != nil {
				fmt.Fprintln(&got, err)
			} else {
				fmt.Fprintln(&got, r.Caller, r.Callee, r.Start.Month(), r.Talk)
			}
		}
		assert.Regexp(t, c.want, got.String())
	}
}
