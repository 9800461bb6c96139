package fold

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/dialsieve/dialsieve/internal/kernel"
)

func TestWindowsCoverTheText(t *testing.T) {
	ids := []int32{0, 1, 2, 3, 4, 5, 6, 7, 8}
	assert.Equal(t, [][]int32{{0, 1, 2, 3}, {2, 3, 4, 5}, {4, 5, 6, 7}, {5, 6, 7, 8}}, Reading{Window: 4}.Append(nil, ids))
	assert.Equal(t, [][]int32{{0, 1, 2, 3}, {4, 5, 6, 7}, {5, 6, 7, 8}}, Reading{Window: 4, Span: 2}.Append(nil, ids))
	assert.Equal(t, [][]int32{{0, 1, 2, 3}}, Reading{Window: 4}.Append(nil, ids[:4]))
	assert.Equal(t, [][]int32{{0}}, Reading{Window: 4}.Append(nil, ids[:1]))
}

func TestJoinGradMatchesFiniteDifferences(t *testing.T) {
	rng, r := rand.New(rand.NewPCG(1, 1)), Reading{Window: 4, Span: 3}
	outputs, grad, shares, slopes := kernel.NewMatrix(3, 3), kernel.NewMatrix(3, 3), make([]float32, 3), []float32{0.7, -1.3}
	for i := range outputs.Data {
		outputs.Data[i] = float32(rng.NormFloat64())
	}
	lossWith := func(i int, shift float32) float64 {
		defer func(old float32) { outputs.Data[i] = old }(outputs.Data[i])
		outputs.Data[i] += shift
		logits := make([]float32, 2)
		r.Join(logits, shares, outputs)
		return float64(kernel.Dot(logits, slopes))
	}
	lossWith(0, 0)
	r.JoinGrad(grad, slopes, shares, outputs)
	for i, got := range grad.Data {
		assert.InDelta(t, (lossWith(i, 0.01)-lossWith(i, -0.01))/0.02, got, 1e-3)
	}
}
