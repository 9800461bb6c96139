package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/dialsieve/dialsieve/detector"
	"github.com/dialsieve/dialsieve/evaluate"
	"github.com/dialsieve/dialsieve/evaluate/report"
	"github.com/dialsieve/dialsieve/internal/atomicfile"
	"github.com/dialsieve/dialsieve/models"
)

// reportFlags is eval's HTML page.
type reportFlags struct {
	path    string
	options report.Options
}

func (f *reportFlags) add(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.path, "report", "", "also write an HTML page to `FILE`, which quotes the rows that were judged worst")
	flags.Float64Var(&f.options.FraudShare, "fraud-share", report.DefaultFraudShare, "the `SHARE` of your traffic that is fraud, for the report's table of thresholds")
}

// prepare finds what would stop the page, before the long work.
func (f *reportFlags) prepare(cmd *cobra.Command, data *labelledFlags) error {
	switch share := f.options.FraudShare; {
	case !cmd.Flags().Changed("report") && cmd.Flags().Changed("fraud-share"):
		return errors.New("--fraud-share needs --report")
	case !cmd.Flags().Changed("report"):
		return nil
	case f.path == "" || f.path == "-":
		return errors.New("--report needs the name of a file")
	case !(share > 0 && share < 1):
		return fmt.Errorf("--fraud-share is %v: it must be above 0 and below 1, such as 0.001", share)
	}
	var names []string
	for _, path := range data.paths {
		if path == "-" {
			path = "standard input"
		}
		names = append(names, filepath.Base(path))
	}
	f.options.Data = strings.Join(names, ", ")
	if err := f.checkReplaceable(); err != nil {
		return err
	}
	trial, err := os.CreateTemp(filepath.Dir(f.path), ".report")
	if err != nil {
		return fmt.Errorf("--report: cannot write in the folder %s: %w", filepath.Dir(f.path), errors.Unwrap(err))
	}
	return errors.Join(trial.Close(), os.Remove(trial.Name()))
}

// checkReplaceable keeps a slip from costing a file of rows or a model.
func (f *reportFlags) checkReplaceable() error {
	switch old, err := os.Stat(f.path); {
	case errors.Is(err, os.ErrNotExist):
		return nil
	case err != nil:
		return fmt.Errorf("--report: %w", err)
	case !old.Mode().IsRegular():
		return fmt.Errorf("--report: %s is not a plain file", f.path)
	}
	file, err := os.Open(f.path)
	if err != nil {
		return err
	}
	defer file.Close()
	const doctype = "<!doctype html>"
	start, err := io.ReadAll(io.LimitReader(file, int64(len(doctype))))
	if err == nil && len(start) > 0 && !strings.EqualFold(string(start), doctype) {
		return fmt.Errorf("--report would overwrite %s, which is not an HTML page", f.path)
	}
	return err
}

// keepFold holds on to a fold's model, to explain its errors, if there is to be a page.
func (f *reportFlags) keepFold(model *models.Model) {
	if f.path == "" {
		return
	}
	judge := report.Judge{Manifest: model.Manifest()}
	if judge.Manifest.JudgesFraud() {
		judge.Detector = detector.New(detector.WithModels(model))
	}
	f.options.Key, f.options.Judges = model.Info().Key, append(f.options.Judges, judge)
}

func (f *reportFlags) write(cmd *cobra.Command, summary evaluate.Report, outcomes []evaluate.Outcome) error {
	if f.path == "" {
		return nil
	}
	return atomicfile.StreamPrivate(f.path, func(w io.Writer) error { return report.Write(cmd.Context(), w, summary, outcomes, f.options) })
}
