package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/dialsieve/dialsieve/export"
	"github.com/dialsieve/dialsieve/internal/display"
)

func exportCommand() *cobra.Command {
	var path string
	cmd := &cobra.Command{
		Use:     "export NAME|DIR --out FILE.onnx",
		Short:   "Write a model as an ONNX file, with its vocabulary beside it",
		Example: "  dialsieve export en-sms --out en-sms.onnx",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			model, err := openModel(args[0])
			if err != nil {
				return err
			}
			vocabularyPath, err := export.Save(model, path)
			if err != nil {
				return err
			}
			if vocabularyPath != "" {
				path += " and " + vocabularyPath
			}
			_, err = fmt.Fprintln(cmd.OutOrStdout(), "Saved", display.Line(path))
			return err
		},
	}
	cmd.Flags().StringVar(&path, "out", "", "the ONNX `FILE`; one that is there is replaced")
	cobra.CheckErr(cmd.MarkFlagRequired("out"))
	return cmd
}
