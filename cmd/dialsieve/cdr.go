package main

import (
	"bufio"
	"bytes"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"github.com/dialsieve/dialsieve/detector"
	"github.com/dialsieve/dialsieve/features/cdrfile"
	"github.com/dialsieve/dialsieve/internal/display"
	"github.com/dialsieve/dialsieve/internal/parallel"
	"github.com/dialsieve/dialsieve/registry"
)

type cdrFlags struct {
	records recordFlags
	choice  modelFlags
	top     uint
	asJSON  bool
}

func cdrCommand() *cobra.Command {
	var f cdrFlags
	cmd := &cobra.Command{
		Use:   "cdr FILE...",
		Short: "Rank the callers in files of call records",
		Example: `  dialsieve cdr Master.csv
  dialsieve cdr --tz America/New_York --json 2026-03-*.json.gz`,
		Args: cobra.MinimumNArgs(1),
		RunE: f.run,
	}
	f.records.add(cmd)
	f.choice.add(cmd)
	flags := cmd.Flags()
	flags.StringVar(&f.records.reading.Format, "format", "", strings.Join(cdrfile.Formats(), ", ")+" (default: by the first lines)")
	flags.StringVar(&f.records.reading.Encoding, "encoding", "", "the files' character set, such as windows-1252 (default UTF-8)")
	flags.UintVar(&f.top, "top", 0, "show only the first `N` (default: all that are flagged and at least 20, or all with --json)")
	flags.BoolVar(&f.asJSON, "json", false, "print one JSON object for each caller and window")
	return cmd
}

func (f *cdrFlags) run(cmd *cobra.Command, paths []string) error {
	defer f.choice.engine.close()
	d, err := f.choice.detector(cmd, registry.Key{Modality: registry.CDR})
	if err != nil {
		return err
	}
	out, malformed := bufio.NewWriter(cmd.OutOrStdout()), printMalformed(cmd)
	if f.asJSON {
		malformed = func(path string, err *cdrfile.RowError) {
			_ = display.JSON(out).Encode(failure{path, err.Line, err.Err.Error()}) // Flush has any error.
		}
	}
	if paths, err = withFoldersListed(paths); err != nil {
		return err
	}
	t, err := f.records.load(cmd, paths, malformed)
	if err != nil {
		return cmp.Or(out.Flush(), err)
	}
	profiles, err := t.Profiles(cmd.Context())
	if err != nil {
		return err
	}
	ranked, err := d.RankCallers(cmd.Context(), profiles)
	if err != nil {
		return err
	}
	if f.asJSON {
		err = writeCallerLines(out, ranked[:min(uint(len(ranked)), cmp.Or(f.top, uint(len(ranked))))])
	} else {
		err = writeCallerTable(out, ranked, f.top)
	}
	return cmp.Or(err, out.Flush(), rowsFailed(f.records.failed))
}

// writeCallerLines encodes on all cores, since that takes as long as reading the records.
func writeCallerLines(out io.Writer, ranked []detector.Ranked) error {
	const part = 1024
	parts, failures := make([]bytes.Buffer, 4*parallel.Workers()), make([]error, 4*parallel.Workers())
	for round := range slices.Chunk(ranked, part*len(parts)) {
		parallel.For(len(parts), func(n int) {
			encoder := display.JSON(&parts[n])
			for i := n * part; i < min(len(round), (n+1)*part) && failures[n] == nil; i++ {
				failures[n] = encoder.Encode(&round[i])
			}
		})
		for n := range parts {
			if _, err := parts[n].WriteTo(out); cmp.Or(failures[n], err) != nil {
				return cmp.Or(failures[n], err)
			}
		}
	}
	return nil
}

func writeCallerTable(out io.Writer, ranked []detector.Ranked, top uint) error {
	counts := map[detector.Label]uint{}
	for i := range ranked {
		counts[ranked[i].Label]++
	}
	// Writing to the table fails only at Flush.
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintln(table, "CALLER\tFROM\tLABEL\tSCORE\tCALLS\tPEERS\tOUTGOING\tANSWERED\tMEAN TALK\tMEDIAN TALK")
	for _, r := range ranked[:min(uint(len(ranked)), cmp.Or(top, max(20, counts[detector.Fraud])))] {
		_, _ = fmt.Fprintf(table, "%s\t%s\t%s\t%.3f\t%d\t%d\t%d\t%d\t%.0f s\t%.0f s\n", display.Line(r.Caller), strings.TrimSuffix(r.From.Format(time.DateOnly+" 15:04"), " 00:00"),
			r.Label, r.Score, r.Calls, r.Peers, r.Outgoing, r.Answered, r.MeanSeconds, r.MedianSeconds)
	}
	_, _ = fmt.Fprintf(table, "\n%d profiles: %d flagged, %d normal, and %d with too few calls to judge.\n",
		len(ranked), counts[detector.Fraud], counts[detector.Normal], counts[detector.Unknown])
	if len(ranked) > 0 && !ranked[0].TwoWay {
		_, _ = fmt.Fprintln(table, "Only outgoing calls were counted. If the records have all calls to these callers too, give --directions both.")
	}
	return table.Flush()
}
