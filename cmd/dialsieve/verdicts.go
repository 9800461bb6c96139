package main

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"sync"

	"github.com/spf13/cobra"

	"github.com/dialsieve/dialsieve/dataset"
	"github.com/dialsieve/dialsieve/detector"
	"github.com/dialsieve/dialsieve/internal/display"
)

// verdict is one line of output. Only a live call's has Peak and Alert, and only --explain gives Words.
type verdict struct {
	Line int `json:"line,omitempty"`
	detector.Explanation
	Peak  *detector.Result `json:"peak,omitempty"`
	Alert *bool            `json:"alert,omitempty"`
}

// failure is the line of output for a row that failed.
type failure struct {
	File  string `json:"file,omitempty"`
	Line  int    `json:"line,omitempty"`
	Error string `json:"error"`
}

// item is a row on its way to a line of output. One with no Line came from the command line.
type item struct {
	dataset.Row
	verdict verdict
	err     error
}

// verdictWriter judges rows and prints one line for each.
type verdictWriter struct {
	out  *bufio.Writer
	json *json.Encoder // nil when the output is for people
	// judge gives each item that has no error a verdict, or an error.
	judge  func(items []item)
	colour bool
	failed int
	err    error // the first in writing
}

func newVerdictWriter(cmd *cobra.Command, asJSON bool, judge func([]item)) *verdictWriter {
	stdout, _ := cmd.OutOrStdout().(*os.File)
	w := &verdictWriter{out: bufio.NewWriterSize(cmd.OutOrStdout(), 1<<16), judge: judge, colour: isTerminal(stdout) && os.Getenv("NO_COLOR") == ""}
	if asJSON {
		w.json = display.JSON(w.out)
	}
	return w
}

// judgeFile reads one batch and writes another while it judges the one between them.
func (w *verdictWriter) judgeFile(r io.Reader, path string, o dataset.Options) error {
	var writing sync.WaitGroup
	for items, err := range batchesOf(r, path, o) {
		w.judge(items)
		if writing.Wait(); cmp.Or(w.err, err) != nil {
			return cmp.Or(w.err, err)
		}
		writing.Go(func() { w.write(items) })
	}
	writing.Wait()
	return w.finish()
}

// write sends its lines out at once, since more rows may be long in coming.
func (w *verdictWriter) write(items []item) {
	for i := range items {
		w.writeOne(items[i].Row, &items[i].verdict, items[i].err)
	}
	w.keep(w.out.Flush())
}

func (w *verdictWriter) writeOne(row dataset.Row, r *verdict, err error) {
	switch {
	case err != nil:
		w.fail(row.Line, err)
	case w.json != nil:
		r.Line = row.Line
		w.keep(w.json.Encode(r))
	case row.Line > 0:
		w.print(fmt.Sprintf("%5d  %-7s  %-6s  %.3f  %s", row.Line, r.Label, r.Action, r.Score, display.Line(fmt.Sprintf("%.70s", row.Text))))
		if r.Alert != nil && *r.Alert {
			w.print(fmt.Sprintf("%5d  ALERT: this call looks like fraud", row.Line))
		}
	case r.Label == detector.Unknown:
		w.print(fmt.Sprintf("%s: %s (%s)", r.Label, r.Action, r.Reasons[0]))
	default:
		w.print(fmt.Sprintf("%s: %s (score %.3f, model %s)", r.Label, r.Action, r.Score, r.Model))
	}
	if w.json == nil && len(r.Words) > 0 {
		w.print(highlight(row.Text, r.Words, w.colour))
	}
}

func (w *verdictWriter) fail(line int, err error) {
	w.failed++
	switch {
	case w.json != nil:
		w.keep(w.json.Encode(failure{Line: line, Error: err.Error()}))
	case line > 0:
		w.print(fmt.Sprintf("%5d  error: %s", line, display.Line(err.Error())))
	default:
		w.print("error: " + display.Line(err.Error()))
	}
}

func (w *verdictWriter) print(line string) {
	_, err := w.out.WriteString(line + "\n")
	w.keep(err)
}

func (w *verdictWriter) keep(err error) { w.err = cmp.Or(w.err, err) }

func (w *verdictWriter) finish() error { return cmp.Or(w.err, w.out.Flush(), rowsFailed(w.failed)) }
