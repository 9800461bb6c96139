package nn

import (
	"math"

	"github.com/dialsieve/dialsieve/internal/kernel"
	"github.com/dialsieve/dialsieve/internal/onnx"
)

// layerNorm gives each row a mean of 0 and a variance of 1, then a learned gain and bias.
type layerNorm struct {
	gain, bias *Param // 1 x size
	epsilon    float64
}

// LayerNorm returns layer normalisation, which adds epsilon to the variance.
func LayerNorm(name string, size int, epsilon float64) Layer {
	l := layerNorm{newParam(name+".gain", 1, size, 0), newParam(name+".bias", 1, size, 0), epsilon}
	l.gain.centre = 1
	return l
}

func (l layerNorm) Params() []*Param { return []*Param{l.gain, l.bias} }

func (l layerNorm) Forward(p *Pass, x *Tensor) *Tensor {
	y, standard, scales := p.tensor(x.starts, x.Cols), p.matrix(x.Rows, x.Cols), p.matrix(1, x.Rows).Data
	ones, n := p.matrix(1, x.Cols).Data, float32(x.Cols)
	for i := range ones {
		ones[i] = 1
	}
	for row := range x.Rows {
		z := standard.Row(row)
		copy(z, x.Row(row))
		kernel.AddScaled(z, ones, -kernel.Dot(z, ones)/n)
		scales[row] = float32(1 / math.Sqrt(float64(kernel.Dot(z, z)/n)+l.epsilon))
		kernel.Scale(z, scales[row])
		copy(y.Row(row), l.bias.Data)
		kernel.AddProduct(y.Row(row), z, l.gain.Data)
	}
	if p.training() {
		p.record(func() {
			dx, dy, dz, dGain := p.Grad(x), p.Grad(y), p.matrix(1, x.Cols).Data, p.zeros(x.Rows, x.Cols)
			for row, scale := range scales {
				z := standard.Row(row)
				clear(dz)
				kernel.AddProduct(dz, dy.Row(row), l.gain.Data)
				kernel.AddScaled(dx.Row(row), dz, scale)
				kernel.AddScaled(dx.Row(row), ones, -scale*kernel.Dot(dz, ones)/n)
				kernel.AddScaled(dx.Row(row), z, -scale*kernel.Dot(dz, z)/n)
				kernel.AddProduct(dGain.Row(row), dy.Row(row), z)
			}
			p.addColumnSums(l.gain, dGain)
			p.addColumnSums(l.bias, dy)
		})
	}
	return y
}

func (l layerNorm) Export(x Symbol) Symbol {
	x = x.columnsLast()
	return x.is(x.graph.OpWith("LayerNormalization", []string{x.name, x.vector(l.gain), x.vector(l.bias)}, onnx.Float("epsilon", float32(l.epsilon))))
}
