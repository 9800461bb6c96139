package kernel

// GRU advances the state h by one step. x and u are the input's and the state's
// projections, biases included, each in three parts: update, reset, candidate.
// The reset gate applies after the projection, as in PyTorch and cuDNN.
func GRU(h, x, u []float32) {
	mustFit(len(x) == 3*len(h) && len(u) == len(x))
	active.gru(h, x, u)
}

func gruGo(h, x, u []float32) {
	for i := range h {
		z, _, n := gruGates(x[i:], u[i:], len(h))
		h[i] = n + z*(h[i]-n)
	}
}

func gruGates(x, u []float32, size int) (z, r, n float32) {
	z = sigmoid(x[0] + u[0])
	r = sigmoid(x[size] + u[size])
	return z, r, tanh(x[2*size] + r*u[2*size])
}

// GRUGrad takes one step back. Given the step's arguments h, x and u, it sets dx
// and du, and turns dh from the new state's gradient into the part of the old
// state's that does not pass through u.
func GRUGrad(dh, dx, du, h, x, u []float32) {
	mustFit(len(dh) == len(h) && len(x) == 3*len(h) && len(u) == len(x) && len(dx) == len(x) && len(du) == len(x))
	active.gruGrad(dh, dx, du, h, x, u)
}

func gruGradGo(dh, dx, du, h, x, u []float32) {
	size := len(h)
	for i := range h {
		z, r, n := gruGates(x[i:], u[i:], size)
		dz := dh[i] * (h[i] - n) * z * (1 - z)
		dn := dh[i] * (1 - z) * (1 - n*n)
		dr := dn * u[2*size+i] * r * (1 - r)
		dx[i], dx[size+i], dx[2*size+i] = dz, dr, dn
		du[i], du[size+i], du[2*size+i] = dz, dr, dn*r
		dh[i] *= z
	}
}
