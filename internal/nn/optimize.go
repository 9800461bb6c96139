package nn

import (
	"slices"

	"github.com/dialsieve/dialsieve/internal/kernel"
)

// Optimize rewrites a network for inference: dropout goes, an embedding and the product after it
// become one table, and weights are aligned. The result cannot be trained, and it does not follow
// later changes to the weights.
func Optimize(l Layer) Layer { return optimizer{}.layer(l) }

type optimizer struct{ bytes bool }

func (o optimizer) layer(l Layer) Layer {
	switch l := l.(type) {
	case Sequence:
		return o.sequence(l)
	case Branches:
		return Branches(o.each(l))
	case Stack:
		return Stack(o.each(l))
	case residual:
		return residual{o.layer(l.Layer)}
	case *dense:
		if l.weight.Large() && !o.bytes {
			return &packedDense{l, kernel.NewPanels(l.weight.Matrix)}
		}
		return o.dense(l)
	case *conv:
		return &conv{o.dense(l.dense), l.width}
	case *recurrent:
		return l.optimized(o, nil)
	}
	return l
}

func (o optimizer) each(layers []Layer) (fast []Layer) {
	for _, l := range layers {
		fast = append(fast, o.layer(l))
	}
	return fast
}

func (o optimizer) sequence(layers Sequence) Sequence {
	layers = slices.DeleteFunc(slices.Clone(layers), func(l Layer) bool { _, ok := l.(dropout); return ok })
	for i := range len(layers) - 1 {
		// Such an activation gives the same after a maximum, where it has less to do.
		if a, ok := layers[i].(*activation); ok && a.rising {
			if _, pools := layers[i+1].(maxPool); pools {
				layers[i], layers[i+1] = layers[i+1], layers[i]
			}
		}
	}
	for i := range len(layers) - 1 {
		if folded := o.fold(layers[i], layers[i+1]); folded != nil {
			return slices.Concat(o.each(layers[:i]), Sequence{folded}, o.each(layers[i+2:]))
		}
	}
	return o.each(layers)
}

// worthFolding reports whether a table with so many columns may take the embedding's place.
func (l *embedding) worthFolding(cols int) bool {
	const largest, mostGrowth = 32 << 20, 32 // floats, and times
	return cols <= mostGrowth*l.table.Cols && l.table.Rows*cols <= largest
}

// fold returns nil unless the two layers can be one.
func (o optimizer) fold(first, second Layer) Layer {
	tokens, ok := first.(*embedding)
	if !ok {
		return nil
	}
	switch l := second.(type) {
	case *conv:
		if tokens.worthFolding(l.width * l.weight.Cols) {
			return foldConv(tokens, l)
		}
	case Branches:
		return o.foldBranches(tokens, l)
	case *recurrent:
		if tokens.worthFolding(l.Cell.gates * l.Out()) {
			return l.optimized(o, tokens)
		}
	}
	return nil
}

// foldBranches returns nil unless every branch starts with a convolution.
func (o optimizer) foldBranches(tokens *embedding, branches Branches) Layer {
	var folded Branches
	cols := 0
	for _, branch := range branches {
		layers, _ := branch.(Sequence)
		if len(layers) == 0 {
			return nil
		}
		first, ok := layers[0].(*conv)
		if !ok {
			return nil
		}
		if cols += first.width * first.weight.Cols; !tokens.worthFolding(cols) {
			return nil
		}
		folded = append(folded, append(Sequence{foldConv(tokens, first)}, o.sequence(layers[1:])...))
	}
	return folded
}

// optimized takes in the embedding before the layer, if it is given one.
func (l *recurrent) optimized(o optimizer, tokens *embedding) *recurrent {
	const fitsInCache = 32 << 10 // floats, near enough that widening halves costs more than it saves
	fast := &recurrent{Recurrent: l.Recurrent, name: l.name, tokens: tokens}
	for _, d := range l.directions {
		switch w := d.state.weight; {
		case w.Rows*w.Cols <= fitsInCache:
			d.state = d.state.aligned()
		case o.bytes:
			d.state = o.dense(d.state)
		default:
			d.state, d.halves = d.state.aligned(), kernel.NewHalves(w.Matrix)
		}
		if tokens == nil {
			d.project = o.layer(d.input)
		} else {
			table := kernel.NewMatrix(tokens.table.Rows, d.input.weight.Cols)
			kernel.MatMul(table, kernel.Repeat(d.input.bias.Data, table.Rows), tokens.table.Matrix, d.input.weight.Matrix)
			d.project = &embedding{&Param{Matrix: table}}
		}
		fast.directions = append(fast.directions, d)
	}
	return fast
}

func (o optimizer) dense(l *dense) *dense {
	if o.bytes && l.weight.Rows*l.weight.Cols >= fewestQuantized {
		return &dense{l.weight, l.bias, kernel.NewBytes(l.weight.Matrix)}
	}
	return l.aligned()
}

// aligned starts every row of the weights on a cache line, so that no vector is read from two.
func (l *dense) aligned() *dense {
	weight := *l.weight
	weight.Matrix = kernel.Aligned(l.weight.Matrix)
	return &dense{weight: &weight, bias: l.bias}
}
