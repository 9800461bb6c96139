package ensms

import (
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/dialsieve/dialsieve/detector"
	"github.com/dialsieve/dialsieve/internal/fixture"
)

// BenchmarkDetectSMS times raw text to Result, with no language given.
func BenchmarkDetectSMS(b *testing.B) {
	texts, ctx := fixture.Texts(b, slices.Sorted(maps.Keys(messages))), b.Context()
	require.NoError(b, detector.Warm(ctx))
	b.ReportAllocs()
	for i := 0; b.Loop(); i++ {
		if _, err := detector.DetectSMS(ctx, detector.SMS{Text: texts[i%len(texts)]}); err != nil {
			b.Fatal(err)
		}
	}
}
