package nn

import "github.com/dialsieve/dialsieve/internal/kernel"

// dense maps each row x to x·weight + bias.
type dense struct {
	weight *Param // in x out
	bias   *Param // 1 x out
	// bytes is set by Quantize.
	bytes *kernel.Bytes
}

// Dense returns a fully connected layer.
func Dense(name string, in, out int) Layer { return newDense(name, in, out) }

func newDense(name string, in, out int) *dense {
	return &dense{weight: newParam(name+".weight", in, out, glorotBound(in, out)), bias: newParam(name+".bias", 1, out, 0)}
}

func (l *dense) Params() []*Param { return []*Param{l.weight, l.bias} }

func (l *dense) Forward(p *Pass, x *Tensor) *Tensor {
	y := p.tensor(x.starts, l.weight.Cols)
	l.multiply(p, y.Matrix, x.Matrix)
	if p.training() {
		p.record(func() {
			if !x.constant {
				kernel.AddProductWithTransposed(p.Grad(x), p.Grad(y), l.weight.Matrix)
			}
			l.addGradients(p, x.Matrix, p.Grad(y))
		})
	}
	return y
}

func (l *dense) multiply(p *Pass, y, x kernel.Matrix) {
	if l.bytes != nil {
		l.multiplyBytes(p, y, x)
		return
	}
	kernel.MatMul(y, kernel.Repeat(l.bias.Data, y.Rows), x, l.weight.Matrix)
}

func (l *dense) addGradients(p *Pass, x, dy kernel.Matrix) {
	p.terms = append(p.terms, term{param: l.weight, x: x, dy: dy})
	p.addColumnSums(l.bias, dy)
}

func (l *dense) Export(x Symbol) Symbol {
	return x.columnsLast().then("MatMul", x.matrix(l.weight)).then("Add", x.vector(l.bias))
}
