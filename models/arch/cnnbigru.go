package arch

import "github.com/dialsieve/dialsieve/internal/nn"

func init() {
	architectures["cnn-bigru"] = architecture{
		paper: Sizes{"embedding": 100, "filters": 32, "width": 3, "pool": 2, "units": 64},
		build: func(s Sizes, tokens, classes int) nn.Layer {
			return nn.Sequence{
				nn.Embedding("embedding", tokens, s["embedding"]),
				nn.Dropout(0.2),
				nn.Conv("conv", s["embedding"], s["filters"], s["width"]),
				nn.ReLU(),
				nn.MaxPool(s["pool"]),
				nn.Dropout(0.2),
				nn.Recurrent{Cell: nn.GRU, In: s["filters"], Size: s["units"], Bidirectional: true, Last: true}.Named("gru"),
				nn.Dropout(0.2),
				nn.Dense("output", 2*s["units"], classes),
			}
		},
	}
}
