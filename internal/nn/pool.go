package nn

import (
	"github.com/dialsieve/dialsieve/internal/kernel"
	"github.com/dialsieve/dialsieve/internal/onnx"
)

// maxPool keeps each column's maximum over runs of size steps. The last run may be short.
type maxPool struct {
	weightless
	size int
}

// MaxPool returns a layer that shortens sequences by a factor of size.
func MaxPool(size int) Layer { return maxPool{size: size} }

// MaxOverTime returns a layer that sums up each sequence by its columns' maxima.
func MaxOverTime() Layer { return maxPool{size: wholeSequence} }

const wholeSequence = 1 << 30

func (l maxPool) Forward(p *Pass, x *Tensor) *Tensor {
	y := p.tensor(p.starts(x.sequences(), func(s int) int {
		_, length := x.span(s)
		return (length + l.size - 1) / l.size
	}), x.Cols)
	l.eachRun(x, func(out, first, end int) {
		best := y.Row(out)
		kernel.Max(best, x.Row(first), x.Row(end-1))
		for row := first + 1; row < end-1; row++ {
			kernel.Max(best, best, x.Row(row))
		}
	})
	if p.training() {
		p.record(func() { l.backward(x, y, p.Grad(x), p.Grad(y)) })
	}
	return y
}

// backward gives each gradient to the first step that holds the maximum.
func (l maxPool) backward(x, y *Tensor, dx, dy kernel.Matrix) {
	l.eachRun(x, func(out, first, end int) {
		grads, last := dy.Row(out), (end-1)*x.Cols
		for col, best := range y.Row(out) {
			at := first*x.Cols + col
			for at < last && x.Data[at] != best {
				at += x.Cols
			}
			dx.Data[at] += grads[col]
		}
	})
}

func (l maxPool) eachRun(x *Tensor, visit func(out, first, end int)) {
	out := 0
	for s := range x.sequences() {
		first, length := x.span(s)
		for row := first; row < first+length; row += l.size {
			visit(out, row, min(row+l.size, first+length))
			out++
		}
	}
}

func (l maxPool) Export(x Symbol) Symbol {
	if l.size == wholeSequence {
		return x.then("Add", x.lowPadding().name).with("ReduceMax", onnx.Ints("axes", x.axis('t')), onnx.Int("keepdims", 0)).without('t')
	}
	x = x.as("bct")
	y := x.then("Add", x.lowPadding().name).
		with("MaxPool", onnx.Ints("kernel_shape", l.size), onnx.Ints("strides", l.size), onnx.Ints("pads", 0, l.size-1))
	y.lengths = x.is(x.lengths).then("Add", x.graph.Int(l.size-1)).then("Div", x.graph.Int(l.size)).name
	return y
}
