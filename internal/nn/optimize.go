package nn

import "github.com/dialsieve/dialsieve/internal/kernel"

// Optimize rewrites a network for inference: dropout goes, and an embedding and the
// convolution after it become one table. The result cannot be trained, and it does
// not follow later changes to the weights.
func Optimize(l Layer) Layer {
	layers, ok := l.(Sequence)
	if !ok {
		return l
	}
	var out Sequence
	for _, next := range layers {
		switch next := next.(type) {
		case dropout:
			continue
		case *conv:
			if len(out) == 1 {
				if tokens, ok := out[0].(*embedding); ok {
					out[0] = foldConv(tokens, next)
					continue
				}
			}
		}
		out = append(out, Optimize(next))
	}
	return out
}

// tokenConv is a convolution over embeddings with the products done in advance.
type tokenConv struct {
	weightless
	// A token's row holds what it adds to the outputs around it, earliest first.
	table        kernel.Matrix
	bias         []float32
	width, ahead int
}

func foldConv(tokens *embedding, c *conv) *tokenConv {
	in, filters := tokens.table.Cols, c.weight.Cols
	table := kernel.NewMatrix(tokens.table.Rows, c.width*filters)
	zero := kernel.Repeat(make([]float32, filters), table.Rows)
	for tap := range c.width {
		kernel.MatMul(table.ColRange((c.width-1-tap)*filters, filters), zero, tokens.table.Matrix, c.weight.RowRange(tap*in, in))
	}
	return &tokenConv{table: table, bias: c.bias.Data, width: c.width, ahead: c.width - 1 - c.behind()}
}

func (l *tokenConv) Forward(p *Pass, x *Tensor) *Tensor {
	y := p.tensor(x.starts, len(l.bias))
	for row := range y.Rows {
		copy(y.Row(row), l.bias)
	}
	for s := range x.sequences() {
		first, length := x.span(s)
		for row := first; row < first+length; row++ {
			share, outputs := overlap(l.table.Row(int(x.ids[row])), y.Matrix, row-l.ahead, l.width, first, first+length)
			kernel.Add(outputs, share)
		}
	}
	return y
}
