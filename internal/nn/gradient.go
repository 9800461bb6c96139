package nn

import "github.com/dialsieve/dialsieve/internal/kernel"

// term is one summand of a parameter's gradient, left unevaluated: transpose(x)·dy,
// or for a lookup table the rows of dy, each added to the row that ids names.
type term struct {
	param *Param
	x, dy kernel.Matrix
	ids   []int32
}

var one = []float32{1}

// addColumnSums records a gradient that is the sum of dy's rows, as a bias's is.
func (p *Pass) addColumnSums(w *Param, dy kernel.Matrix) {
	p.terms = append(p.terms, term{param: w, x: kernel.Repeat(one, dy.Rows), dy: dy})
}

// AddGradient adds the gradient of w's rows, from first on, to dst, and marks in
// touched the rows of a lookup table that it changed.
//
// Summing is left until now so that passes need no gradient buffers of their own, and
// so that a batch gives the same sum, bit for bit, however it is split among passes.
func (p *Pass) AddGradient(w *Param, first int, dst kernel.Matrix, touched []bool) {
	for i := range p.terms {
		t := &p.terms[i]
		switch {
		case t.param != w:
		case w.Lookup:
			for step, id := range t.ids {
				if row := int(id) - first; row >= 0 && row < dst.Rows {
					kernel.Add(dst.Row(row), t.dy.Row(step))
					touched[row] = true
				}
			}
		default:
			kernel.AddTransposedProduct(dst, t.x.ColRange(first, dst.Rows), t.dy)
		}
	}
}
