package train

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/dialsieve/dialsieve/internal/kernel"
	"github.com/dialsieve/dialsieve/internal/nn"
)

// pretrainLayers teaches each hidden layer in turn, without labels, to keep what it takes to rebuild its input from a noisy copy.
func (r *run) pretrainLayers(ctx context.Context) error {
	const epochs, noise = 10, 0.1
	layers, rng := r.network.(nn.Sequence), rand.New(rand.NewPCG(r.Seed, streamWordVectors))
	inputs := r.data.sequences()
	var pass, clean nn.Pass
	for depth, encoder := range layers[1 : len(layers)-1] {
		weight := encoder.Params()[0]
		autoencoder := nn.Sequence{nn.Values(), nn.Dropout(noise), encoder, nn.Dense("decoder", weight.Cols, weight.Rows)}
		nn.Randomize(autoencoder, rng)
		optimizer := newAdam(autoencoder.Params(), newState(autoencoder.Params()), r.Settings)
		for epoch := range epochs {
			rng.Shuffle(len(inputs), func(i, j int) { inputs[i], inputs[j] = inputs[j], inputs[i] })
			for batch := range slices.Chunk(inputs, 32) {
				if err := ctx.Err(); err != nil {
					return err
				}
				seeds := make([]uint64, len(batch))
				for i := range seeds {
					seeds[i] = rng.Uint64()
				}
				rebuilt := pass.Train(autoencoder, batch, seeds)
				squaredErrorSlope := pass.Grad(rebuilt).Data
				kernel.Add(squaredErrorSlope, rebuilt.Data)
				kernel.AddScaled(squaredErrorSlope, clean.Infer(nn.Values(), batch).Data, -1)
				pass.Backward()
				optimizer.update([]*nn.Pass{&pass})
			}
			r.report(Progress{Stage: fmt.Sprint("layer ", depth+1), Done: epoch + 1, Total: epochs})
		}
		for i := range inputs {
			inputs[i] = nn.AppendValues(nil, clean.Infer(nn.Sequence{nn.Values(), encoder}, inputs[i:i+1]).Data)
		}
	}
	return nil
}
