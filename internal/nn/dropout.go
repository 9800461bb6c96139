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
	mask := p.matrix(x.Rows, x.Cols)
	for s := range x.sequences() {
		first, length := x.span(s)
		var rng rand.PCG
		rng.Seed(p.seeds[s], uint64(len(p.tape))) // The place on the tape tells one dropout layer from another.
		if !l.spatial {
			l.fill(mask.Data[first*x.Cols:][:length*x.Cols], &rng)
			continue
		}
		l.fill(mask.Row(first), &rng)
		for row := first + 1; row < first+length; row++ {
			copy(mask.Row(row), mask.Row(first))
		}
	}
	y := p.tensor(x.starts, x.Cols)
	clear(y.Data)
	kernel.AddProduct(y.Data, x.Data, mask.Data)
	p.record(func() { kernel.AddProduct(p.Grad(x).Data, p.Grad(y).Data, mask.Data) })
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
