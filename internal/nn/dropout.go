package nn

import (
	"math/rand/v2"

	"github.com/dialsieve/dialsieve/internal/kernel"
)

// dropout zeroes a share of the elements in training and scales up the rest.
type dropout struct {
	weightless
	rate    float64
	spatial bool
}

// Dropout returns a layer that drops each element with the given probability.
func Dropout(rate float64) Layer { return dropout{rate: rate} }

// SpatialDropout returns a layer that drops each column with the given probability, for a whole sequence.
func SpatialDropout(rate float64) Layer { return dropout{rate: rate, spatial: true} }

func (l dropout) Forward(p *Pass, x *Tensor) *Tensor {
	if !p.training() {
		return x
	}
	y, maskRows := p.tensor(x.starts, x.Cols), x.Rows
	if y.constant = x.constant; l.spatial {
		maskRows = x.sequences()
	}
	masks := p.matrix(maskRows, x.Cols)
	// each pairs the parts of two matrices with their part of the mask.
	each := func(a, b kernel.Matrix, s int, visit func(a, b, mask []float32)) {
		first, length := x.span(s)
		if !l.spatial {
			from, to := first*x.Cols, (first+length)*x.Cols
			visit(a.Data[from:to], b.Data[from:to], masks.Data[from:to])
			return
		}
		for row := first; row < first+length; row++ {
			visit(a.Row(row), b.Row(row), masks.Row(s))
		}
	}
	for s := range x.sequences() {
		var rng rand.PCG
		rng.Seed(p.seeds[s], uint64(len(p.tape))) // The place on the tape tells one dropout layer from another.
		if first, length := x.span(s); l.spatial {
			l.fill(masks.Row(s), &rng)
		} else {
			l.fill(masks.Data[first*x.Cols:][:length*x.Cols], &rng)
		}
		each(y.Matrix, x.Matrix, s, func(y, x, mask []float32) {
			clear(y)
			kernel.AddProduct(y, x, mask)
		})
	}
	p.record(func() {
		for s := 0; s < x.sequences() && !x.constant; s++ {
			each(p.Grad(x), p.Grad(y), s, kernel.AddProduct)
		}
	})
	return y
}

// fill spends one random byte on each element, so the rate is rounded to 256ths.
func (l dropout) fill(mask []float32, rng *rand.PCG) {
	cutoff := uint64(l.rate*256 + 0.5)
	factors := [2]float32{256 / float32(256-cutoff), 0}
	var bits uint64
	for i := range mask {
		if i%8 == 0 {
			bits = rng.Uint64()
		}
		mask[i] = factors[(bits&255-cutoff)>>63]
		bits >>= 8
	}
}

func (dropout) Export(x Symbol) Symbol { return x }
