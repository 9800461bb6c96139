package cdrfile

import (
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/dialsieve/dialsieve/features"
	"github.com/dialsieve/dialsieve/features/tracker"
	"github.com/dialsieve/dialsieve/internal/fuzzing"
)

// FuzzRead takes columns as --columns does. The bits of how choose gzip, the order of dates, the encoding and the format.
func FuzzRead(f *testing.F) {
	for i, name := range slices.Sorted(maps.Keys(fixtures)) {
		var columns []string
		for _, field := range slices.Sorted(maps.Keys(fixtures[name])) {
			columns = append(columns, field+"="+fixtures[name][field])
		}
		f.Add(fixture(f, name), strings.Join(columns, ","), uint8(i%8))
	}
	f.Add("Calls, by day\n"+fixture(f, "asterisk17.csv"), "", uint8(32))
	f.Add(zipped(fixture(f, "paper.csv")), "", uint8(0))
	f.Add("+12025550100;sip:a@b;3/14/26 3:04 PM;14 Mar 2026 16:04+01\n2025550100;600;1773500640;\n", "caller=1,callee=2,start=3,end=4", uint8(2))

	f.Fuzz(func(t *testing.T, file, columns string, how uint8) {
		o := Options{
			Columns: map[string]string{}, Dates: []string{"", "mdy", "dmy", ""}[how>>1%4], Encoding: []string{"", "", "gbk", "utf-16le"}[how>>3%4],
			Format: []string{"", "asterisk", "freeswitch", "cisco", "twilio", "paper", "csv", ""}[how>>5],
		}
		for pair := range strings.SplitSeq(columns, ",") {
			if field, column, ok := strings.Cut(pair, "="); ok {
				o.Columns[field] = column
			}
		}
		size := len(file) + len(columns)
		if how%2 == 1 {
			file = zipped(file)
		} else if unzipped, err := gzip.NewReader(strings.NewReader(file)); err == nil {
			n, _ := io.Copy(io.Discard, unzipped)
			size += int(n)
		}
		fuzzing.Bounded(t, 16*blockBytes+4096*size, func() { readBothWays(t, file, o) })
	})
}

func readBothWays(t *testing.T, file string, o Options) {
	var records []features.Record
	var told strings.Builder
	var failure error
	for record, err := range Read(strings.NewReader(file), o) {
		switch {
		case err == nil:
			records = append(records, record)
		case errors.As(err, new(*RowError)):
			fmt.Fprintln(&told, err)
		default:
			failure = err
		}
	}
	calls, err := tracker.New(tracker.Options{})
	require.NoError(t, err)
	require.NoError(t, calls.Add(records...))
	got, err := summary(t, file, o)
	if failure != nil {
		require.Error(t, err, "Read says %v", failure)
	} else {
		require.NoError(t, err)
		require.Equal(t, told.String()+describe(t, calls), got, "Load agrees with Read")
	}
	calls.InferRegion()
	describe(t, calls)
}
