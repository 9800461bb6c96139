package main

import (
	"cmp"
	"errors"
	"io"

	"github.com/spf13/cobra"

	"github.com/dialsieve/dialsieve/dataset"
	"github.com/dialsieve/dialsieve/features"
	"github.com/dialsieve/dialsieve/internal/textfile"
	"github.com/dialsieve/dialsieve/registry"
	"github.com/dialsieve/dialsieve/train"
)

// labelledFlags is how train and eval name and read their rows.
type labelledFlags struct {
	fileFlags
	records     recordFlags
	paths       []string
	corrections string
	fraud       []string
}

func (f *labelledFlags) add(cmd *cobra.Command) {
	f.fileFlags.add(cmd)
	f.records.add(cmd)
	flags := cmd.Flags()
	flags.StringArrayVar(&f.paths, "data", nil, "labelled `FILE` (JSON Lines, CSV or TSV) or call records, a folder of such, or - for standard input; repeat it for several")
	flags.StringVar(&f.LabelColumn, "label-column", "", "the label column's name, or its number if there is no header")
	flags.StringToStringVar(&f.Relabel, "relabel", nil, "rename labels, such as promo=fraud")
	flags.StringVar(&f.corrections, "labels", "", "`FILE` of other labels for some rows, with the columns sha256 (of the text) and label")
	flags.Func("fraud", "`FILE` of the fraudulent numbers in the call records, one a line", wordList(&f.fraud, textfile.CheckPhoneNumber))
	cobra.CheckErr(cmd.MarkFlagRequired("data"))
}

// data reads --data, and applies any --labels.
func (f *labelledFlags) data(cmd *cobra.Command, s train.Settings) ([]dataset.Row, error) {
	rows, err := f.rows(cmd, f.paths, s)
	if err != nil || f.corrections == "" {
		return rows, err
	}
	return rows, readFile(cmd, f.corrections, func(r io.Reader) error {
		corrections, err := dataset.ReadCorrections(r, f.corrections)
		if err != nil {
			return err
		}
		return corrections.Apply(rows)
	})
}

// rows reads texts or, for a CDR model, call records with --fraud and tables of profiles without.
func (f *labelledFlags) rows(cmd *cobra.Command, paths []string, s train.Settings) (all []dataset.Row, err error) {
	if paths, err = withFoldersListed(paths); err != nil {
		return nil, err
	}
	isCDR, listed := s.Key.Modality == registry.CDR, cmd.Flags().Changed("fraud")
	switch {
	case listed && !isCDR:
		return nil, errors.New("--fraud needs --modality cdr")
	case listed && len(paths) > 0:
		return f.callers(cmd, paths)
	case isCDR && !listed && cmp.Or(s.Inputs, s.Architecture.Recipe().Inputs) == features.Paper:
		return nil, errors.New("the paper's inputs come from call records: list their fraudulent numbers with --fraud")
	}
	for _, path := range paths {
		err := readFile(cmd, path, func(r io.Reader) (err error) {
			var rows []dataset.Row
			if !isCDR {
				rows, err = dataset.ReadLabelled(r, path, f.Options)
			} else if rows, err = dataset.ReadProfiles(r, path, f.Options, f.records.reading.Columns, s.Extra); err != nil && !errors.As(err, new(*dataset.RowError)) {
				return errors.Join(err, errors.New("if these are call records, and not a table of profiles, list their fraudulent numbers with --fraud"))
			}
			all = append(all, rows...)
			return cmp.Or(err, dataset.CheckLabels(rows))
		})
		if err != nil {
			return nil, err
		}
	}
	return all, nil
}

func (f *labelledFlags) callers(cmd *cobra.Command, paths []string) ([]dataset.Row, error) {
	f.records.reading.Format, f.records.reading.Encoding = f.Format, f.Encoding
	t, err := f.records.load(cmd, paths, printMalformed(cmd))
	if err != nil {
		return nil, err
	}
	profiles, err := t.Profiles(cmd.Context())
	if err != nil {
		return nil, err
	}
	return dataset.LabelProfiles(profiles, f.fraud, t.Spell)
}
