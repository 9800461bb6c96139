package nn

import (
	"github.com/dialsieve/dialsieve/internal/kernel"
	"github.com/dialsieve/dialsieve/internal/onnx"
)

// conv is a dense layer over each step's window of neighbours, with zeros past the
// ends of a sequence. An even width reaches one step further ahead than behind.
type conv struct {
	*dense // (width * in) x filters
	width  int
}

// Conv returns a convolution over time that keeps the sequences' lengths.
func Conv(name string, in, filters, width int) Layer {
	return &conv{newDense(name, width*in, filters), width}
}

func (l *conv) behind() int { return (l.width - 1) / 2 }

func (l *conv) Forward(p *Pass, x *Tensor) *Tensor {
	windows := p.tensor(x.starts, l.width*x.Cols)
	clear(windows.Data)
	eachWindow(x, l.width, l.behind(), windows.Matrix, x.Matrix, func(window, steps []float32) { copy(window, steps) })
	if p.training() {
		p.record(func() {
			eachWindow(x, l.width, l.behind(), p.Grad(windows), p.Grad(x), func(window, steps []float32) { kernel.Add(steps, window) })
		})
	}
	return l.dense.Forward(p, windows)
}

// eachWindow pairs every row of windows with the run of rows of steps that it covers.
func eachWindow(layout *Tensor, width, behind int, windows, steps kernel.Matrix, visit func(window, steps []float32)) {
	for s := range layout.sequences() {
		first, length := layout.span(s)
		for row := first; row < first+length; row++ {
			visit(overlap(windows.Row(row), steps, row-behind, width, first, first+length))
		}
	}
}

// overlap lays a window over width rows of steps, starting at row at, and returns the
// parts of both that lie within the rows from first up to end.
func overlap(window []float32, steps kernel.Matrix, at, width, first, end int) (inWindow, inSteps []float32) {
	from, to := max(at, first), min(at+width, end)
	return window[(from-at)*steps.Cols : (to-at)*steps.Cols], steps.Data[from*steps.Cols : to*steps.Cols]
}

func (l *conv) Export(x Symbol) Symbol {
	g, in, filters := x.graph, l.weight.Rows/l.width, l.weight.Cols
	weight := x.is(g.Weights(l.weight.Name, l.weight.Data, l.width, in, filters)).named("wif").as("fiw")
	x = x.zeroPadded().as("bct")
	return x.is(g.OpWith("Conv", []string{x.name, weight.name, x.vector(l.bias)}, onnx.Ints("pads", l.behind(), l.width-1-l.behind())))
}
