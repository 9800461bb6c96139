package nn

import (
	"github.com/dialsieve/dialsieve/internal/kernel"
	"github.com/dialsieve/dialsieve/internal/onnx"
)

type firstStep struct{ weightless }

// FirstStep returns a layer that sums up each sequence by its first step.
func FirstStep() Layer { return firstStep{} }

func (firstStep) Forward(p *Pass, x *Tensor) *Tensor {
	y := p.summary(x, x.Cols)
	for s := range y.Rows {
		copy(y.Row(s), x.Row(int(x.starts[s])))
	}
	if p.training() {
		p.record(func() {
			for s := range y.Rows {
				kernel.Add(p.Grad(x).Row(int(x.starts[s])), p.Grad(y).Row(s))
			}
		})
	}
	return y
}

func (firstStep) Export(x Symbol) Symbol {
	return x.is(x.graph.OpWith("Gather", []string{x.name, x.graph.Int(0)}, onnx.Int("axis", x.axis('t')))).without('t')
}

type steps struct {
	weightless
	n int
}

// Steps returns a layer that cuts a summary's columns into a sequence of n steps.
func Steps(n int) Layer { return steps{n: n} }

func (l steps) Forward(p *Pass, x *Tensor) *Tensor {
	return relay(p, x, p.tensor(p.starts(x.sequences(), func(int) int { return l.n }), x.Cols/l.n))
}

// relay gives y the floats of x, in another shape.
func relay(p *Pass, x, y *Tensor) *Tensor {
	copy(y.Data, x.Data)
	if p.training() {
		p.record(func() { kernel.Add(p.Grad(x).Data, p.Grad(y).Data) })
	}
	return y
}

func (l steps) Export(x Symbol) Symbol {
	g := x.graph
	y := x.as("bc").then("Reshape", g.Ints(0, l.n, -1)).named("btc")
	y.lengths = g.Op("Expand", g.Int(l.n), g.OpWith("Shape", []string{y.name}, onnx.Int("end", 1)))
	return y
}

type flatten struct{ weightless }

// Flatten returns a layer that lays each sequence's steps side by side. All must be equally long.
func Flatten() Layer { return flatten{} }

func (flatten) Forward(p *Pass, x *Tensor) *Tensor {
	return relay(p, x, p.summary(x, len(x.Data)/x.sequences()))
}

func (flatten) Export(x Symbol) Symbol { return x.as("btc").with("Flatten").named("bc") }
