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

// SigmoidGrad adds dy to dx, times the slope where the output is y.
func SigmoidGrad(dx, dy, y []float32) {
	mustFit(len(dy) == len(dx) && len(y) == len(dx))
	active.sigmoidGrad(dx, dy, y)
}

func sigmoidGradGo(dx, dy, y []float32) {
	for i := range dx {
		dx[i] += dy[i] * y[i] * (1 - y[i])
	}
}

// Tanh sets y = tanh(x).
func Tanh(y, x []float32) {
	mustFit(len(x) == len(y))
	active.tanh(y, x)
}

func tanhGo(y, x []float32) {
	for i := range y {
		y[i] = tanh(x[i])
	}
}

// TanhGrad adds dy to dx, times the slope where the output is y.
func TanhGrad(dx, dy, y []float32) {
	mustFit(len(dy) == len(dx) && len(y) == len(dx))
	active.tanhGrad(dx, dy, y)
}

func tanhGradGo(dx, dy, y []float32) {
	for i := range dx {
		dx[i] += dy[i] * (1 - y[i]*y[i])
	}
}

// GELU sets y to x times the standard normal distribution's share below x.
func GELU(y, x []float32) {
	mustFit(len(x) == len(y))
	active.gelu(y, x)
}

func geluGo(y, x []float32) {
	for i := range y {
		y[i] = x[i] * float32(math.Erfc(-float64(x[i])/math.Sqrt2)/2)
	}
}

// GELUGrad adds dy to dx, times the slope where the input is x.
func GELUGrad(dx, dy, x []float32) {
	mustFit(len(dy) == len(dx) && len(x) == len(dx))
	active.geluGrad(dx, dy, x)
}

func geluGradGo(dx, dy, x []float32) {
	for i := range dx {
		at := float64(x[i])
		dx[i] += dy[i] * float32(math.Erfc(-at/math.Sqrt2)/2+at*math.Exp(-at*at/2)/math.Sqrt(2*math.Pi))
	}
}

// Softmax turns scores into shares of 1, in place.
func Softmax(y []float32) {
	top, sum := y[0], float32(0)
	for _, score := range y {
		if score > top {
			top = score
		}
	}
	active.exp(y, -top)
	for _, share := range y {
		sum += share
	}
	Scale(y, 1/sum)
}

// expGo sets y = exp(y + shift), where that is at most 1.
func expGo(y []float32, shift float32) {
	for i := range y {
		y[i] = float32(math.Exp(float64(y[i] + shift)))
	}
}

// SoftmaxGrad turns the gradient of the shares y into that of their scores, in place.
func SoftmaxGrad(d, y []float32) {
	mean := Dot(d, y)
	for i, share := range y {
		d[i] = share * (d[i] - mean)
	}
}

func sigmoid(x float32) float32 { return float32(1 / (1 + math.Exp(-float64(x)))) }

func tanh(x float32) float32 { return float32(math.Tanh(float64(x))) }
