package nn

import (
	"slices"

	"github.com/dialsieve/dialsieve/internal/kernel"
)

// Optimize rewrites a network for inference: dropout goes, an embedding and the product after it
// become one table, and weights are aligned. The result cannot be trained, and it does not follow
// later changes to the weights.
func Optimize(l Layer) Layer {
	switch l := l.(type) {
	case Sequence:
		return optimizeSequence(l)
	case Branches:
		return Branches(optimizeEach(l))
	case Stack:
		return Stack(optimizeEach(l))
	case residual:
		return residual{Optimize(l.Layer)}
	case *dense:
		if l.weight.Large() {
			return &packedDense{l, kernel.NewPanels(l.weight.Matrix)}
		}
		return l.aligned()
	case *conv:
		return &conv{l.aligned(), l.width}
	case *recurrent:
		return l.optimized(nil)
	}
	return l
}

func optimizeEach(layers []Layer) (fast []Layer) {
	for _, l := range layers {
		fast = append(fast, Optimize(l))
	}
	return fast
}

func optimizeSequence(layers Sequence) Sequence {
	layers = slices.DeleteFunc(slices.Clone(layers), func(l Layer) bool { _, ok := l.(dropout); return ok })
	for i := range len(layers) - 1 {
		if folded := fold(layers[i], layers[i+1]); folded != nil {
			return slices.Concat(optimizeEach(layers[:i]), Sequence{folded}, optimizeEach(layers[i+2:]))
		}
	}
	return optimizeEach(layers)
}

// fold returns nil unless the two layers can be one.
func fold(first, second Layer) Layer {
	const largestTable = 16 << 20 // floats
	tokens, ok := first.(*embedding)
	if !ok {
		return nil
	}
	switch l := second.(type) {
	case *conv:
		return foldConv(tokens, l)
	case Branches:
		return foldBranches(tokens, l)
	case *recurrent:
		if tokens.table.Rows*l.Cell.gates*l.Out() <= largestTable {
			return l.optimized(tokens)
		}
	}
	return nil
}

// foldBranches returns nil unless every branch starts with a convolution.
func foldBranches(tokens *embedding, branches Branches) Layer {
	var folded Branches
	for _, branch := range branches {
		layers, _ := branch.(Sequence)
		if len(layers) == 0 {
			return nil
		}
		first, ok := layers[0].(*conv)
		if !ok {
			return nil
		}
		folded = append(folded, append(Sequence{foldConv(tokens, first)}, optimizeSequence(layers[1:])...))
	}
	return folded
}

// optimized takes in the embedding before the layer, if it is given one.
func (l *recurrent) optimized(tokens *embedding) *recurrent {
	const fitsInCache = 32 << 10 // floats, near enough that widening halves costs more than it saves
	fast := &recurrent{Recurrent: l.Recurrent, name: l.name, tokens: tokens}
	for _, d := range l.directions {
		if w := d.state.weight; w.Rows*w.Cols > fitsInCache {
			d.halves = kernel.NewHalves(w.Matrix)
		}
		if d.state = d.state.aligned(); tokens == nil {
			d.project = Optimize(d.input)
		} else {
			table := kernel.NewMatrix(tokens.table.Rows, d.input.weight.Cols)
			kernel.MatMul(table, kernel.Repeat(d.input.bias.Data, table.Rows), tokens.table.Matrix, d.input.weight.Matrix)
			d.project = &embedding{&Param{Matrix: table}}
		}
		fast.directions = append(fast.directions, d)
	}
	return fast
}

// aligned starts every row of the weights on a cache line, so that no vector is read from two.
func (l *dense) aligned() *dense {
	weight := *l.weight
	weight.Matrix = kernel.Aligned(l.weight.Matrix)
	return &dense{&weight, l.bias}
}
