package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/dialsieve/dialsieve/dataset"
	"github.com/dialsieve/dialsieve/evaluate"
	"github.com/dialsieve/dialsieve/evaluate/report"
	"github.com/dialsieve/dialsieve/internal/display"
	"github.com/dialsieve/dialsieve/registry"
	"github.com/dialsieve/dialsieve/train"
)

type evalFlags struct {
	data                labelledFlags
	choice              modelFlags
	page                reportFlags
	settings            train.Settings
	language            string
	folds               int
	asJSON, live, evade bool
	// These are the results of --live and --evade.
	calls  *evaluate.CallReport
	evaded map[string]evaluate.Share
}

func evalCommand() *cobra.Command {
	var f evalFlags
	cmd := &cobra.Command{
		Use:   "eval --data FILE (--model NAME|DIR | --arch NAME --folds K) [--report FILE.html]",
		Short: "Measure a model, or cross-validate an architecture, on labelled rows",
		Example: `  dialsieve eval --data labelled.csv --model en-sms --report en-sms.html
  dialsieve eval --data labelled.csv --arch cnn-bigru --folds 5`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := f.page.prepare(cmd, &f.data); err != nil {
				return err
			}
			defer f.choice.engine.close() // The page's explanations need it too.
			judge := f.crossValidate
			if cmd.Flags().Changed("model") {
				judge = f.runModel
			}
			outcomes, err := judge(cmd)
			if err != nil {
				return err
			}
			return f.print(cmd, outcomes)
		},
	}
	f.data.add(cmd)
	f.choice.add(cmd)
	f.page.add(cmd)
	flags := cmd.Flags()
	flags.StringVar(&f.language, "lang", "", "the rows' language `TAG` (default: by script, or en with --folds)")
	flags.IntVar(&f.folds, "folds", 0, "train and test `K` times, each on another part of the rows")
	flags.BoolVar(&f.asJSON, "json", false, "print the figures as one JSON object")
	flags.BoolVar(&f.live, "live", false, "also try the calls joined in fours, and fed live")
	flags.BoolVar(&f.evade, "evade", false, "also try the fraud under each of ten disguises")
	settings := settingsFlags(&f.settings)
	flags.AddFlagSet(settings)
	settings.VisitAll(func(flag *pflag.Flag) { cmd.MarkFlagsMutuallyExclusive("model", flag.Name) })
	cmd.MarkFlagsMutuallyExclusive("model", "folds")
	cmd.MarkFlagsMutuallyExclusive("engine", "folds")
	cmd.MarkFlagsMutuallyExclusive("live", "folds")
	cmd.MarkFlagsMutuallyExclusive("evade", "folds")
	cmd.MarkFlagsOneRequired("model", "folds")
	return cmd
}

func (f *evalFlags) runModel(cmd *cobra.Command) ([]evaluate.Outcome, error) {
	model, err := openModel(f.choice.model)
	if err != nil {
		return nil, err
	}
	s := train.Settings{Key: model.Info().Key}
	if in := model.Manifest().Inputs; in != nil {
		s.Inputs, s.Extra = in.Set, in.Extra
	}
	if f.live && (s.Key.Modality != registry.Call || !model.Manifest().JudgesFraud()) {
		return nil, errors.New("--live needs a model that judges fraud in calls")
	}
	if f.evade && (s.Key.Modality == registry.CDR || !model.Manifest().JudgesFraud()) {
		return nil, errors.New("--evade needs a model that judges fraud in text")
	}
	rows, err := f.data.data(cmd, s)
	if err != nil {
		return nil, err
	}
	if !model.Manifest().JudgesFraud() {
		running, err := f.choice.engine.load(cmd.Context(), model)
		if err != nil {
			return nil, err
		}
		f.page.options.Judges = []report.Judge{{Manifest: model.Manifest()}}
		return evaluate.RunModel(cmd.Context(), running, rows)
	}
	key := registry.Key{Language: f.language, Modality: model.Info().Modality}
	d, err := f.choice.detectorOf(cmd, model, key)
	if err != nil {
		return nil, err
	}
	f.page.options.Key, f.page.options.Judges = key, []report.Judge{{Detector: d, Manifest: model.Manifest()}}
	if f.live {
		if f.calls, err = evaluate.Calls(cmd.Context(), d, f.language, rows); err != nil {
			return nil, err
		}
	}
	if f.evade {
		if f.evaded, err = evaluate.Evade(cmd.Context(), d, key, rows); err != nil {
			return nil, err
		}
	}
	return evaluate.Run(cmd.Context(), d, key, rows)
}

func (f *evalFlags) crossValidate(cmd *cobra.Command) ([]evaluate.Outcome, error) {
	f.settings.Key.Language = cmp.Or(f.language, "en")
	rows, err := f.data.data(cmd, f.settings)
	if err := cmp.Or(err, findBERT(&f.settings)); err != nil {
		return nil, err
	}
	return evaluate.CrossValidate(cmd.Context(), rows, f.folds, f.settings.Seed, func(ctx context.Context, fold int, rest []dataset.Row) (registry.Model, error) {
		progress := showProgress(cmd, fmt.Sprintf("fold %d of %d: ", fold+1, f.folds))
		result, err := train.Train(ctx, rest, train.Options{Settings: f.settings, Progress: progress})
		if err != nil {
			return nil, err
		}
		f.page.keepFold(result.Model)
		return result.Model, nil
	})
}

func (f *evalFlags) print(cmd *cobra.Command, outcomes []evaluate.Outcome) (err error) {
	failed := f.data.records.failed
	for _, o := range outcomes {
		if o.Err != nil {
			failed++
			cmd.PrintErrf("dialsieve: line %d: %s\n", o.Row.Line, display.Line(o.Err.Error()))
		}
	}
	summary := evaluate.Summarize(outcomes)
	if summary.Calls, summary.Evaded = f.calls, f.evaded; f.asJSON {
		err = display.JSON(cmd.OutOrStdout()).Encode(summary)
	} else {
		_, err = fmt.Fprint(cmd.OutOrStdout(), summary)
	}
	return cmp.Or(err, f.page.write(cmd, summary, outcomes), rowsFailed(failed))
}
