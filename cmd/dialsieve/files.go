package main

import (
	"cmp"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/dialsieve/dialsieve/dataset"
)

// fileFlags is how every command names and reads a file of rows.
type fileFlags struct {
	// path is the file being read. paths are a labelled set's.
	path        string
	paths       []string
	corrections string
	dataset.Options
}

func (f *fileFlags) add(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.Format, "format", "", "jsonl, csv, tsv or lines (default: by the file's extension or first line)")
	flags.StringVar(&f.Encoding, "encoding", "", "the file's character set, such as windows-1252 (default UTF-8)")
	flags.StringVar(&f.TextColumn, "text-column", "", "the text column's name, or its number if there is no header")
}

func (f *fileFlags) addLabelled(cmd *cobra.Command) {
	f.add(cmd)
	cmd.Flags().StringArrayVar(&f.paths, "data", nil, "labelled `FILE`: JSON Lines, CSV or TSV, or - for standard input; repeat it for several")
	cmd.Flags().StringVar(&f.LabelColumn, "label-column", "", "the label column's name, or its number if there is no header")
	cmd.Flags().StringToStringVar(&f.Relabel, "relabel", nil, "rename labels, such as promo=fraud")
	cmd.Flags().StringVar(&f.corrections, "labels", "", "`FILE` of other labels for some rows, with the columns sha256 (of the text) and label")
	cobra.CheckErr(cmd.MarkFlagRequired("data"))
}

// read hands the open file to use, and puts its name on an error.
func (f *fileFlags) read(cmd *cobra.Command, use func(io.Reader) error) error {
	if f.path == "-" {
		return use(cmd.InOrStdin())
	}
	file, err := os.Open(f.path)
	if err != nil {
		return err
	}
	defer file.Close()
	if err := use(file); err != nil {
		return fmt.Errorf("%s: %w", f.path, err)
	}
	return nil
}

func (f *fileFlags) labelledRows(cmd *cobra.Command, paths []string) (all []dataset.Row, err error) {
	for _, f.path = range paths {
		err := f.read(cmd, func(r io.Reader) error {
			rows, err := dataset.ReadLabelled(r, f.path, f.Options)
			all = append(all, rows...)
			return cmp.Or(err, dataset.CheckLabels(rows))
		})
		if err != nil {
			return nil, err
		}
	}
	return all, nil
}

// correctedRows reads --data, and applies any --labels.
func (f *fileFlags) correctedRows(cmd *cobra.Command) ([]dataset.Row, error) {
	rows, err := f.labelledRows(cmd, f.paths)
	if f.path = f.corrections; err != nil || f.path == "" {
		return rows, err
	}
	return rows, f.read(cmd, func(r io.Reader) error {
		corrections, err := dataset.ReadCorrections(r, f.path)
		if err != nil {
			return err
		}
		return corrections.Apply(rows)
	})
}

func isTerminal(file *os.File) bool { return file != nil && term.IsTerminal(int(file.Fd())) }
