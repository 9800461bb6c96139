package train

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/dialsieve/dialsieve/models"
)

// loss returns -log of the summed probability of the example's classes, times its weight.
// It sets slopes to the derivative with respect to each calibrated logit.
func (e example) loss(slopes []float64, c models.Calibration, logits []float32) float64 {
	c.Apply(slopes, logits)
	right := 1e-300
	for _, class := range e.classes {
		right += slopes[class]
	}
	for _, class := range e.classes {
		slopes[class] -= slopes[class] / right
	}
	floats.Scale(e.weight, slopes)
	return -e.weight * math.Log(right)
}
