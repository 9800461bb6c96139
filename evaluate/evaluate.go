// Package evaluate measures models on labelled rows, from raw text through a Detector.
package evaluate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/dialsieve/dialsieve/dataset"
	"github.com/dialsieve/dialsieve/detector"
	"github.com/dialsieve/dialsieve/internal/parallel"
	"github.com/dialsieve/dialsieve/models"
	"github.com/dialsieve/dialsieve/registry"
)

// Outcome is what a Detector made of one row.
type Outcome struct {
	Row    dataset.Row
	Result detector.Result
	Err    error
	// Fold, counted from 0, is the one that [CrossValidate] judged it in.
	Fold int
}

// Input returns a row as [Run] gives it to a Detector.
func Input(key registry.Key, row dataset.Row) detector.Input {
	if key.Modality == registry.Call || key.Modality == registry.CDR {
		return detector.Call{Transcript: row.Text, Profile: row.Profile, Language: key.Language}
	}
	return detector.SMS{Text: row.Text, Language: key.Language}
}

// Run judges the rows as one batch, as input of the key's modality. With no language in
// the key, rows are routed by script. A row's own error goes into its Outcome.
func Run(ctx context.Context, d *detector.Detector, key registry.Key, rows []dataset.Row) ([]Outcome, error) {
	return judgeAll(ctx, rows, func(outcomes []Outcome) {
		inputs := make([]detector.Input, len(rows))
		for i, row := range rows {
			inputs[i] = Input(key, row)
		}
		for i, o := range d.DetectAll(ctx, inputs) {
			outcomes[i] = Outcome{Row: rows[i], Result: o.Result, Err: o.Err}
		}
	})
}

// RunLive is [Run] for calls that are fed 20 characters at a time. A row's result is its peak.
func RunLive(ctx context.Context, d *detector.Detector, key registry.Key, rows []dataset.Row) ([]Outcome, error) {
	return judgeAll(ctx, rows, func(outcomes []Outcome) {
		parallel.For(len(rows), func(i int) {
			r, err := peak(ctx, d, key.Language, rows[i].Text)
			outcomes[i] = Outcome{Row: rows[i], Result: r, Err: err}
		})
	})
}

func judgeAll(ctx context.Context, rows []dataset.Row, fill func([]Outcome)) ([]Outcome, error) {
	if err := dataset.CheckFraudLabels(rows); err != nil {
		return nil, err
	}
	outcomes := make([]Outcome, len(rows))
	fill(outcomes)
	for _, o := range outcomes {
		if errors.Is(o.Err, detector.ErrNoModel) {
			return nil, o.Err
		}
	}
	return outcomes, ctx.Err()
}

// RunModel is [Run] with a Detector that has only this model, and is told its language. A bundle
// with labels of its own, which no Detector takes, gives each row its likeliest one.
func RunModel(ctx context.Context, model registry.Model, rows []dataset.Row) ([]Outcome, error) {
	if bundle, ok := model.(*models.Model); ok && !bundle.Manifest().JudgesFraud() {
		return classify(ctx, bundle, rows)
	}
	d := detector.New(detector.WithModels(model))
	if err := d.Warm(ctx); err != nil {
		return nil, err
	}
	return Run(ctx, d, model.Info().Key, rows)
}

func classify(ctx context.Context, model *models.Model, rows []dataset.Row) ([]Outcome, error) {
	labels := model.Manifest().Labels
	for _, row := range rows {
		if !slices.Contains(labels, row.Label) {
			return nil, &dataset.RowError{Line: row.Line, Err: fmt.Errorf("the label %.40q is not one of the model's: %q", row.Label, labels)}
		}
	}
	outcomes := make([]Outcome, len(rows))
	parallel.For(len(rows), func(i int) {
		o := &outcomes[i]
		o.Row = rows[i]
		switch p, err := model.Classify(ctx, o.Row.Text); {
		case errors.Is(err, registry.ErrTooLittle):
			o.Result.Label = detector.Unknown
		case err != nil:
			o.Err = err
		default:
			o.Result.Label = detector.Label(slices.MaxFunc(labels, func(a, b string) int { return cmp.Compare(p[a], p[b]) }))
		}
	})
	return outcomes, ctx.Err()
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
		for _, o := range outcomes {
			o.Fold = fold
			all = append(all, o)
		}
	}
	return all, nil
}

// Evade returns the recall under each of the [Evasions].
func Evade(ctx context.Context, d *detector.Detector, key registry.Key, rows []dataset.Row) (map[string]Share, error) {
	recalls := map[string]Share{}
	for _, e := range Evasions() {
		outcomes, err := Run(ctx, d, key, e.Apply(rows))
		if err != nil {
			return nil, err
		}
		recalls[e.Name] = measure(outcomes).Recall
	}
	return recalls, nil
}
