// Package evaluate measures models on labelled rows, from raw text through a Detector.
package evaluate

import (
	"context"
	"errors"
	"fmt"

	"github.com/dialsieve/dialsieve/dataset"
	"github.com/dialsieve/dialsieve/detector"
	"github.com/dialsieve/dialsieve/internal/parallel"
	"github.com/dialsieve/dialsieve/registry"
)

// Outcome is what a Detector made of one row.
type Outcome struct {
	Row    dataset.Row
	Result detector.Result
	Err    error
}

// Run judges every row on all cores, as input of the key's modality. With no language in
// the key, rows are routed by script. A row's own error goes into its Outcome.
func Run(ctx context.Context, d *detector.Detector, key registry.Key, rows []dataset.Row) ([]Outcome, error) {
	if err := dataset.CheckLabels(rows); err != nil {
		return nil, err
	}
	outcomes := make([]Outcome, len(rows))
	parallel.For(len(rows), func(i int) {
		o := &outcomes[i]
		if o.Row = rows[i]; key.Modality == registry.Call {
			o.Result, o.Err = d.DetectCall(ctx, detector.Call{Transcript: o.Row.Text, Language: key.Language})
		} else {
			o.Result, o.Err = d.DetectSMS(ctx, detector.SMS{Text: o.Row.Text, Language: key.Language})
		}
	})
	for _, o := range outcomes {
		if errors.Is(o.Err, detector.ErrNoModel) {
			return nil, o.Err
		}
	}
	return outcomes, ctx.Err()
}

// RunModel is [Run] with a Detector that has only this model, and is told its language.
func RunModel(ctx context.Context, model registry.Model, rows []dataset.Row) ([]Outcome, error) {
	var models registry.Registry
	if err := models.Add(model); err != nil {
		return nil, err
	}
	return Run(ctx, detector.New(detector.WithRegistry(&models)), model.Info().Key, rows)
}

// Fit trains the model that will judge one fold, counted from 0, on the rows of the others.
type Fit func(ctx context.Context, fold int, rows []dataset.Row) (registry.Model, error)

// CrossValidate judges each of k folds with a model that never saw it, nor a row of its groups.
func CrossValidate(ctx context.Context, rows []dataset.Row, k int, seed uint64, fit Fit) ([]Outcome, error) {
	if k < 2 || k > len(rows) {
		return nil, fmt.Errorf("%d folds: there must be at least 2, and no more than there are rows", k)
	}
	if err := dataset.CheckLabels(rows); err != nil {
		return nil, err
	}
	rows = dataset.ResolveSpam(rows)
	folds := dataset.Folds(rows, k, seed)
	var all []Outcome
	for fold := range k {
		rest, held := dataset.Split(rows, folds, fold)
		model, err := fit(ctx, fold, rest)
		if err != nil {
			return nil, fmt.Errorf("fold %d: %w", fold+1, err)
		}
		outcomes, err := RunModel(ctx, model, held)
		if err != nil {
			return nil, err
		}
		all = append(all, outcomes...)
	}
	return all, nil
}
