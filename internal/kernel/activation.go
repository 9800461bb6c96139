package kernel

import "math"

// ReLU sets y = max(x, 0).
func ReLU(y, x []float32) {
	mustFit(len(x) == len(y))
	active.relu(y, x)
}

func reluGo(y, x []float32) {
	for i := range y {
		y[i] = max(x[i], 0)
	}
}

// ReLUGrad adds dy to dx wherever the output y is positive.
func ReLUGrad(dx, dy, y []float32) {
	mustFit(len(dy) == len(dx) && len(y) == len(dx))
	active.reluGrad(dx, dy, y)
}

func reluGradGo(dx, dy, y []float32) {
	for i := range dx {
		if y[i] > 0 {
			dx[i] += dy[i]
		}
	}
}

// Sigmoid sets y = 1 / (1 + exp(-x)).
func Sigmoid(y, x []float32) {
	mustFit(len(x) == len(y))
	active.sigmoid(y, x)
}

func sigmoidGo(y, x []float32) {
	for i := range y {
		y[i] = sigmoid(x[i])
	}
}

func sigmoid(x float32) float32 { return float32(1 / (1 + math.Exp(-float64(x)))) }

func tanh(x float32) float32 { return float32(math.Tanh(float64(x))) }
