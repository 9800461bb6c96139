package nn

import (
	"github.com/dialsieve/dialsieve/internal/kernel"
	"github.com/dialsieve/dialsieve/internal/parallel"
)

// worthSharing multiplications take far longer than waking a core.
const worthSharing = 20 << 20

// packedDense is a large dense layer for inference. It shares a long product among the cores.
type packedDense struct {
	*dense
	panels kernel.Panels
}

func (l *packedDense) Forward(p *Pass, x *Tensor) *Tensor {
	y := p.tensor(x.starts, l.weight.Cols)
	bias := kernel.Repeat(l.bias.Data, y.Rows)
	if x.Rows*l.weight.Rows*l.weight.Cols < worthSharing {
		l.panels.Multiply(y.Matrix, bias, x.Matrix, 0, len(l.panels))
		return y
	}
	parallel.For(len(l.panels), func(n int) { l.panels.Multiply(y.Matrix, bias, x.Matrix, n, n+1) })
	return y
}
