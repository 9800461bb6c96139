package train

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/optimize"

	"github.com/dialsieve/dialsieve/models"
)

// calibrate fits a scale and biases to held-out examples, which undoes both overconfidence
// and the balancing of classes. It also returns the mean loss that is left.
func calibrate(examples []example, logits [][]float32) (models.Calibration, float64) {
	classes := len(logits[0])
	// x is the log of the scale, then the biases.
	calibration := func(x []float64) models.Calibration { return models.Calibration{Scale: math.Exp(x[0]), Bias: x[1:]} }
	slopes := make([]float64, classes)
	objective := func(grad, x []float64) float64 {
		// A standard normal prior keeps a few easy rows from making the model certain.
		total, c := floats.Dot(x, x)/2, calibration(x)
		copy(grad, x)
		for i, e := range examples {
			total += e.loss(slopes, c, logits[i])
			for class, slope := range slopes {
				grad[0] += slope * c.Scale * float64(logits[i][class])
				grad[1+class] += slope
			}
		}
		return total
	}
	x, unused := make([]float64, 1+classes), make([]float64, 1+classes)
	problem := optimize.Problem{
		Func: func(x []float64) float64 { return objective(unused, x) },
		Grad: func(grad, x []float64) { objective(grad, x) },
	}
	// An error means that the search could go no further. Its best point stands.
	best, _ := optimize.Minimize(problem, x, &optimize.Settings{GradientThreshold: 1e-2, MajorIterations: 50}, &optimize.BFGS{})
	if best != nil && best.F < objective(unused, x) {
		x = best.X
	}
	return calibration(x), objective(unused, x) / float64(len(examples))
}
