package main

import (
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"
	_ "time/tzdata" // --tz works where the system has no zones.

	"github.com/spf13/cobra"

	"github.com/dialsieve/dialsieve/features/cdrfile"
	"github.com/dialsieve/dialsieve/features/tracker"
	"github.com/dialsieve/dialsieve/internal/display"
)

// recordFlags is how every command reads call records into a tracker.
type recordFlags struct {
	reading  cdrfile.Options
	tracking tracker.Options
	failed   int
}

func (f *recordFlags) add(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringToStringVar(&f.reading.Columns, "columns", nil, "the call records' columns, such as caller=src,callee=dst,start=time,duration=billsec")
	flags.StringVar(&f.reading.Dates, "dates", "", "dmy or mdy, for dates such as 01/02/2026")
	addTrackingFlags(cmd, &f.tracking)
	flags.Func("window", "the `LENGTH` of time that a profile covers, such as 6h or 7d (default 1d)", func(text string) (err error) {
		if days, err := strconv.ParseUint(strings.TrimSuffix(text, "d"), 10, 16); err == nil && strings.HasSuffix(text, "d") {
			text = fmt.Sprint(24*days, "h")
		}
		f.tracking.Window, err = time.ParseDuration(text)
		return err
	})
}

// addTrackingFlags adds those that a worker has too.
func addTrackingFlags(cmd *cobra.Command, o *tracker.Options) {
	flags := cmd.Flags()
	flags.StringVar(&o.Region, "region", "", "where numbers without a country code are dialled from, such as US (default: told from the records)")
	flags.StringVar((*string)(&o.Directions), "directions", "", "both, or outgoing if calls to the callers are missing (default: told from the records)")
	flags.Func("tz", "the `ZONE` where days end, such as Asia/Shanghai, for times that have a zone (default UTC)", func(name string) (err error) {
		o.Zone, err = time.LoadLocation(name)
		return err
	})
	flags.Func("memory", "the most `MiB` that records may take (default 4096)", func(text string) error {
		size, err := strconv.ParseUint(text, 10, 32)
		o.MaxBytes = int64(size) << 20
		return err
	})
}

// load reads the files, and tells malformed of each row that fails.
func (f *recordFlags) load(cmd *cobra.Command, paths []string, malformed func(path string, err *cdrfile.RowError)) (*tracker.Tracker, error) {
	t, err := tracker.New(f.tracking)
	if err != nil {
		return nil, err
	}
	bars := newBars(cmd, true)
	for _, path := range paths {
		err := readFile(cmd, path, func(r io.Reader) error {
			return cdrfile.Load(cmd.Context(), bars.reading(display.Line(path), r), f.reading, t.Add, func(err *cdrfile.RowError) {
				f.failed++
				malformed(path, err)
			})
		})
		if errors.Is(err, tracker.ErrFull) {
			err = fmt.Errorf("%w: raise --memory, or give fewer days at once", err)
		}
		if err != nil {
			return nil, err
		}
	}
	t.InferRegion()
	return t, nil
}

func printMalformed(cmd *cobra.Command) func(string, *cdrfile.RowError) {
	return func(path string, err *cdrfile.RowError) {
		cmd.PrintErrln(display.Line(fmt.Sprintf("dialsieve: %s: %v", path, err)))
	}
}
