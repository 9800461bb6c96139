package nn

import (
	"math"

	"github.com/dialsieve/dialsieve/internal/kernel"
)

// activation applies a function to every element.
type activation struct {
	weightless
	export  func(x Symbol) Symbol
	forward func(y, x []float32)
	// backward finds the slope from the output or, with slopeAtInput, from the input.
	backward     func(dx, dy, at []float32)
	slopeAtInput bool
	// rising means that a greater input never gives a smaller output, even after rounding.
	rising bool
}

func operator(kind string) func(Symbol) Symbol {
	return func(x Symbol) Symbol { return x.then(kind) }
}

// ReLU returns the layer max(x, 0).
func ReLU() Layer {
	return &activation{export: operator("Relu"), forward: kernel.ReLU, backward: kernel.ReLUGrad, rising: true}
}

// Tanh returns the layer tanh(x).
func Tanh() Layer {
	return &activation{export: operator("Tanh"), forward: kernel.Tanh, backward: kernel.TanhGrad}
}

// Sigmoid returns the layer 1 / (1 + exp(-x)).
func Sigmoid() Layer {
	return &activation{export: operator("Sigmoid"), forward: kernel.Sigmoid, backward: kernel.SigmoidGrad}
}

// GELU returns BERT's smooth form of ReLU.
func GELU() Layer {
	export := func(x Symbol) Symbol {
		twiceBelow := x.then("Div", x.graph.Float(math.Sqrt2)).then("Erf").then("Add", x.graph.Float(1))
		return x.then("Mul", twiceBelow.name).then("Mul", x.graph.Float(0.5))
	}
	return &activation{export: export, forward: kernel.GELU, backward: kernel.GELUGrad, slopeAtInput: true}
}

func (l *activation) Forward(p *Pass, x *Tensor) *Tensor {
	y := p.tensor(x.starts, x.Cols)
	l.forward(y.Data, x.Data)
	if p.training() {
		at := y.Data
		if l.slopeAtInput {
			at = x.Data
		}
		p.record(func() { l.backward(p.Grad(x).Data, p.Grad(y).Data, at) })
	}
	return y
}

func (l *activation) Export(x Symbol) Symbol { return l.export(x) }
