//go:build !race

package all

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/dialsieve/dialsieve/detector"
)

// The race detector makes sync.Pool drop what it holds.
func TestAMessageMakesAtMostTwoAllocations(t *testing.T) {
	for _, text := range []string{englishMessage, "ok", "You’ve won £500! Ring 0800 123 4567 or see prize-claims.example.com/win", "ya lah wat 2 do", banglaMessage} {
		ctx := t.Context()
		assert.LessOrEqual(t, testing.AllocsPerRun(100, func() { _, _ = detector.DetectSMS(ctx, detector.SMS{Text: text}) }), 2.0, text)
	}
}
