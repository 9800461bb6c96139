package train

import (
	"math"

	"github.com/dialsieve/dialsieve/models"
)

// loss returns -log of the credit that the prediction earns, plus its cross-entropy with any teacher's,
// times its weight. It sets slopes to the derivative with respect to each calibrated logit.
func (e example) loss(slopes []float64, c models.Calibration, logits []float32) float64 {
	const tiny = 1e-300
	c.Apply(slopes, logits)
	right := tiny
	for class, credit := range e.credits {
		right += credit * slopes[class]
	}
	loss := -math.Log(right)
	for class, p := range slopes {
		slope := p - e.credits[class]*p/right
		if e.taught != nil {
			loss, slope = loss-e.taught[class]*math.Log(p+tiny), slope+p-e.taught[class]
		}
		slopes[class] = e.weight * slope
	}
	return e.weight * loss
}
