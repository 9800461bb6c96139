package arch

import (
	"fmt"

	"github.com/dialsieve/dialsieve/features"
	"github.com/dialsieve/dialsieve/internal/nn"
)

// These read a caller's figures. Their "tokens" are the number of those.
func init() {
	paper := Recipe{Inputs: features.Paper, LearningRate: 0.001, BatchSize: 128}
	architectures["cdr-cnn"] = architecture{paper: Sizes{"filters": 64, "filters2": 128, "width": 3, "dense": 512}, recipe: paper, build: cdrCNN}
	// At the paper's rate, the LSTM takes hundreds of epochs to notice figures that min-max has made so small.
	quicker := Recipe{Inputs: features.Paper, LearningRate: 0.006, BatchSize: 32}
	architectures["cdr-lstm"] = architecture{paper: Sizes{"units": 64}, recipe: quicker, build: cdrLSTM}
	paper.Autoencoder, paper.Epochs, paper.Patience = true, 200, 20
	architectures["cdr-sdae"] = architecture{paper: Sizes{"units": 20, "layers": 5}, recipe: paper, check: fewLayers, build: cdrSDAE}
	architectures["cdr-dense"] = architecture{
		paper: Sizes{"units": 64, "layers": 2}, recipe: Recipe{Inputs: features.Behaviour, Epochs: 100, Patience: 15}, check: fewLayers, build: cdrDense,
	}
}

func fewLayers(s Sizes) error {
	if s["layers"] > 32 {
		return fmt.Errorf("there are %d layers: there may be 32", s["layers"])
	}
	return nil
}

func cdrCNN(s Sizes, inputs, outputs int) nn.Layer {
	layers, size, steps := nn.Sequence{nn.Values(), nn.Steps(inputs)}, 1, inputs
	for _, name := range []string{"lower", "upper"} {
		layers = append(layers,
			nn.Conv(name+".conv", size, s["filters"], s["width"]), nn.ReLU(),
			nn.Conv(name+".conv2", s["filters"], s["filters2"], s["width"]), nn.ReLU(),
			nn.MaxPool(2), nn.Dropout(0.25))
		size, steps = s["filters2"], (steps+1)/2
	}
	return append(layers, nn.Flatten(), nn.Dense("dense", steps*size, s["dense"]), nn.ReLU(), nn.Dropout(0.5), nn.Dense("output", s["dense"], outputs))
}

func cdrLSTM(s Sizes, inputs, outputs int) nn.Layer {
	return nn.Sequence{
		nn.Values(),
		nn.Steps(inputs),
		nn.Recurrent{Cell: nn.LSTM, In: 1, Size: s["units"]}.Named("lstm"),
		nn.Dropout(0.2),
		nn.Recurrent{Cell: nn.LSTM, In: s["units"], Size: s["units"], Last: true}.Named("lstm2"),
		nn.Dropout(0.2),
		nn.Dense("output", s["units"], outputs),
	}
}

func cdrSDAE(s Sizes, inputs, outputs int) nn.Layer {
	return denseLayers(s, inputs, outputs, nn.Sigmoid())
}

func cdrDense(s Sizes, inputs, outputs int) nn.Layer {
	return denseLayers(s, inputs, outputs, nn.ReLU(), nn.Dropout(0.1))
}

// denseLayers has the input, then one sequence for each hidden layer, then the output.
func denseLayers(s Sizes, size, outputs int, after ...nn.Layer) nn.Layer {
	layers := nn.Sequence{nn.Values()}
	for i := range s["layers"] {
		layers, size = append(layers, append(nn.Sequence{nn.Dense(fmt.Sprint("dense", i), size, s["units"])}, after...)), s["units"]
	}
	return append(layers, nn.Dense("output", size, outputs))
}
