package nn

import (
	"github.com/dialsieve/dialsieve/internal/kernel"
	"github.com/dialsieve/dialsieve/internal/parallel"
)

// Quantize is [Optimize] with the larger products in 8 bits, where the processor has kernels for that.
// The result is only for running.
func Quantize(l Layer) Layer { return optimizer{bytes: kernel.HasBytes()}.layer(l) }

// fewestQuantized weights make quantising the input pay.
const fewestQuantized = 8 << 10

// multiplyBytes sets y = x·weight + bias.
func (l *dense) multiplyBytes(p *Pass, y, x kernel.Matrix) {
	mark := p.floats
	quantized, sums := p.matrix(x.Rows, kernel.QuantizedCols(x.Cols)), p.matrix(x.Rows, 64)
	kernel.Quantize(quantized, x)
	if x.Rows*l.weight.Rows*l.weight.Cols < worthSharing {
		for panel := range l.bytes.Panels() {
			l.bytes.Multiply(y, l.bias.Data, quantized, sums, panel)
		}
	} else {
		// Only the last panel can be short, so no two use sums.
		l.shareBytes(y, quantized, sums)
	}
	p.floats.rewind(mark)
}

func (l *dense) shareBytes(y, quantized, sums kernel.Matrix) {
	parallel.For(l.bytes.Panels(), func(panel int) { l.bytes.Multiply(y, l.bias.Data, quantized, sums, panel) })
}
