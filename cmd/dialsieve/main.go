// Command dialsieve judges text messages, calls and callers, and trains and evaluates the models that do it.
//
// The exit status is 1 if any row failed, and 2 if the command could not run.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/dialsieve/dialsieve/internal/display"
	_ "github.com/dialsieve/dialsieve/models/all"
	_ "github.com/dialsieve/dialsieve/models/kosms"
	_ "github.com/dialsieve/dialsieve/models/zhsms"
	_ "github.com/dialsieve/dialsieve/tokenize/chinese"
	_ "github.com/dialsieve/dialsieve/tokenize/korean"
)

// errRowsFailed ends a run that went on past rows that failed.
var errRowsFailed = errors.New("rows failed")

func rowsFailed(n int) error {
	if n == 0 {
		return nil
	}
	return fmt.Errorf("%d of the %w", n, errRowsFailed)
}

func main() { os.Exit(run(context.Background(), os.Args[1:], os.Stdin, os.Stdout, os.Stderr)) }

func run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	root := &cobra.Command{
		Use:           "dialsieve",
		Short:         "Detect phone fraud",
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.AddCommand(smsCommand(), callCommand(), cdrCommand(), trainCommand(args), evalCommand(), exportCommand(), modelsCommand(), pullCommand(), simulateCommand(), workerCommand())
	root.SetArgs(args)
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)
	err := root.ExecuteContext(ctx)
	if err == nil {
		return 0
	}
	for line := range strings.SplitSeq(strings.TrimSpace(err.Error()), "\n") {
		root.PrintErrln("dialsieve:", display.Line(line))
	}
	if errors.Is(err, errRowsFailed) {
		return 1
	}
	return 2
}
