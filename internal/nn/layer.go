// Package nn holds the layers that networks are composed of.
//
// A batch is packed: its sequences' rows follow one another without padding, and no
// result depends on a sequence's neighbours. Layers hold only weights. All that a
// run changes lives in a [Pass], so one network serves many goroutines.
package nn

import (
	"math"
	"math/rand/v2"

	"github.com/dialsieve/dialsieve/internal/kernel"
)

// Layer is one step of a network.
type Layer interface {
	// Forward computes the output. In training it also records its backward step on p.
	Forward(p *Pass, x *Tensor) *Tensor
	// Export adds the same computation to an ONNX graph.
	Export(x Symbol) Symbol
	Params() []*Param
}

// Param is a named matrix of weights. A new layer's have a shape but no Data, so
// that a stored network can be checked before memory is taken for it.
type Param struct {
	kernel.Matrix
	Name string
	// Lookup marks a table of which a batch reads only a few rows.
	Lookup bool
	// Frozen weights are left as they are by training.
	Frozen bool
	// Starting values are uniform within bound of centre.
	centre, bound float64
}

func newParam(name string, rows, cols int, bound float64) *Param {
	return &Param{Name: name, Matrix: kernel.Matrix{Rows: rows, Cols: cols, Stride: cols}, bound: bound}
}

func glorotBound(in, out int) float64 { return math.Sqrt(6 / float64(in+out)) }

// Randomize gives a starting value to every weight that has none.
func Randomize(l Layer, rng *rand.Rand) {
	for _, w := range l.Params() {
		if w.Data != nil {
			continue
		}
		w.Data = make([]float32, w.Rows*w.Cols)
		for i := range w.Data {
			w.Data[i] = float32(w.centre + w.bound*(2*rng.Float64()-1))
		}
	}
}

// weightless is embedded by layers that have no parameters.
type weightless struct{}

func (weightless) Params() []*Param { return nil }

// Sequence runs its layers one after another.
type Sequence []Layer

// Forward implements [Layer].
func (s Sequence) Forward(p *Pass, x *Tensor) *Tensor {
	for _, l := range s {
		x = l.Forward(p, x)
	}
	return x
}

// Params implements [Layer].
func (s Sequence) Params() []*Param { return paramsOf(s...) }

func paramsOf(layers ...Layer) (all []*Param) {
	for _, l := range layers {
		all = append(all, l.Params()...)
	}
	return all
}

// Export implements [Layer].
func (s Sequence) Export(x Symbol) Symbol {
	for _, l := range s {
		x = l.Export(x)
	}
	return x
}
