package nn

import (
	"github.com/dialsieve/dialsieve/internal/kernel"
	"github.com/dialsieve/dialsieve/internal/onnx"
)

type residual struct{ Layer }

// Residual returns a layer that adds the output of the given ones to their input.
// If they sum a sequence up, that one row is added to each of its steps.
func Residual(layers ...Layer) Layer { return residual{Sequence(layers)} }

func (l residual) Forward(p *Pass, x *Tensor) *Tensor {
	change, y := l.Layer.Forward(p, x), p.tensor(x.starts, x.Cols)
	copy(y.Data, x.Data)
	eachAddend(x, y.Matrix, change.Matrix, kernel.Add)
	if p.training() {
		p.record(func() {
			kernel.Add(p.Grad(x).Data, p.Grad(y).Data)
			eachAddend(x, p.Grad(y), p.Grad(change), func(dy, dChange []float32) { kernel.Add(dChange, dy) })
		})
	}
	return y
}

// eachAddend pairs the parts of a sum with the parts of the change that they get.
func eachAddend(layout *Tensor, sum, change kernel.Matrix, visit func(sum, change []float32)) {
	if change.Rows == sum.Rows {
		visit(sum.Data, change.Data)
		return
	}
	for s := range layout.sequences() {
		for row := layout.starts[s]; row < layout.starts[s+1]; row++ {
			visit(sum.Row(int(row)), change.Row(s))
		}
	}
}

func (l residual) Export(x Symbol) Symbol {
	change := l.Layer.Export(x)
	if len(change.axes) < len(x.axes) {
		change = change.then("Unsqueeze", x.graph.Ints(0)).named("t" + change.axes)
	}
	return x.then("Add", change.as(x.axes).name)
}

// Branches runs its layers on the same input, and joins their columns. They must agree in their rows.
type Branches []Layer

// Params implements [Layer].
func (b Branches) Params() []*Param { return paramsOf(b...) }

// Forward implements [Layer].
func (b Branches) Forward(p *Pass, x *Tensor) *Tensor {
	outputs, cols := p.lists.take(len(b)), 0
	for i, l := range b {
		outputs[i] = l.Forward(p, x)
		cols += outputs[i].Cols
	}
	y, first := p.tensor(outputs[0].starts, cols), 0
	for _, part := range outputs {
		for row := range y.Rows {
			copy(y.Row(row)[first:], part.Row(row))
		}
		if at := first; p.training() {
			p.record(func() {
				for row := range y.Rows {
					kernel.Add(p.Grad(part).Row(row), p.Grad(y).Row(row)[at:][:part.Cols])
				}
			})
		}
		first += part.Cols
	}
	return y
}

// Export implements [Layer].
func (b Branches) Export(x Symbol) Symbol {
	y := b[0].Export(x)
	parts := []string{y.name}
	for _, l := range b[1:] {
		parts = append(parts, l.Export(x).as(y.axes).name)
	}
	return y.is(x.graph.OpWith("Concat", parts, onnx.Int("axis", y.axis('c'))))
}
