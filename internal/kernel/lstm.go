package kernel

// LSTM advances a state, which is the output h followed by the cell c, by one step. x and u are the
// input's and the output's projections, biases included, each in four parts: input, output, forget, candidate.
func LSTM(state, x, u []float32) {
	size := len(state) / 2
	mustFit(len(state) == 2*size && len(x) == 4*size && len(u) == len(x))
	active.lstm(state[:size], state[size:], x, u)
}

func lstmGo(h, c, x, u []float32) {
	for at := range h {
		i, o, f, g := lstmGates(x[at:], u[at:], len(h))
		c[at] = f*c[at] + i*g
		h[at] = o * tanh(c[at])
	}
}

func lstmGates(x, u []float32, size int) (i, o, f, g float32) {
	return sigmoid(x[0] + u[0]), sigmoid(x[size] + u[size]), sigmoid(x[2*size] + u[2*size]), tanh(x[3*size] + u[3*size])
}

// LSTMGrad takes one step back, as [GRUGrad] does.
func LSTMGrad(dState, dx, du, state, x, u []float32) {
	size := len(state) / 2
	mustFit(len(state) == 2*size && len(dState) == len(state) && len(x) == 4*size && len(u) == len(x) && len(dx) == len(x) && len(du) == len(x))
	active.lstmGrad(dState[:size], dState[size:], dx, state[size:], x, u)
	copy(du, dx)
	clear(dState[:size])
}

func lstmGradGo(dh, dc, dx, c, x, u []float32) {
	size := len(c)
	for at := range c {
		i, o, f, g := lstmGates(x[at:], u[at:], size)
		out := tanh(f*c[at] + i*g)
		d := dc[at] + dh[at]*o*(1-out*out)
		dx[at], dx[size+at], dx[2*size+at], dx[3*size+at] = d*g*i*(1-i), dh[at]*out*o*(1-o), d*c[at]*f*(1-f), d*i*(1-g*g)
		dc[at] = d * f
	}
}
