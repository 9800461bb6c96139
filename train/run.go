package train

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/dialsieve/dialsieve/internal/kernel"
	"github.com/dialsieve/dialsieve/internal/nn"
	"github.com/dialsieve/dialsieve/internal/parallel"
)

var errDiverged = errors.New("training diverged: lower the learning rate")

// run is one training of one network.
type run struct {
	state
	Options
	network nn.Layer
	params  []*nn.Param
	data    *corpus
	stepper *stepper
}

// state is what a checkpoint holds. Its weights have one slice for each parameter that is not frozen.
type state struct {
	history
	weights [][]float32
	// first and second are Adam's moments.
	first, second [][]float32
	// average follows weights slowly, and is steadier. It is what is validated, and best is its best so far.
	average, best [][]float32
}

type history struct {
	// Fingerprint stands for the data and settings.
	Fingerprint string
	// Losses are on validation.
	Losses, TrainingLosses []float64
	Steps                  int
}

func newState(params []*nn.Param) *state {
	s := new(state)
	for _, w := range params {
		s.weights = append(s.weights, w.Data)
		for _, set := range []*[][]float32{&s.first, &s.second, &s.average, &s.best} {
			*set = append(*set, make([]float32, len(w.Data)))
		}
	}
	return s
}

func newRun(network nn.Layer, data *corpus, o Options) *run {
	params := slices.DeleteFunc(network.Params(), func(w *nn.Param) bool { return w.Frozen })
	if o.FreezeEmbeddings {
		params[0].Frozen = true // It stays in the state, since it is learned before the first epoch.
	}
	r := &run{state: *newState(params), Options: o, network: network, params: params, data: data}
	r.stepper = newStepper(network, data.reading, newAdam(r.params, &r.state, o.Settings))
	return r
}

func copyWeights(to, from [][]float32) {
	for i := range to {
		copy(to[i], from[i])
	}
}

// use points the network at a set of weights.
func (r *run) use(weights [][]float32) {
	for i, w := range r.params {
		w.Data = weights[i]
	}
}

// bestEpoch counts from 1, and is 0 before the first.
func (s *state) bestEpoch() int {
	if len(s.Losses) == 0 {
		return 0
	}
	return slices.Index(s.Losses, slices.Min(s.Losses)) + 1
}

// fit trains until it stops improving, and leaves the best weights in the network.
func (r *run) fit(ctx context.Context, vectors *published) error {
	if err := r.resume(); err != nil {
		return err
	}
	if len(r.Losses) == 0 {
		if err := r.start(ctx, vectors); err != nil {
			return err
		}
		copyWeights(r.average, r.weights)
	}
	for len(r.Losses) < r.Epochs && len(r.Losses)-r.bestEpoch() < r.Patience {
		trainingLoss, err := r.epoch(ctx)
		if err != nil {
			return err
		}
		r.use(r.average)
		_, loss := calibrate(r.data.validation, r.logits(r.data.validation))
		if !(loss+trainingLoss < math.Inf(1)) || slices.ContainsFunc(r.average, overflowsHalves) {
			return errDiverged
		}
		r.TrainingLosses = append(r.TrainingLosses, trainingLoss)
		if r.Losses = append(r.Losses, loss); r.bestEpoch() == len(r.Losses) {
			copyWeights(r.best, r.average)
		}
		if err := r.saveCheckpoint(); err != nil {
			return err
		}
	}
	r.use(r.best)
	r.state, r.stepper = state{history: r.history}, nil // With BERT these are gigabytes.
	return nil
}

// start does what is learned before the labels are.
func (r *run) start(ctx context.Context, vectors *published) error {
	switch table := r.params[0].Matrix; {
	case vectors != nil:
		vectors.fill(table)
	case r.Architecture.Recipe().Autoencoder:
		return r.pretrainLayers(ctx)
	case r.Embeddings != "":
		return learnWordVectors(ctx, table, r.data, r.Options)
	}
	return nil
}

func overflowsHalves(weights []float32) bool {
	return slices.ContainsFunc(weights, func(w float32) bool { return !(w > -65504 && w < 65504) })
}

// epoch returns the mean loss of its examples.
func (r *run) epoch(ctx context.Context) (loss float64, _ error) {
	r.use(r.weights)
	rng := rand.New(rand.NewPCG(r.Seed, streamFirstEpoch+uint64(len(r.Losses))))
	examples := r.data.augment(r.data.training, rng)
	rng.Shuffle(len(examples), func(i, j int) { examples[i], examples[j] = examples[j], examples[i] })
	progress := Progress{Stage: fmt.Sprint("epoch ", len(r.Losses)+1), Total: len(examples)}
	if len(r.Losses) > 0 {
		progress.ValidationLoss = r.Losses[len(r.Losses)-1]
	}
	for batch := range slices.Chunk(examples, r.BatchSize) {
		if err := ctx.Err(); err != nil {
			return 0, err
		}
		loss += r.stepper.step(batch, rng)
		r.followAverage(len(examples))
		progress.Done += len(batch)
		r.report(progress)
	}
	return loss / float64(len(examples)), nil
}

// followAverage moves the average a little towards the weights, so that it spans about an epoch.
func (r *run) followAverage(examples int) {
	const updatesPerEpoch = 16
	steps := (examples + r.BatchSize - 1) / r.BatchSize
	if interval := max(1, steps/updatesPerEpoch); r.Steps%interval == 0 {
		rate := max(1/float32(steps), 1/float32(r.Steps)) * float32(interval)
		for i, average := range r.average {
			kernel.Scale(average, 1-rate)
			kernel.AddScaled(average, r.weights[i], rate)
		}
	}
}

// logits runs the network, as it stands, on all cores.
func (r *run) logits(examples []example) [][]float32 {
	const batchSize = 32
	network := nn.Optimize(r.network)
	logits := make([][]float32, len(examples))
	workers := parallel.Workers()
	parallel.For(workers, func(worker int) {
		var pass nn.Pass
		b := batch{reading: r.data.reading}
		for first := worker * batchSize; first < len(examples); first += workers * batchSize {
			part := examples[first:min(first+batchSize, len(examples))]
			b.fill(part)
			outputs := pass.Infer(network, b.windows)
			for i := range part {
				logits[first+i], _ = b.join(outputs, i, len(r.data.labels))
			}
		}
	})
	return logits
}
