package report

import (
	"maps"
	"slices"
	"strings"

	"github.com/dialsieve/dialsieve/evaluate"
)

// A forecast from fewer false alarms than this is marked as rough.
const fewAlarms = 10

// threshold is a row of the table for choosing one.
type threshold struct {
	evaluate.Point
	Expected evaluate.Forecast
	// Own names the model's actions that start here.
	Own   string
	Rough bool
}

func (o Options) thresholds(c evaluate.Curve) (rows []threshold) {
	actions := map[float64][]string{0.1: nil, 0.3: nil, 0.5: nil, 0.7: nil, 0.8: nil, 0.9: nil, 0.95: nil, 0.99: nil, 0.999: nil}
	if len(o.Judges) == 1 {
		own := o.Judges[0].Manifest.Thresholds
		actions[own.Review] = append(actions[own.Review], "Review")
		actions[own.Block] = append(actions[own.Block], "Block")
		delete(actions, 0)
	}
	for _, at := range slices.Sorted(maps.Keys(actions)) {
		p := c.At(at)
		if p.Caught+p.Alarms == 0 && actions[at] == nil && len(rows) > 0 {
			continue
		}
		rows = append(rows, threshold{p, p.Forecast(o.FraudShare), strings.Join(actions[at], ", "), p.Alarms < fewAlarms})
	}
	return rows
}
