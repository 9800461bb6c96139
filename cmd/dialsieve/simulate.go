package main

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/dialsieve/dialsieve/features/simulate"
	"github.com/dialsieve/dialsieve/internal/atomicfile"
)

func simulateCommand() *cobra.Command {
	var o simulate.Options
	var listPath string
	cmd := &cobra.Command{
		Use:     "simulate",
		Short:   "Print made-up call records, in the paper's columns",
		Example: "  dialsieve simulate | dialsieve cdr -",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			traffic, err := simulate.New(o)
			if err == nil && listPath != "" {
				err = atomicfile.Write(listPath, []byte(strings.Join(traffic.FraudNumbers(), "\n")+"\n"))
			}
			if err != nil {
				return err
			}
			return traffic.WriteCSV(cmd.OutOrStdout())
		},
	}
	flags := cmd.Flags()
	flags.Uint64Var(&o.Seed, "seed", 1, "seed for every random choice")
	flags.IntVar(&o.Honest, "honest-callers", 2000, "the number of honest callers")
	flags.IntVar(&o.Fraud, "fraud-callers", 20, "the number of fraudulent callers")
	flags.IntVar(&o.Days, "days", 1, "the length of the period")
	flags.IntVar(&o.Months, "months", 0, "how long fraud has had to change its ways")
	flags.StringVar(&listPath, "fraud", "", "write the fraudulent numbers to `FILE`, one a line")
	return cmd
}
