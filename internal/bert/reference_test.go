package bert_test

import (
	"encoding/json"
	"flag"
	"math"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dialsieve/dialsieve/internal/bert"
	"github.com/dialsieve/dialsieve/internal/fixture"
	"github.com/dialsieve/dialsieve/internal/nn"
	"github.com/dialsieve/dialsieve/internal/nn/nntest"
	"github.com/dialsieve/dialsieve/tokenize/wordpiece"
)

// The usual file has what transformers 5.27 gives with multilingual BERT, for model-written texts.
var referenceFile = flag.String("reference", "testdata/multilingual.jsonl", "JSON Lines of text, its input_ids, and perhaps the start of its pooler_output")

func loadReal(t testing.TB) (nn.Layer, *wordpiece.Tokenizer) {
	checkpoint, err := bert.Open(fixture.RealBERT(t))
	require.NoError(t, err)
	network := checkpoint.Encoder()
	require.NoError(t, checkpoint.Load(network.Params(), 0))
	tokenizer, err := wordpiece.New(checkpoint.Vocabulary, checkpoint.Uncased)
	require.NoError(t, err)
	return network, tokenizer
}

// bare leaves out [CLS] and [SEP], which the network adds.
func bare(ids []int32) []int32 { return ids[1 : len(ids)-1] }

func TestTheRealBERTAgreesWithTransformers(t *testing.T) {
	network, tokenizer := loadReal(t)
	file, err := os.Open(*referenceFile)
	require.NoError(t, err)
	defer file.Close()
	network = nn.Optimize(network)
	var pass nn.Pass
	texts, outputs, widest := 0, 0, 0.0
	for lines := json.NewDecoder(file); lines.More(); texts++ {
		var want struct {
			Text   string
			IDs    []int32   `json:"input_ids"`
			Pooled []float64 `json:"pooler_output"`
		}
		require.NoError(t, lines.Decode(&want))
		if assert.Equal(t, want.IDs, tokenizer.Encode(want.Text), "%+q", want.Text) && want.Pooled != nil {
			for i, got := range pass.Infer(network, [][]int32{bare(want.IDs)}).Data[:len(want.Pooled)] {
				widest, outputs = max(widest, math.Abs(float64(got)-want.Pooled[i])), outputs+1
			}
		}
	}
	t.Logf("%d texts; %d outputs differ by at most %.1e", texts, outputs, widest)
	assert.Positive(t, outputs)
	assert.Less(t, widest, 1e-3)
}

// BenchmarkNetwork times an input of 36 tokens, which is a usual message.
func BenchmarkNetwork(b *testing.B) {
	network, _ := loadReal(b)
	b.Run("bert", func(b *testing.B) { nntest.Time(b, network, 36-len([]string{wordpiece.Start, wordpiece.End})) })
}
