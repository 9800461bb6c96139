package main

import (
	"cmp"
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/dialsieve/dialsieve/internal/display"
	"github.com/dialsieve/dialsieve/registry"
)

func modelsCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "models [NAME|DIR]...",
		Short: "List the embedded models, or check and describe the given ones",
		RunE: func(cmd *cobra.Command, names []string) error {
			if len(names) == 0 {
				for _, key := range registry.Default.Keys() {
					names = append(names, key.String())
				}
			}
			table := []string{"NAME\tVERSION\tLANGUAGE\tMODALITY\tREVIEW FROM\tBLOCK FROM\tSTATUS"}
			for _, name := range names {
				model, err := openModel(name)
				if err != nil {
					return err
				}
				if table = append(table, modelRow(model.Info())); asJSON {
					if err := display.JSON(cmd.OutOrStdout()).Encode(model.Info()); err != nil {
						return err
					}
				}
			}
			if asJSON {
				return nil
			}
			w := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
			if _, err := fmt.Fprintln(w, strings.Join(table, "\n")); err != nil {
				return err
			}
			return w.Flush()
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one JSON object for each model")
	return cmd
}

func modelRow(info registry.Info) string {
	block, status := "never", "-"
	if info.Experimental {
		status = "experimental"
	}
	if info.Thresholds.Block > 0 {
		block = fmt.Sprintf("%.4f", info.Thresholds.Block)
	}
	return fmt.Sprintf("%s\t%s\t%s\t%s\t%.4f\t%s\t%s", info.Name, info.Version, cmp.Or(info.Language, "any"), info.Modality, info.Thresholds.Review, block, status)
}
