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
	"github.com/dialsieve/dialsieve/registry"
	"github.com/dialsieve/dialsieve/tokenize"
)

// messageWindow is the tokens of about four concatenated message parts.
const messageWindow = 128

// Result is a trained model, and what is known of it.
type Result struct {
	Model    *models.Model
	Settings Settings
	// Validation is measured on the rows that were held out. They also chose the epoch,
	// calibration and thresholds, so it flatters a little.
	Validation evaluate.Report
	// TrainingRows were learned from. BestEpoch, counted from 1, is the one that was kept.
	TrainingRows, BestEpoch int
	// Losses is the validation loss after each epoch.
	Losses []float64
}

// The random streams that a seed gives.
const (
	streamWeights = iota
	streamWordVectors
	streamFirstEpoch
)

// Train holds out an eighth of the rows by group, learns from the rest, and sets the
// calibration and thresholds on those held out. It uses all cores.
func Train(ctx context.Context, rows []dataset.Row, o Options) (*Result, error) {
	o, err := o.complete()
	if err != nil {
		return nil, err
	}
	data, err := prepare(rows, o.Settings)
	if err != nil {
		return nil, err
	}
	manifest := models.Manifest{
		Info:         registry.Info{Name: o.Name, Version: cmp.Or(o.Version, "unsaved"), Key: o.Key, Thresholds: registry.Thresholds{Review: 0.5}},
		Architecture: o.Architecture, Normalizer: tokenize.NormalizerVersion, Tokenizer: o.Tokenizer,
		Window: messageWindow, Labels: data.labels, Calibration: models.Uncalibrated(len(data.labels)),
	}
	if err := manifest.Check(); err != nil {
		return nil, err
	}
	network, err := o.Architecture.Build(data.vocabulary.Len(), len(data.labels))
	if err != nil {
		return nil, err
	}
	nn.Randomize(network, rand.New(rand.NewPCG(o.Seed, streamWeights)))
	run := newRun(network, data, o)
	if err := run.fit(ctx); err != nil {
		return nil, err
	}

	digest := roundToHalves(network)
	manifest.Version = cmp.Or(o.Version, digest)
	manifest.Calibration, _ = calibrate(data.validation, run.validationLogits())
	_, outcomes, err := validate(ctx, manifest, data, network)
	if err != nil {
		return nil, err
	}
	manifest.Thresholds = chooseThresholds(outcomes, o.Settings)
	model, outcomes, err := validate(ctx, manifest, data, network)
	if err != nil {
		return nil, err
	}
	return &Result{
		Model: model, Settings: o.Settings, Validation: evaluate.Summarize(outcomes),
		TrainingRows: len(data.training), BestEpoch: run.bestEpoch(), Losses: run.Losses,
	}, nil
}

func validate(ctx context.Context, manifest models.Manifest, data *corpus, network nn.Layer) (*models.Model, []evaluate.Outcome, error) {
	model, err := models.New(manifest, data.vocabulary, network)
	if err != nil {
		return nil, nil, err
	}
	outcomes, err := evaluate.RunModel(ctx, model, data.heldRows)
	return model, outcomes, err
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
