package arch

import (
	"fmt"

	"github.com/dialsieve/dialsieve/internal/nn"
)

// BERT is the shape of one, under the names that Hugging Face's config.json has.
type BERT struct {
	Pieces      int     `json:"vocab_size"`
	Positions   int     `json:"max_position_embeddings"`
	Hidden      int     `json:"hidden_size"`
	Layers      int     `json:"num_hidden_layers"`
	Heads       int     `json:"num_attention_heads"`
	FeedForward int     `json:"intermediate_size"`
	Epsilon     float64 `json:"layer_norm_eps"`
	// Start and End are the ids of [CLS] and [SEP].
	Start int32 `json:"cls_token_id"`
	End   int32 `json:"sep_token_id"`
}

// Check reports sizes that are out of range, or do not go together.
func (b BERT) Check() error {
	for _, size := range []struct {
		name               string
		value, least, most int
	}{
		{"vocab_size", b.Pieces, 3, 1 << 22}, {"max_position_embeddings", b.Positions, 16, 1 << 16},
		{"hidden_size", b.Hidden, 1, maxSize}, {"num_hidden_layers", b.Layers, 1, 64},
		{"num_attention_heads", b.Heads, 1, b.Hidden}, {"intermediate_size", b.FeedForward, 1, 4 * maxSize},
		{"cls_token_id", int(b.Start), 0, b.Pieces - 1}, {"sep_token_id", int(b.End), 0, b.Pieces - 1},
	} {
		if size.value < size.least || size.value > size.most {
			return fmt.Errorf("%s is %d: it must be from %d to %d", size.name, size.value, size.least, size.most)
		}
	}
	if b.Hidden%b.Heads != 0 {
		return fmt.Errorf("hidden_size is %d, which is no multiple of the %d heads", b.Hidden, b.Heads)
	}
	if !(b.Epsilon > 0 && b.Epsilon < 1) {
		return fmt.Errorf("layer_norm_eps is %v: it must be between 0 and 1", b.Epsilon)
	}
	return nil
}

// Longest is the most ids that it reads between [CLS] and [SEP].
func (b BERT) Longest() int { return b.Positions - 2 }

// Encoder maps ids to BERT's pooled output, and passes over any that are not its pieces.
// Every parameter's name starts with "bert.".
func (b BERT) Encoder() nn.Layer {
	const dropout = 0.1
	attend := func(layer int) nn.Layer {
		name := fmt.Sprint("bert.", layer, ".attention")
		return nn.Sequence{
			nn.Residual(nn.SelfAttention(name, b.Hidden, b.Heads), nn.Dropout(dropout)),
			nn.LayerNorm(name+".norm", b.Hidden, b.Epsilon),
		}
	}
	feedForward := func(layer int) nn.Layer {
		name := fmt.Sprint("bert.", layer, ".feedforward")
		return nn.Sequence{
			nn.Residual(nn.Dense(name+".in", b.Hidden, b.FeedForward), nn.GELU(), nn.Dense(name+".out", b.FeedForward, b.Hidden), nn.Dropout(dropout)),
			nn.LayerNorm(name+".norm", b.Hidden, b.Epsilon),
		}
	}
	var blocks nn.Stack
	for layer := range b.Layers - 1 {
		blocks = append(blocks, attend(layer), feedForward(layer))
	}
	return nn.Sequence{
		nn.Pick{To: int32(b.Pieces), First: b.Start, Last: b.End},
		nn.Embedding("bert.pieces", b.Pieces, b.Hidden),
		nn.Positions("bert.positions", b.Positions, b.Hidden),
		nn.LayerNorm("bert.norm", b.Hidden, b.Epsilon),
		nn.Dropout(dropout),
		append(blocks, attend(b.Layers-1)),
		nn.FirstStep(), // No other step's last feed-forward is ever read.
		feedForward(b.Layers - 1),
		nn.Dense("bert.pooler", b.Hidden, b.Hidden),
		nn.Tanh(),
	}
}
