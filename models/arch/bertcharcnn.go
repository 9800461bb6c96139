package arch

import "github.com/dialsieve/dialsieve/internal/nn"

// A sequence has BERT's pieces and, with higher ids, the characters of the same text.
func init() {
	architectures["bert-charcnn"] = architecture{
		paper:  Sizes{"embedding": 64, "filters": 128, "widths": 5, "dense": 256},
		recipe: Recipe{LearningRate: 2e-5, Epochs: 3, BatchSize: 16},
		buildOnBERT: func(b BERT, s Sizes, tokens, outputs int) nn.Layer {
			characters := nn.Sequence{
				nn.Pick{From: int32(b.Pieces), To: int32(tokens)},
				nn.Embedding("characters", tokens-b.Pieces, s["embedding"]),
				convolutions(s["embedding"], s["filters"], s["widths"]),
				nn.ReLU(),
				nn.Dense("characters.project", s["filters"]*s["widths"], b.Hidden),
				nn.Tanh(),
			}
			return nn.Sequence{
				nn.Branches{b.Encoder(), characters},
				nn.Steps(2),
				nn.Attention("attention", b.Hidden),
				nn.Dropout(0.1),
				nn.Dense("dense", b.Hidden, s["dense"]),
				nn.ReLU(),
				nn.Dense("output", s["dense"], outputs),
			}
		},
	}
}
