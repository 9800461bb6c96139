package kernel

import "math"

// Add sets y += x.
func Add(y, x []float32) { AddScaled(y, x, 1) }

// AddScaled sets y += a*x.
func AddScaled(y, x []float32, a float32) {
	mustFit(len(x) == len(y))
	active.addScaled(y, x, a)
}

func addScaledGo(y, x []float32, a float32) {
	x = x[:len(y)]
	for i := range y {
		y[i] += a * x[i]
	}
}

// Scale sets y *= a.
func Scale(y []float32, a float32) { active.scale(y, a) }

func scaleGo(y []float32, a float32) {
	for i := range y {
		y[i] *= a
	}
}

// AddProduct sets y += a*b, element by element.
func AddProduct(y, a, b []float32) {
	mustFit(len(a) == len(y) && len(b) == len(y))
	active.addProduct(y, a, b)
}

func addProductGo(y, a, b []float32) {
	for i := range y {
		y[i] += a[i] * b[i]
	}
}

// Max sets y to the greater of a and b, element by element.
func Max(y, a, b []float32) {
	mustFit(len(a) == len(y) && len(b) == len(y))
	active.maximum(y, a, b)
}

func maximumGo(y, a, b []float32) {
	for i := range y {
		y[i] = max(a[i], b[i])
	}
}

// Dot returns the sum of a*b.
func Dot(a, b []float32) float32 {
	mustFit(len(a) == len(b))
	return active.dot(a, b)
}

func dotGo(a, b []float32) (sum float32) {
	for i := range a {
		sum += a[i] * b[i]
	}
	return sum
}

// Adam moves the moments m and v towards the gradient g and its square, then
// steps the weights w. Bias correction belongs in the rate. A keep below 1 is AdamW's decay.
func Adam(w, g, m, v []float32, rate, beta1, beta2, epsilon, keep float32) {
	mustFit(len(g) == len(w) && len(m) == len(w) && len(v) == len(w))
	active.adam(w, g, m, v, rate, beta1, beta2, epsilon, keep)
}

func adamGo(w, g, m, v []float32, rate, beta1, beta2, epsilon, keep float32) {
	for i, grad := range g {
		m[i] = grad + beta1*(m[i]-grad)
		v[i] = grad*grad + beta2*(v[i]-grad*grad)
		w[i] = keep*w[i] - rate*m[i]/(float32(math.Sqrt(float64(v[i])))+epsilon)
	}
}
