package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/dialsieve/dialsieve/dataset"
	"github.com/dialsieve/dialsieve/detector"
	"github.com/dialsieve/dialsieve/registry"
)

func smsCommand() *cobra.Command {
	f := judgeFlags{key: registry.Key{Modality: registry.SMS}, noun: "message"}
	return f.command(&cobra.Command{
		Use:   "sms [TEXT]",
		Short: "Judge a text message, or each one in a file",
		Example: `  dialsieve sms "Your parcel is held. Pay the fee at http://usps-redelivery.example.com"
  dialsieve sms --input messages.csv --json`,
	})
}

func callCommand() *cobra.Command {
	f := judgeFlags{key: registry.Key{Modality: registry.Call}, noun: "transcript"}
	cmd := f.command(&cobra.Command{
		Use:   "call [TEXT]",
		Short: "Judge a call's transcript, or each one in a file, or follow a call as it happens",
		Example: `  dialsieve call --input calls.jsonl --json
  recogniser | dialsieve call --follow`,
	})
	cmd.Flags().BoolVar(&f.follow, "follow", false, "take the input's lines as one call, and print how it stands after each")
	cmd.MarkFlagsMutuallyExclusive("follow", "explain")
	return cmd
}

// judgeFlags is what sms and call share.
type judgeFlags struct {
	key                     registry.Key
	noun, path              string
	input                   fileFlags
	choice                  modelFlags
	asJSON, follow, explain bool
}

func (f *judgeFlags) command(cmd *cobra.Command) *cobra.Command {
	cmd.RunE = f.run
	f.input.add(cmd)
	cmd.Flags().StringVar(&f.path, "input", "", "`FILE` of "+f.noun+"s: JSON Lines, CSV, TSV or one a line, or - for standard input")
	f.choice.add(cmd)
	cmd.Flags().StringVar(&f.key.Language, "lang", "", "the language's `TAG` (default: by script)")
	cmd.Flags().BoolVar(&f.asJSON, "json", false, "print one JSON object for each "+f.noun)
	cmd.Flags().BoolVar(&f.explain, "explain", false, "show the words that speak most for and against fraud")
	return cmd
}

func (f *judgeFlags) run(cmd *cobra.Command, args []string) error {
	stdin, _ := cmd.InOrStdin().(*os.File)
	switch {
	case len(args) > 1:
		return fmt.Errorf("give the %s as one argument, in quotes", f.noun)
	case len(args) == 1 && f.path != "":
		return fmt.Errorf("give a %s or --input, not both", f.noun)
	case len(args) == 1 && f.follow:
		return errors.New("--follow reads standard input or --input, and takes no text")
	case len(args) == 0 && f.path == "" && isTerminal(stdin) && !f.follow:
		return fmt.Errorf("give a %s in quotes, or a file with --input", f.noun)
	case len(args) == 0 && f.path == "":
		f.path = "-"
	}
	defer f.choice.engine.close()
	d, err := f.choice.detector(cmd, f.key)
	if err != nil {
		return err
	}
	judge, err := f.judge(cmd, d)
	if err != nil {
		return err
	}
	out := newVerdictWriter(cmd, f.asJSON, judge)
	if len(args) == 1 {
		only := []item{{Row: dataset.Row{Text: args[0]}}}
		judge(only)
		out.write(only)
		return out.finish()
	}
	return readFile(cmd, f.path, func(r io.Reader) error { return out.judgeFile(r, f.path, f.input.Options) })
}

func (f *judgeFlags) inputOf(text string) detector.Input {
	if f.key.Modality == registry.Call {
		return detector.Call{Transcript: text, Language: f.key.Language}
	}
	return detector.SMS{Text: text, Language: f.key.Language}
}

func (f *judgeFlags) judge(cmd *cobra.Command, d *detector.Detector) (func([]item), error) {
	ctx := cmd.Context()
	switch {
	case f.follow:
		call, err := d.StartCall(ctx, detector.Call{Language: f.key.Language})
		return inTurn(func(text string) (verdict, error) {
			u, err := call.Final(ctx, text+"\n")
			return verdict{Explanation: detector.Explanation{Result: u.Current}, Peak: &u.Peak, Alert: &u.Alert}, err
		}), err
	case f.explain:
		return inTurn(func(text string) (v verdict, err error) {
			v.Explanation, err = d.Explain(ctx, f.inputOf(text))
			return v, err
		}), nil
	}
	return func(items []item) {
		inputs := make([]detector.Input, len(items))
		for i := range items {
			inputs[i] = f.inputOf(items[i].Text)
		}
		for i, outcome := range d.DetectAll(ctx, inputs) {
			items[i].verdict.Result, items[i].err = outcome.Result, cmp.Or(items[i].err, outcome.Err)
		}
	}, nil
}

func inTurn(judge func(text string) (verdict, error)) func([]item) {
	return func(items []item) {
		for i := range items {
			if it := &items[i]; it.err == nil {
				it.verdict, it.err = judge(it.Text)
			}
		}
	}
}
