package main

import (
	"fmt"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"

	"github.com/dialsieve/dialsieve/train"
)

// showProgress returns a callback that draws a bar for each stage, or nil if standard error is no terminal.
func showProgress(cmd *cobra.Command, prefix string) func(train.Progress) {
	stderr, _ := cmd.ErrOrStderr().(*os.File)
	if !isTerminal(stderr) {
		return nil
	}
	var bar *progressbar.ProgressBar
	var stage string
	return func(p train.Progress) {
		if p.Stage != stage {
			stage = p.Stage
			title := prefix + stage
			if p.ValidationLoss > 0 {
				title += fmt.Sprintf(" (validation loss %.4f)", p.ValidationLoss)
			}
			bar = progressbar.NewOptions(p.Total, progressbar.OptionSetWriter(stderr), progressbar.OptionSetDescription(title),
				progressbar.OptionSetWidth(20), progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionClearOnFinish())
		}
		_ = bar.Set(p.Done) // Training matters more than its bar.
	}
}
