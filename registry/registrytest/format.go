package registrytest

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/dialsieve/dialsieve/features"
	"github.com/dialsieve/dialsieve/features/cdrfile"
)

// Format checks the CDR format that is registered under a name. sample is a small file in it, and want its records.
func Format(t testing.TB, name, sample string, want ...features.Record) {
	t.Helper()
	report(t, name, func() error {
		if len(want) == 0 {
			return errors.New("give the sample's records")
		}
		plain := strings.ReplaceAll(sample, "\r\n", "\n")
		for _, form := range []struct{ how, format, file string }{
			{"named", name, sample},
			{"not named, where only it may claim the file", "", sample},
			{"saved on Windows, with empty rows", name, "\ufeff" + strings.ReplaceAll(plain, "\n", "\r\n\r\n")},
		} {
			if err := together(func() error { return checkRecords(form.file, form.format, want) }); err != nil {
				return fmt.Errorf("%s: %w", form.how, err)
			}
		}
		for _, line := range []string{"hello", "1,2,3", "when,who,whom,length\n2026-03-02 14:05:00,1,2,3"} {
			if records, _ := readAll(line, name); len(records) > 0 {
				return fmt.Errorf("it finds a record in %q, which is not its own", line)
			}
		}
		// A file may be cut short anywhere, or have lost a stretch.
		for at := range min(len(plain), 4096) {
			for _, damaged := range []string{plain[:at], plain[:at] + plain[min(at+9, len(plain)):]} {
				if err := guarded(func() error { _, _ = readAll(damaged, name); return nil }); err != nil {
					return fmt.Errorf("on %q: %w", damaged, err)
				}
			}
		}
		return nil
	})
}

func readAll(file, format string) (records []features.Record, failure error) {
	for r, err := range cdrfile.Read(strings.NewReader(file), cdrfile.Options{Format: format}) {
		if failure = errors.Join(failure, err); err == nil {
			records = append(records, r)
		}
	}
	return records, failure
}

func checkRecords(file, format string, want []features.Record) error {
	got, err := readAll(file, format)
	if err == nil && !slices.EqualFunc(got, want, func(a, b features.Record) bool {
		a.Start, b.Start = a.Start.UTC(), b.Start.UTC()
		return a == b
	}) {
		err = fmt.Errorf("it reads\n%+v\nand should read\n%+v", got, want)
	}
	return err
}
