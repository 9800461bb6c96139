package main

import (
	"fmt"
	"io"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"

	"github.com/dialsieve/dialsieve/train"
)

// bars draws one for each stage of long work, if standard error is a terminal.
type bars struct {
	terminal *os.File
	inBytes  bool
	stage    string
	bar      *progressbar.ProgressBar
}

func newBars(cmd *cobra.Command, inBytes bool) *bars {
	if stderr, _ := cmd.ErrOrStderr().(*os.File); isTerminal(stderr) {
		return &bars{terminal: stderr, inBytes: inBytes}
	}
	return &bars{}
}

func (b *bars) show(stage string, done, total int64) {
	if b.terminal == nil {
		return
	}
	if stage != b.stage {
		b.stage = stage
		b.bar = progressbar.NewOptions64(total, progressbar.OptionSetWriter(b.terminal), progressbar.OptionSetDescription(stage),
			progressbar.OptionShowBytes(b.inBytes), progressbar.OptionSetWidth(20), progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionClearOnFinish())
	}
	_ = b.bar.Set64(done) // The work matters more than its bar.
}

// reading returns r with a bar, if it is a file.
func (b *bars) reading(stage string, r io.Reader) io.Reader {
	file, ok := r.(*os.File)
	if !ok || b.terminal == nil {
		return r
	}
	info, err := file.Stat()
	if err != nil || info.Size() == 0 {
		return r
	}
	b.show(stage, 0, info.Size())
	return io.TeeReader(r, b.bar)
}

func showProgress(cmd *cobra.Command, prefix string) func(train.Progress) {
	b := newBars(cmd, false)
	return func(p train.Progress) {
		if p.ValidationLoss > 0 {
			p.Stage += fmt.Sprintf(" (validation loss %.4f)", p.ValidationLoss)
		}
		b.show(prefix+p.Stage, int64(p.Done), int64(p.Total))
	}
}
