package nn

import (
	"math"

	"github.com/dialsieve/dialsieve/internal/kernel"
	"github.com/dialsieve/dialsieve/internal/onnx"
)

// SelfAttention returns scaled dot-product attention with several heads, which must divide size.
func SelfAttention(name string, size, heads int) Layer {
	return Sequence{Dense(name+".qkv", size, 3*size), dotProduct{heads: heads, width: size / heads}, Dense(name+".mix", size, size)}
}

// dotProduct reads rows of queries, keys and values, each in heads parts of one width.
type dotProduct struct {
	weightless
	heads, width int
}

func (l dotProduct) scale() float32 { return float32(1 / math.Sqrt(float64(l.width))) }

func (l dotProduct) head(m kernel.Matrix, h int) kernel.Matrix { return m.ColRange(h*l.width, l.width) }

func (l dotProduct) split(m kernel.Matrix, h int) (q, k, v kernel.Matrix) {
	return l.head(m, h), l.head(m, l.heads+h), l.head(m, 2*l.heads+h)
}

func (l dotProduct) Forward(p *Pass, x *Tensor) *Tensor {
	y := p.tensor(x.starts, l.heads*l.width)
	var kept []kernel.Matrix
	for s := range x.sequences() {
		for h := range l.heads {
			mark := p.floats
			q, k, v := l.split(x.rowsOf(x.Matrix, s), h)
			shares := p.matrix(q.Rows, q.Rows)
			p.product(shares, q, p.transposed(k))
			kernel.Scale(shares.Data, l.scale())
			for row := range shares.Rows {
				kernel.Softmax(shares.Row(row))
			}
			p.product(l.head(y.rowsOf(y.Matrix, s), h), shares, v)
			if p.training() {
				kept = append(kept, shares)
			} else {
				p.floats.rewind(mark)
			}
		}
	}
	if p.training() {
		l.record(p, x, y, kept)
	}
	return y
}

// record takes one place on the tape whatever the batch, since later dropout is seeded by that place.
func (l dotProduct) record(p *Pass, x, y *Tensor, shares []kernel.Matrix) {
	p.record(func() {
		for i := range shares {
			l.backward(p, x, y, i/l.heads, i%l.heads, shares[i])
		}
	})
}

func (l dotProduct) backward(p *Pass, x, y *Tensor, s, h int, shares kernel.Matrix) {
	q, k, v := l.split(x.rowsOf(x.Matrix, s), h)
	dq, dk, dv := l.split(x.rowsOf(p.Grad(x), s), h)
	dy, dScores := l.head(y.rowsOf(p.Grad(y), s), h), p.matrix(q.Rows, q.Rows)
	kernel.AddTransposedProduct(dv, shares, dy)
	p.product(dScores, dy, p.transposed(v))
	for row := range shares.Rows {
		kernel.SoftmaxGrad(dScores.Row(row), shares.Row(row))
	}
	kernel.Scale(dScores.Data, l.scale())
	kernel.MatMul(dq, dq, dScores, k)
	kernel.AddTransposedProduct(dk, dScores, q)
}

// Export has an axis h for the heads.
func (l dotProduct) Export(x Symbol) Symbol {
	g := x.graph
	x = x.as("btc")
	parts := g.Node("Split", []string{x.name}, 3, onnx.Int("axis", 2))
	byHead := func(part int, axes string) Symbol {
		return x.is(parts[part]).then("Reshape", g.Ints(0, 0, l.heads, l.width)).named("bthc").as(axes)
	}
	padding := x.lowPadding().as("bct").then("Unsqueeze", g.Ints(1))
	shares := byHead(0, "bhtc").then("MatMul", byHead(1, "bhct").name).then("Mul", g.Float(l.scale())).then("Add", padding.name).then("Softmax")
	return shares.then("MatMul", byHead(2, "bhtc").name).as("bthc").then("Reshape", g.Ints(0, 0, l.heads*l.width)).named("btc")
}
