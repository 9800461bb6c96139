package train

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/dialsieve/dialsieve/models"
)

// loss returns -log of the credit that the prediction earns, times its weight.
// It sets slopes to the derivative with respect to each calibrated logit.
func (e example) loss(slopes []float64, c models.Calibration, logits []float32) float64 {
	c.Apply(slopes, logits)
	right := 1e-300
	for class, credit := range e.credits {
		right += credit * slopes[class]
	}
	for class, credit := range e.credits {
		slopes[class] -= credit * slopes[class] / right
	}
	floats.Scale(e.weight, slopes)
	return -e.weight * math.Log(right)
}
