package main

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"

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

// verdictWriter judges rows and prints one line for each. A row with no Line came from the command line.
type verdictWriter struct {
	out    *bufio.Writer
	json   *json.Encoder // nil when the output is for people
	detect func(text string) (verdict, error)
	colour bool
	failed int
	err    error // the first in writing
}

func newVerdictWriter(cmd *cobra.Command, asJSON bool, detect func(string) (verdict, error)) *verdictWriter {
	stdout, _ := cmd.OutOrStdout().(*os.File)
	w := &verdictWriter{out: bufio.NewWriter(cmd.OutOrStdout()), detect: detect, colour: isTerminal(stdout) && os.Getenv("NO_COLOR") == ""}
	if asJSON {
		w.json = json.NewEncoder(w.out)
	}
	return w
}

// flushingReader sends out the verdicts so far before it waits for more input.
type flushingReader struct {
	io.Reader
	out *bufio.Writer
}

func (r flushingReader) Read(p []byte) (int, error) {
	if err := r.out.Flush(); err != nil {
		return 0, err
	}
	return r.Reader.Read(p)
}

func (w *verdictWriter) judgeFile(r io.Reader, path string, o dataset.Options) error {
	for row, err := range dataset.Read(flushingReader{r, w.out}, path, o) {
		var inRow *dataset.RowError
		switch {
		case errors.As(err, &inRow):
			w.fail(inRow.Line, inRow.Err)
		case err != nil:
			return cmp.Or(w.out.Flush(), err)
		default:
			w.judge(row)
		}
	}
	return w.finish()
}

func (w *verdictWriter) judge(row dataset.Row) {
	r, err := w.detect(row.Text)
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
