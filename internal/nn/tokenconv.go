package nn

import (
	"cmp"
	"fmt"
	"math"

	"github.com/dialsieve/dialsieve/internal/kernel"
)

// tokenConv is a convolution over embeddings with the products done in advance.
type tokenConv struct {
	weightless
	name string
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
	return &tokenConv{name: c.weight.Name, table: table, bias: c.bias.Data, width: c.width, ahead: c.ahead()}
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

// overlap lays a window over width rows of steps, starting at row at, and returns the
// parts of both that lie within the rows from first up to end.
func overlap(window []float32, steps kernel.Matrix, at, width, first, end int) (inWindow, inSteps []float32) {
	from, to := max(at, first), min(at+width, end)
	return window[(from-at)*steps.Cols : (to-at)*steps.Cols], steps.Data[from*steps.Cols : to*steps.Cols]
}

// Export looks up each tap's share in a table of its own, with one more row, of zeros, for padding.
func (l *tokenConv) Export(x Symbol) Symbol {
	g, tokens, filters := x.graph, l.table.Rows, len(l.bias)
	ids := x.is(g.Op("Where", x.within().name, x.name, g.Int(tokens))).then("Pad", g.Ints(0, l.width-1-l.ahead, 0, l.ahead), g.Int(tokens))
	shares := make([]string, l.width)
	for tap := range shares {
		table, part := kernel.NewMatrix(tokens+1, filters), l.table.ColRange((l.width-1-tap)*filters, filters)
		for row := range tokens {
			copy(table.Row(row), part.Row(row))
			if tap == l.width-1-l.ahead { // This tap is never over padding, so it carries the bias.
				kernel.Add(table.Row(row), l.bias)
			}
		}
		end := cmp.Or(tap+1-l.width, math.MaxInt32)
		shifted := ids.then("Slice", g.Ints(tap), g.Ints(end), g.Ints(1))
		shares[tap] = g.Op("Gather", g.Weights(fmt.Sprint(l.name, ".tap", tap), table.Data, table.Rows, filters), shifted.name)
	}
	return x.is(g.Op("Sum", shares...)).named("btc")
}
