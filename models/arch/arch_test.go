package arch

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/x448/float16"

	"github.com/dialsieve/dialsieve/internal/nn"
	"github.com/dialsieve/dialsieve/internal/nn/nntest"
)

func TestCNNBiGRUHasThePapersSizes(t *testing.T) {
	network, err := Spec{Name: "cnn-bigru"}.Build(8000, 2)
	require.NoError(t, err)
	weights := 0
	for _, w := range network.Params() {
		weights += w.Rows * w.Cols
	}
	assert.Equal(t, 8000*100+(3*100+1)*32+2*(32+64+2)*3*64+(128+1)*2, weights)
}

func TestBadSpecsNameTheChoices(t *testing.T) {
	for want, spec := range map[string]Spec{
		"cnn-bigru":      {Name: "perceptron"},
		"multiple of":    {Name: "lmhacl", Sizes: Sizes{"heads": 7}},
		"filters":        {Name: "cnn-bigru", Sizes: Sizes{"heads": 3}},
		"from 1 to 4096": {Name: "cnn-bigru", Sizes: Sizes{"units": 0}},
	} {
		_, err := spec.Build(10, 2)
		assert.ErrorContains(t, err, want)
	}
}

// BenchmarkNetwork times each paper's network on an input of the usual length, with random weights.
func BenchmarkNetwork(b *testing.B) {
	for name, length := range map[string]int{"cnn-bigru": 24, "att-cnn-bilstm": 600, "lmhacl": 64} {
		b.Run(name, func(b *testing.B) {
			rng := rand.New(rand.NewPCG(1, 1))
			network, err := Spec{Name: name}.Build(8000, 2)
			require.NoError(b, err)
			nn.Randomize(network, rng)
			for _, w := range network.Params() {
				for i, value := range w.Data {
					w.Data[i] = float16.Fromfloat32(value).Float32() // as training leaves them
				}
			}
			nntest.Time(b, network, length)
		})
	}
}

func TestAttCNNBiLSTMHasThePapersSizes(t *testing.T) {
	network, err := Spec{Name: "att-cnn-bilstm"}.Build(8000, 2)
	require.NoError(t, err)
	weights := 0
	for _, w := range network.Params()[1:] {
		// The paper freezes the embedding, and has one bias for each gate and none for the context vector.
		if !strings.HasSuffix(w.Name, ".state.bias") && w.Name != "attention.context.bias" {
			weights += w.Rows * w.Cols
		}
	}
	assert.Equal(t, 153660, weights)
}
