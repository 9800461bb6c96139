package nn

import (
	"github.com/dialsieve/dialsieve/internal/kernel"
	"github.com/dialsieve/dialsieve/internal/onnx"
)

// attention sums up each sequence as a weighted mean of its steps.
type attention struct {
	score Layer // one column
}

// Attention returns a layer that weighs each step by its likeness to a learned context vector.
func Attention(name string, size int) Layer {
	return attention{Sequence{Dense(name+".project", size, size), Tanh(), Dense(name+".context", size, 1)}}
}

func (l attention) Params() []*Param { return l.score.Params() }

func (l attention) Forward(p *Pass, x *Tensor) *Tensor {
	scores, y := l.score.Forward(p, x), p.summary(x, x.Cols)
	for s := range x.sequences() {
		Attend(y.Row(s), x.column(scores.Matrix, s), x.rowsOf(x.Matrix, s))
	}
	if p.training() {
		p.record(func() {
			for s := range x.sequences() {
				AttendGrad(x.column(p.Grad(scores), s), x.rowsOf(p.Grad(x), s), p.Grad(y).Row(s), x.column(scores.Matrix, s), x.rowsOf(x.Matrix, s))
			}
		})
	}
	return y
}

// Attend turns scores into shares, in place, and sets y to the mean of x's rows by those shares.
func Attend(y, scores []float32, x kernel.Matrix) {
	kernel.Softmax(scores)
	clear(y)
	for row, share := range scores {
		kernel.AddScaled(y, x.Row(row), share)
	}
}

// AttendGrad sets dScores and adds to dx, given the shares that Attend left.
func AttendGrad(dScores []float32, dx kernel.Matrix, dy, shares []float32, x kernel.Matrix) {
	for row, share := range shares {
		dScores[row] = kernel.Dot(dy, x.Row(row))
		kernel.AddScaled(dx.Row(row), dy, share)
	}
	kernel.SoftmaxGrad(dScores, shares)
}

func (l attention) Export(x Symbol) Symbol {
	x = x.columnsLast()
	time := x.axis('t')
	shares := l.score.Export(x).then("Add", x.lowPadding().name).with("Softmax", onnx.Int("axis", time))
	return x.is(x.graph.OpWith("ReduceSum", []string{x.then("Mul", shares.name).name, x.graph.Ints(time)}, onnx.Int("keepdims", 0))).without('t')
}
