package main

import (
	"errors"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/dialsieve/dialsieve/dataset"
	"github.com/dialsieve/dialsieve/detector"
	"github.com/dialsieve/dialsieve/registry"
)

func smsCommand() *cobra.Command {
	var (
		input    fileFlags
		choice   modelFlags
		language string
		asJSON   bool
	)
	cmd := &cobra.Command{
		Use:   "sms [TEXT]",
		Short: "Judge a text message, or each one in a file",
		Example: `  dialsieve sms "Your parcel is held. Pay the fee at http://usps-redelivery.example.com"
  dialsieve sms --input messages.csv --json`,
		RunE: func(cmd *cobra.Command, args []string) error {
			stdin, _ := cmd.InOrStdin().(*os.File)
			switch {
			case len(args) > 1:
				return errors.New("give the message as one argument, in quotes")
			case len(args) == 1 && input.path != "":
				return errors.New("give a message or --input, not both")
			case len(args) == 0 && input.path == "" && isTerminal(stdin):
				return errors.New("give a message in quotes, or a file with --input")
			case len(args) == 0 && input.path == "":
				input.path = "-"
			}
			defer choice.engine.close()
			d, _, err := choice.detector(cmd, registry.SMS, language)
			if err != nil {
				return err
			}
			out := newVerdictWriter(cmd, asJSON, func(text string) (detector.Result, error) {
				return d.DetectSMS(cmd.Context(), detector.SMS{Text: text, Language: language})
			})
			if len(args) == 1 {
				out.judge(dataset.Row{Text: args[0]})
				return out.finish()
			}
			return input.read(cmd, func(r io.Reader) error { return out.judgeFile(r, input) })
		},
	}
	input.add(cmd, "input", "`FILE` of messages: JSON Lines, CSV, TSV or one a line, or - for standard input")
	choice.add(cmd)
	cmd.Flags().StringVar(&language, "lang", "", "the messages' language `TAG` (default: by script)")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one JSON object for each message")
	return cmd
}
