package main

import (
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/dialsieve/dialsieve/hub"
	"github.com/dialsieve/dialsieve/internal/display"
	"github.com/dialsieve/dialsieve/train"
)

func pullCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "pull REPOSITORY",
		Short:   "Fetch a pretrained BERT from Hugging Face into the cache, and print its folder",
		Example: "  dialsieve pull " + hub.Multilingual,
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			// Being stopped then removes what has arrived.
			ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
			defer stop()
			bars := newBars(cmd, true)
			folder, err := hub.Pull(ctx, args[0], hub.Options{Progress: bars.show})
			if err != nil {
				return err
			}
			_, err = fmt.Fprintln(cmd.OutOrStdout(), display.Line(folder))
			return err
		},
	}
}

// findBERT turns a pulled repository's name into its folder. A local folder of that name comes first.
func findBERT(s *train.Settings) error {
	if !s.Architecture.HasBERT() {
		return nil
	}
	if s.BERT == "" {
		s.BERT = hub.Multilingual
	}
	if _, err := os.Stat(s.BERT); err == nil {
		return nil
	}
	folder, err := hub.Folder(s.BERT, hub.Options{})
	if err != nil {
		return fmt.Errorf("--bert names no folder, and %w", err)
	}
	if _, err := os.Stat(folder); err != nil {
		return fmt.Errorf("%s is neither a folder nor in the cache: fetch it with \"dialsieve pull %[1]s\"", s.BERT)
	}
	s.BERT = folder
	return nil
}
