package evaluate

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/dialsieve/dialsieve/detector"
)

func TestACurveByHand(t *testing.T) {
	c := sweep([]scored{{0.05, false}, {0.5, true}, {1, true}, {0.5, false}, {0.9, true}, {0.01, false}})
	for threshold, want := range map[float64][2]int{1.1: {0, 0}, 1: {1, 0}, 0.6: {2, 0}, 0.5: {3, 1}, 0: {3, 3}} {
		p := c.At(threshold)
		assert.Equal(t, want, [2]int{p.Caught, p.Alarms}, threshold)
	}
	assert.Len(t, slices.Collect(c.Points()), 5)
	bins := c.Reliability()
	assert.Equal(t, []Bin{{2, 0.5, 0.5}, {2, 0.95, 1}}, []Bin{bins[5], bins[9]})
	assert.InDelta(t, (0.06+0+0.1)/6, float64(c.calibrationError()), 1e-12)
}

func TestAForecastDoesNotTrustSeeingNoFalseAlarm(t *testing.T) {
	fraud := outcome("", "fraud", detector.Fraud, 0.9)
	r := Summarize(append(slices.Repeat([]Outcome{outcome("", "normal", detector.Normal, 0.1)}, 100), fraud))
	f := r.Curve.At(0.5).Forecast(0.01)
	assert.InDelta(t, 0.01+0.99*0.005, float64(f.Flagged), 1e-12)
	assert.InDelta(t, 0.01/(0.01+0.99*0.005), float64(f.Precision), 1e-12)
	assert.InDelta(t, 0.01/(0.01+0.99*(1-math.Pow(0.05, 1./100))), float64(f.LeastPrecision), 1e-9)
	assert.Equal(t, r.RarePrecision, r.Curve.At(0.5).Forecast(0.001).Precision)
	assert.InDelta(t, 1, float64(r.Curve.At(0).Forecast(0.01).Flagged), 1e-12)
	assert.Equal(t, "-", Summarize([]Outcome{fraud}).RarePrecision.String())
}
