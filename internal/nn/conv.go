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

func (l *conv) ahead() int { return l.width / 2 }

// Forward lays the sequences out with zeros between them. A window is then a run of
// memory, and all the windows are one matrix whose rows overlap.
func (l *conv) Forward(p *Pass, x *Tensor) *Tensor {
	windows := l.windows(l.spread(p, x, x.Matrix), l.behind())
	y, wide := p.tensor(x.starts, l.weight.Cols), p.matrix(windows.Rows, l.weight.Cols)
	l.multiply(p, wide, windows)
	l.eachSequence(x, y.Matrix, wide, func(packed, spread []float32) { copy(packed, spread) })
	if p.training() {
		p.record(func() { l.backward(p, x, y, windows) })
	}
	return y
}

// backward finds the input's gradient by convolving the output's with the taps in reverse.
func (l *conv) backward(p *Pass, x, y *Tensor, windows kernel.Matrix) {
	dy := l.spread(p, x, p.Grad(y))
	if l.addGradients(p, windows, dy.RowRange(l.ahead(), windows.Rows)); x.constant {
		return
	}
	reversed, dx := p.matrix(l.width*y.Cols, x.Cols), p.matrix(windows.Rows, x.Cols)
	for tap := range l.width {
		kernel.Transpose(reversed.RowRange((l.width-1-tap)*y.Cols, y.Cols), l.weight.RowRange(tap*x.Cols, x.Cols))
	}
	p.product(dx, l.windows(dy, l.ahead()), reversed)
	l.eachSequence(x, p.Grad(x), dx, kernel.Add)
}

// spread copies packed rows, with enough rows of zeros around each sequence.
func (l *conv) spread(p *Pass, layout *Tensor, packed kernel.Matrix) kernel.Matrix {
	m := p.matrix(packed.Rows+l.ahead()*(layout.sequences()+1), packed.Cols)
	for s, first := range layout.starts {
		clear(m.Data[(int(first)+s*l.ahead())*m.Cols:][:l.ahead()*m.Cols])
	}
	l.eachSequence(layout, packed, m.RowRange(l.ahead(), m.Rows-l.ahead()), func(packed, spread []float32) { copy(spread, packed) })
	return m
}

// windows has a row for each of spread's, from the first step to the last.
func (l *conv) windows(spread kernel.Matrix, behind int) kernel.Matrix {
	m := spread.RowRange(l.ahead()-behind, spread.Rows-2*l.ahead())
	m.Cols *= l.width
	return m
}

func (l *conv) eachSequence(layout *Tensor, packed, spread kernel.Matrix, visit func(packed, spread []float32)) {
	for s := range layout.sequences() {
		first, length := layout.span(s)
		visit(packed.Data[first*packed.Cols:][:length*packed.Cols], spread.Data[(first+s*l.ahead())*spread.Cols:][:length*spread.Cols])
	}
}

func (l *conv) Export(x Symbol) Symbol {
	g, in, filters := x.graph, l.weight.Rows/l.width, l.weight.Cols
	weight := x.is(g.Weights(l.weight.Name, l.weight.Packed(), l.width, in, filters)).named("wif").as("fiw")
	x = x.zeroPadded().as("bct")
	return x.is(g.OpWith("Conv", []string{x.name, weight.name, x.vector(l.bias)}, onnx.Ints("pads", l.behind(), l.ahead())))
}
