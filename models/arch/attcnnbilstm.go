package arch

import "github.com/dialsieve/dialsieve/internal/nn"

// The paper's second level of attention, over sentences, is the one over windows that every call model has.
func init() {
	architectures["att-cnn-bilstm"] = architecture{
		paper:  Sizes{"embedding": 300, "filters": 50, "width": 3, "pool": 2, "units": 64, "units2": 32, "dense": 64},
		recipe: Recipe{Subwords: true, LearningRate: 0.001},
		build: func(s Sizes, tokens, outputs int) nn.Layer {
			return nn.Sequence{
				nn.Embedding("embedding", tokens, s["embedding"]),
				nn.SpatialDropout(0.2),
				nn.Conv("conv", s["embedding"], s["filters"], s["width"]),
				nn.ReLU(),
				nn.MaxPool(s["pool"]),
				nn.Recurrent{Cell: nn.LSTM, In: s["filters"], Size: s["units"], Bidirectional: true}.Named("lstm"),
				nn.Recurrent{Cell: nn.LSTM, In: 2 * s["units"], Size: s["units2"], Bidirectional: true}.Named("lstm2"),
				nn.Attention("attention", 2*s["units2"]),
				nn.Dense("dense", 2*s["units2"], s["dense"]),
				nn.ReLU(),
				nn.Dense("output", s["dense"], outputs),
			}
		},
	}
}
