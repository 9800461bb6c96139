// Package train makes a model from labelled rows.
//
// The same rows and settings give the same weights, on any number of cores, as long as
// the processor runs the same kernels.
package train

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math/rand/v2"

	"github.com/x448/float16"

	"github.com/dialsieve/dialsieve/dataset"
	"github.com/dialsieve/dialsieve/evaluate"
	"github.com/dialsieve/dialsieve/internal/nn"
	"github.com/dialsieve/dialsieve/models"
)

// Result is a trained model, and what is known of it.
type Result struct {
	Model    *models.Model
	Settings Settings
	// Validation is measured on the rows that were held out. They also chose the epoch,
	// calibration and thresholds, so it flatters a little.
	Validation evaluate.Report
	// BestEpoch, counted from 1, is the one that was kept.
	BestEpoch int
	// Losses is the validation loss after each epoch.
	Losses []float64
	// Trials are those of any search, in order.
	Trials []Trial

	trainingRows int
}

// The random streams that a seed gives.
const (
	streamWeights = iota
	streamWordVectors
	streamFirstEpoch
	streamSpeech = 1<<32 + iota
	streamValidation
	streamVariants
	streamLinks
	streamSearch
)

// Train holds out an eighth of the rows by group, unless it is given validation rows, learns from the rest, and sets the
// calibration and thresholds on those held out. It uses all cores.
func Train(ctx context.Context, rows []dataset.Row, o Options) (*Result, error) {
	o, err := o.complete()
	if err != nil {
		return nil, err
	}
	data, err := prepare(ctx, rows, o)
	if err != nil {
		return nil, err
	}
	if o.Search > 1 {
		return search(ctx, data, o)
	}
	return learn(ctx, data, o)
}

func learn(ctx context.Context, data *corpus, o Options) (*Result, error) {
	vectors, err := o.publishedVectors(data)
	if err != nil {
		return nil, err
	}
	manifest := o.manifest()
	manifest.Inputs = data.inputs
	network, err := o.Architecture.Build(data.size(), manifest.Outputs(len(data.labels)))
	if err != nil {
		return nil, err
	}
	if o.bert != nil {
		if err := o.bert.Load(network.Params(), o.TunedLayers); err != nil {
			return nil, err
		}
	}
	nn.Randomize(network, rand.New(rand.NewPCG(o.Seed, streamWeights)))
	if bag, ok := network.(*nn.Bag); ok {
		bag.Count(data.sequences(), 2)
	}
	run := newRun(network, data, o)
	if err := run.fit(ctx, vectors); err != nil {
		return nil, err
	}

	manifest.Labels, manifest.Version = data.labels, cmp.Or(o.Version, roundToHalves(network))
	manifest.Training = models.Training{Losses: run.TrainingLosses, ValidationLosses: run.Losses, KeptEpoch: run.bestEpoch()}
	manifest.Calibration, _ = calibrate(data.validation, run.logits(data.validation))
	if o.PromoWeight < 1 {
		manifest.Calibration.PromoWeight = o.PromoWeight
	}
	if manifest.JudgesFraud() {
		if manifest.Thresholds, err = run.thresholds(ctx, manifest); err != nil {
			return nil, err
		}
	}
	model, err := models.New(manifest, data.vocabulary, network)
	if err != nil {
		return nil, err
	}
	outcomes, err := evaluate.RunModel(ctx, model, data.heldRows)
	return &Result{
		Model: model, Settings: o.Settings, Validation: evaluate.Summarize(outcomes),
		trainingRows: data.trainingRows, BestEpoch: run.bestEpoch(), Losses: run.Losses,
	}, err
}

// publishedVectors reads the file that Embeddings names, if it names one. Its vectors' size becomes the embedding's.
func (o Options) publishedVectors(data *corpus) (*published, error) {
	if o.Embeddings == "" || o.Embeddings == Word2Vec || o.Embeddings == FastText {
		return nil, nil
	}
	tokenizer, err := o.manifest().LoadTokenizer(nil)
	if err != nil {
		return nil, err
	}
	vectors, err := readVectors(o.Embeddings, data.vocabulary, tokenizer)
	if err == nil {
		o.Architecture.Sizes["embedding"] = vectors.size
	}
	return vectors, err
}

// roundToHalves rounds the weights to float16, which halves the bundle, before anything is
// measured on them. It returns a short digest of them.
func roundToHalves(network nn.Layer) string {
	var bits []byte
	for _, w := range network.Params() {
		for i, value := range w.Data {
			half := float16.Fromfloat32(value)
			w.Data[i], bits = half.Float32(), binary.LittleEndian.AppendUint16(bits, half.Bits())
		}
	}
	return fmt.Sprintf("%.4x", sha256.Sum256(bits))
}
