package models

import (
	"context"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dialsieve/dialsieve/internal/fixture"
	"github.com/dialsieve/dialsieve/internal/fold"
	"github.com/dialsieve/dialsieve/registry"
)

// firstID gives a window a tenth of its first id as its logit for fraud, and its last id as its attention score.
type firstID struct{ windows int }

func (r *firstID) Run(_ context.Context, dst []float32, windows [][]int32) ([]float32, error) {
	for _, ids := range windows {
		dst = append(dst, 0, float32(ids[0])/10, float32(ids[len(ids)-1]))
		r.windows++
	}
	return dst, nil
}

func attending(t *testing.T, r Runner) *Model {
	m := randomModel(t, 1).On(r)
	m.manifest.Reading, m.manifest.Calibration = fold.Reading{Window: 2, Span: 2, MinTokens: 2}, Uncalibrated(2)
	return m
}

func textOf(ids ...int) (text string) {
	for _, id := range ids {
		text += fixture.Filler[id-2] + " "
	}
	return text
}

func TestAttentionJoinsASpanAndTheWorstSpanStands(t *testing.T) {
	m, sigmoid := attending(t, new(firstID)), func(x float64) float64 { return 1 / (1 + math.Exp(-x)) }
	assert.InDelta(t, sigmoid(0.9), score(t, m, textOf(9, 2)), 1e-6)
	joined := sigmoid(0.9*sigmoid(1) + 0.3*sigmoid(-1))
	assert.InDelta(t, joined, score(t, m, textOf(9, 5, 3, 4)), 1e-6)
	padding := strings.Repeat(textOf(3, 4), 500)
	assert.InDelta(t, joined, score(t, m, padding+textOf(9, 5)+padding), 1e-6)

	_, err := m.Score(t.Context(), registry.Input{Text: textOf(9)})
	assert.ErrorIs(t, err, registry.ErrTooLittle)
}

func TestAStreamEqualsTheWholeTextAtABoundedCost(t *testing.T) {
	rng, runner := rand.New(rand.NewPCG(1, 1)), new(firstID)
	m := attending(t, runner)
	s, whole := m.Start(), ""
	for range 200 {
		piece := textOf([]int{2 + rng.IntN(18), 2 + rng.IntN(18), 2 + rng.IntN(18)}[:2+rng.IntN(2)]...)
		_, err := s.Append(t.Context(), []string{textOf(19, 19, 19, 19)}) // It must leave no trace.
		require.NoError(t, err)

		runner.windows = 0
		s, err = s.Append(t.Context(), []string{piece})
		require.NoError(t, err)
		p, err := s.Score(t.Context())
		require.NoError(t, err)
		require.LessOrEqual(t, runner.windows, 2)
		require.LessOrEqual(t, len(s.(*stream).ids)+len(s.(*stream).outputs), 6)
		whole += piece
		require.Equal(t, score(t, m, whole), p.Fraud)
	}
}

func (*firstID) Engine() string { return "first id" }
