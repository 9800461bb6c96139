package ensms

import (
	"bytes"
	"flag"
	"maps"
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/dialsieve/dialsieve/dataset"
	"github.com/dialsieve/dialsieve/detector"
)

var benchFile = flag.String("messages", "", "a file of messages to benchmark on, in place of the test's own")

func benchTexts(b *testing.B) (texts []string) {
	if *benchFile == "" {
		return slices.Sorted(maps.Keys(messages))
	}
	content, err := os.ReadFile(*benchFile)
	require.NoError(b, err)
	for row, err := range dataset.Read(bytes.NewReader(content), *benchFile, dataset.Options{}) {
		require.NoError(b, err)
		texts = append(texts, row.Text)
	}
	return texts
}

// BenchmarkDetectSMS times raw text to Result, with no language given.
func BenchmarkDetectSMS(b *testing.B) {
	texts, ctx := benchTexts(b), b.Context()
	require.NoError(b, detector.Warm(ctx))
	b.ReportAllocs()
	for i := 0; b.Loop(); i++ {
		if _, err := detector.DetectSMS(ctx, detector.SMS{Text: texts[i%len(texts)]}); err != nil {
			b.Fatal(err)
		}
	}
}
