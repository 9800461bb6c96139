package train

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/dialsieve/dialsieve/dataset"
	"github.com/dialsieve/dialsieve/detector"
	"github.com/dialsieve/dialsieve/evaluate"
	"github.com/dialsieve/dialsieve/models"
	"github.com/dialsieve/dialsieve/registry"
)

// Blocking has to be earned: on at least blockGroups distinct normal validation rows, at
// most falseBlocks of them may be blocked.
const (
	blockGroups = 1000
	falseBlocks = 0.001
)

// thresholds judges the held-out rows. A call counts by the worst that it gets while it happens.
func (r *run) thresholds(ctx context.Context, manifest models.Manifest) (t registry.Thresholds, err error) {
	if r.Review > 0 && !r.AllowBlock {
		return registry.Thresholds{Review: r.Review, Block: r.Block}, nil // There is nothing to measure.
	}
	manifest.Thresholds = registry.Thresholds{Review: 0.5}
	model, err := models.New(manifest, r.data.vocabulary, r.network)
	if err != nil {
		return t, err
	}
	d, run := detector.New(detector.WithModels(model)), evaluate.Run
	if r.Key.Modality == registry.Call {
		run = evaluate.RunLive
	}
	outcomes, err := run(ctx, d, r.Key, r.data.heldRows)
	return chooseThresholds(outcomes, r.Settings), err
}

func chooseThresholds(outcomes []evaluate.Outcome, s Settings) registry.Thresholds {
	normal := slices.DeleteFunc(slices.Clone(outcomes), func(o evaluate.Outcome) bool { return o.Row.Label != dataset.Normal })
	slices.SortStableFunc(normal, func(a, b evaluate.Outcome) int { return cmp.Compare(b.Result.Score, a.Result.Score) })
	rows := make([]dataset.Row, len(normal))
	for i, o := range normal {
		rows[i] = o.Row
	}
	// sparing returns the lowest threshold that flags no more than a share of the rows, by number and by weight.
	weights := sourceWeights(rows)
	sparing := func(share float64) float64 {
		allowed, flagged := share*float64(len(rows)), 0.0
		for i, weight := range weights {
			if flagged += weight; max(flagged, float64(i+1)) > allowed {
				return min(1, math.Nextafter(normal[i].Result.Score, 2))
			}
		}
		return 0
	}

	t := registry.Thresholds{Review: cmp.Or(s.Review, max(0.5, sparing(s.FalseAlarms)))}
	if s.Block > 0 {
		t.Block = max(s.Block, t.Review)
	} else if s.AllowBlock && len(rows) > 0 && slices.Max(dataset.Groups(rows))+1 >= blockGroups {
		t.Block = max(0.99, t.Review, sparing(falseBlocks))
	}
	return t
}
