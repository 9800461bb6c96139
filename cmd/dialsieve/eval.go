package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/dialsieve/dialsieve/dataset"
	"github.com/dialsieve/dialsieve/evaluate"
	"github.com/dialsieve/dialsieve/internal/display"
	"github.com/dialsieve/dialsieve/registry"
	"github.com/dialsieve/dialsieve/train"
)

type evalFlags struct {
	data     fileFlags
	choice   modelFlags
	settings train.Settings
	language string
	folds    int
	asJSON   bool
}

func evalCommand() *cobra.Command {
	var f evalFlags
	cmd := &cobra.Command{
		Use:   "eval --data FILE (--model NAME|DIR | --arch NAME --folds K)",
		Short: "Measure a model, or cross-validate an architecture, on labelled rows",
		Example: `  dialsieve eval --data labelled.csv --model en-sms
  dialsieve eval --data labelled.csv --arch cnn-bigru --folds 5`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			rows, err := f.data.labelledRows(cmd)
			if err != nil {
				return err
			}
			judge := f.crossValidate
			if cmd.Flags().Changed("model") {
				judge = f.runModel
			}
			outcomes, err := judge(cmd, rows)
			if err != nil {
				return err
			}
			return f.print(cmd, outcomes)
		},
	}
	f.data.addLabelled(cmd)
	f.choice.add(cmd)
	flags := cmd.Flags()
	flags.StringVar(&f.language, "lang", "", "the rows' language `TAG` (default: by script, or en with --folds)")
	flags.IntVar(&f.folds, "folds", 0, "train and test `K` times, each on another part of the rows")
	flags.BoolVar(&f.asJSON, "json", false, "print the figures as one JSON object")
	settings := settingsFlags(&f.settings)
	flags.AddFlagSet(settings)
	settings.VisitAll(func(flag *pflag.Flag) { cmd.MarkFlagsMutuallyExclusive("model", flag.Name) })
	cmd.MarkFlagsMutuallyExclusive("model", "folds")
	cmd.MarkFlagsMutuallyExclusive("engine", "folds")
	cmd.MarkFlagsOneRequired("model", "folds")
	return cmd
}

func (f *evalFlags) runModel(cmd *cobra.Command, rows []dataset.Row) ([]evaluate.Outcome, error) {
	defer f.choice.engine.close()
	d, modality, err := f.choice.detector(cmd, "", f.language)
	if err != nil {
		return nil, err
	}
	return evaluate.Run(cmd.Context(), d, registry.Key{Language: f.language, Modality: modality}, rows)
}

func (f *evalFlags) crossValidate(cmd *cobra.Command, rows []dataset.Row) ([]evaluate.Outcome, error) {
	f.settings.Key.Language = cmp.Or(f.language, "en")
	return evaluate.CrossValidate(cmd.Context(), rows, f.folds, f.settings.Seed, func(ctx context.Context, fold int, rest []dataset.Row) (registry.Model, error) {
		progress := showProgress(cmd, fmt.Sprintf("fold %d of %d: ", fold+1, f.folds))
		result, err := train.Train(ctx, rest, train.Options{Settings: f.settings, Progress: progress})
		if err != nil {
			return nil, err
		}
		return result.Model, nil
	})
}

func (f *evalFlags) print(cmd *cobra.Command, outcomes []evaluate.Outcome) (err error) {
	failed := 0
	for _, o := range outcomes {
		if o.Err != nil {
			failed++
			cmd.PrintErrf("dialsieve: line %d: %s\n", o.Row.Line, display.Line(o.Err.Error()))
		}
	}
	if report := evaluate.Summarize(outcomes); f.asJSON {
		err = json.NewEncoder(cmd.OutOrStdout()).Encode(report)
	} else {
		_, err = fmt.Fprint(cmd.OutOrStdout(), report)
	}
	return cmp.Or(err, rowsFailed(failed))
}
