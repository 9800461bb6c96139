package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/dialsieve/dialsieve/internal/display"
	"github.com/dialsieve/dialsieve/train"
)

const checkpointFile = "training.checkpoint"

// trainCommand takes the whole command line, for the model card.
func trainCommand(commandLine []string) *cobra.Command {
	var (
		data                    labelledFlags
		options                 train.Options
		dir, notesPath, teacher string
		validation              []string
	)
	cmd := &cobra.Command{
		Use:     "train --data FILE --out DIR",
		Short:   "Train a model on labelled rows",
		Long:    "Train a model on labelled rows. If it is interrupted, the same command resumes from the last epoch.",
		Example: "  dialsieve train --modality sms --lang es --data labelled.csv --out es-sms",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			rows, err := data.data(cmd, options.Settings)
			if err != nil {
				return err
			}
			if options.Validation, err = data.rows(cmd, validation, options.Settings); err != nil {
				return err
			}
			if err := findBERT(&options.Settings); err != nil {
				return err
			}
			if teacher != "" {
				if options.Teacher, err = openModel(teacher); err != nil {
					return err
				}
			}
			notes, err := readText(cmd, notesPath)
			if err != nil {
				return err
			}
			options.Checkpoint, options.Progress = filepath.Join(dir, checkpointFile), showProgress(cmd, "")
			result, err := train.Train(cmd.Context(), rows, options)
			if err != nil {
				return err
			}
			card, err := result.Card(quoteCommand(commandLine), notes)
			if err != nil {
				return err
			}
			if err := result.Model.Save(dir, card); err != nil {
				return err
			}
			info := result.Model.Info()
			if manifest := result.Model.Manifest(); !manifest.JudgesFraud() {
				cmd.PrintErrln(display.Line(fmt.Sprintf("dialsieve: the labels are %q, not normal and fraud, so the model is for eval and export only", manifest.Labels)))
			} else if options.AllowBlock && info.Thresholds.Block == 0 {
				cmd.PrintErrln("dialsieve: too few normal rows were held out to measure false blocks, so the model stops at Review")
			}
			_, err = fmt.Fprintf(cmd.OutOrStdout(), "Saved %s@%s in %s, from epoch %d of %d. On the validation rows:\n\n%s",
				info.Name, info.Version, display.Line(dir), result.BestEpoch, len(result.Losses), result.Validation)
			return errors.Join(err, os.RemoveAll(options.Checkpoint), rowsFailed(data.records.failed))
		},
	}
	data.add(cmd)
	flags := cmd.Flags()
	flags.AddFlagSet(settingsFlags(&options.Settings))
	flags.StringVar(&options.Key.Language, "lang", "en", "the rows' language `TAG`")
	flags.StringArrayVar(&validation, "validation", nil, "labelled `FILE` to validate on, in place of an eighth of the rows")
	flags.StringVar(&teacher, "teacher", "", "a bundle's folder, `DIR`, whose scores are learned beside the labels")
	flags.StringVar(&dir, "out", "", "the bundle's folder, `DIR`; a bundle that is there is replaced")
	flags.StringVar(&options.Name, "name", "", "the model's name (default: its key, such as en-sms)")
	flags.StringVar(&options.Version, "version", "", "the model's version (default: a digest of its weights)")
	flags.BoolVar(&options.Experimental, "experimental", false, "mark the model as one whose data is too thin to rely on")
	flags.StringVar(&notesPath, "notes", "", "Markdown `FILE` for the model card: the data's credit, terms and limits")
	cobra.CheckErr(cmd.MarkFlagRequired("out"))
	return cmd
}

// quoteCommand keeps only the last element of an absolute path, since cards are passed around.
func quoteCommand(args []string) string {
	words := []string{"dialsieve"}
	for _, arg := range args {
		if flag, value, ok := strings.Cut(arg, "="); ok && filepath.IsAbs(value) {
			arg = flag + "=" + filepath.Base(value)
		} else if filepath.IsAbs(arg) {
			arg = filepath.Base(arg)
		}
		if arg == "" || strings.ContainsAny(arg, " \t\r\n'\"$&|;<>()*?`") {
			arg = strconv.Quote(arg)
		}
		words = append(words, arg)
	}
	return strings.Join(words, " ")
}
