package nn

import "github.com/dialsieve/dialsieve/internal/kernel"

// activation applies a function to every element.
type activation struct {
	weightless
	operator string // in ONNX
	forward  func(y, x []float32)
	backward func(dx, dy, y []float32)
}

// ReLU returns the layer max(x, 0).
func ReLU() Layer {
	return &activation{operator: "Relu", forward: kernel.ReLU, backward: kernel.ReLUGrad}
}

// Tanh returns the layer tanh(x).
func Tanh() Layer {
	return &activation{operator: "Tanh", forward: kernel.Tanh, backward: kernel.TanhGrad}
}

func (l *activation) Forward(p *Pass, x *Tensor) *Tensor {
	y := p.tensor(x.starts, x.Cols)
	l.forward(y.Data, x.Data)
	if p.training() {
		p.record(func() { l.backward(p.Grad(x).Data, p.Grad(y).Data, y.Data) })
	}
	return y
}

func (l *activation) Export(x Symbol) Symbol { return x.then(l.operator) }
