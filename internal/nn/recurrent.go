package nn

import (
	"cmp"
	"slices"

	"github.com/dialsieve/dialsieve/internal/kernel"
)

// Cell is the kind of a recurrent layer.
type Cell struct {
	// The projections have gates parts, and the state has states parts, the first of
	// which is the output. Every part is as wide as the layer.
	gates, states int
	step          func(state, x, u []float32)
	stepBack      func(dState, dx, du, state, x, u []float32)
}

// GRU is the gated recurrent unit.
var GRU = &Cell{gates: 3, states: 1, step: kernel.GRU, stepBack: kernel.GRUGrad}

// Recurrent describes a recurrent layer. Its output is Size wide in each direction.
type Recurrent struct {
	Cell          *Cell
	In, Size      int
	Bidirectional bool
	// Last keeps only each direction's final state: one row for each sequence.
	Last bool
}

type recurrent struct {
	Recurrent
	directions []direction
}

type direction struct {
	input *dense // in x (gates * size)
	state *dense // size x (gates * size)
}

// Named builds the layer.
func (r Recurrent) Named(name string) Layer {
	l := &recurrent{Recurrent: r}
	add := func(prefix string) {
		width := r.Cell.gates * r.Size
		l.directions = append(l.directions, direction{newDense(prefix+".input", r.In, width), newDense(prefix+".state", r.Size, width)})
	}
	add(name + ".forward")
	if r.Bidirectional {
		add(name + ".reverse")
	}
	return l
}

func (l *recurrent) Params() []*Param {
	var all []*Param
	for _, d := range l.directions {
		all = slices.Concat(all, d.input.Params(), d.state.Params())
	}
	return all
}

func (l *recurrent) Forward(p *Pass, x *Tensor) *Tensor {
	var y *Tensor
	if l.Last {
		y = p.summary(x, len(l.directions)*l.Size)
	} else {
		y = p.tensor(x.starts, len(l.directions)*l.Size)
	}
	order := longestFirst(p, x)
	for d := range l.directions {
		s := sweep{recurrent: l, index: d, x: l.directions[d].input.Forward(p, x), y: y, order: order}
		s.forward(p)
		if p.training() {
			kept := s
			p.record(func() { kept.backward(p) })
		}
	}
	return y
}

// longestFirst orders the sequences so that those still running at any step are a prefix.
func longestFirst(p *Pass, x *Tensor) []int32 {
	order := p.ints.take(x.sequences())
	for s := range order {
		order[s] = int32(s)
	}
	slices.SortFunc(order, func(a, b int32) int {
		return cmp.Compare(x.starts[b+1]-x.starts[b], x.starts[a+1]-x.starts[a])
	})
	return order
}

// sweep is one direction's walk over a batch. Slot i holds sequence order[i].
type sweep struct {
	*recurrent
	index int     // 0 forward, 1 reverse
	x, y  *Tensor // the projected input, and the whole layer's output
	order []int32
	// For each row of x, in training: the state before the step, and its projection.
	before, projected kernel.Matrix
}

func (s *sweep) length(slot int) int {
	_, length := s.x.span(int(s.order[slot]))
	return length
}

// row returns the row of x that a slot reads at step t.
func (s *sweep) row(slot, t int) int {
	first, length := s.x.span(int(s.order[slot]))
	if s.index == 1 {
		return first + length - 1 - t
	}
	return first + t
}

func (s *sweep) forward(p *Pass) {
	weights, running := s.directions[s.index].state, len(s.order)
	state, buffer := p.zeros(running, s.Cell.states*s.Size), p.matrix(running, s.x.Cols)
	hidden, out := state.ColRange(0, s.Size), s.y.ColRange(s.index*s.Size, s.Size)
	if p.training() {
		s.before, s.projected = p.matrix(s.x.Rows, state.Cols), p.matrix(s.x.Rows, s.x.Cols)
	}
	bias := kernel.Repeat(weights.bias.Data, running)
	u := &bias // the projection of the zero state
	for t := range s.length(0) {
		for s.length(running-1) <= t {
			running--
		}
		if t > 0 {
			u, buffer.Rows, bias.Rows, hidden.Rows = &buffer, running, running, running
			if t%2 == 0 {
				kernel.MatMul(buffer, bias, hidden, weights.weight.Matrix)
			} else {
				kernel.MatMulReversed(buffer, bias, hidden, weights.weight.Matrix)
			}
		}
		for slot := range running {
			row := s.row(slot, t)
			if p.training() {
				copy(s.before.Row(row), state.Row(slot))
				copy(s.projected.Row(row), u.Row(slot))
			}
			s.Cell.step(state.Row(slot), s.x.Row(row), u.Row(slot))
			if !s.Last {
				copy(out.Row(row), hidden.Row(slot))
			}
		}
	}
	if s.Last {
		for slot, sequence := range s.order {
			copy(out.Row(int(sequence)), hidden.Row(slot))
		}
	}
}

func (s *sweep) backward(p *Pass) {
	weights := s.directions[s.index].state
	transposed := p.transposed(weights.weight.Matrix)
	dState, du := p.zeros(len(s.order), s.before.Cols), p.matrix(len(s.order), s.x.Cols)
	dHidden, dOut := dState.ColRange(0, s.Size), p.Grad(s.y).ColRange(s.index*s.Size, s.Size)
	dx, dProjected := p.Grad(s.x), p.matrix(s.x.Rows, s.x.Cols)
	if s.Last {
		for slot, sequence := range s.order {
			copy(dHidden.Row(slot), dOut.Row(int(sequence)))
		}
	}
	running := 0
	for t := s.length(0) - 1; t >= 0; t-- {
		for running < len(s.order) && s.length(running) > t {
			running++
		}
		for slot := range running {
			row := s.row(slot, t)
			if !s.Last {
				kernel.Add(dHidden.Row(slot), dOut.Row(row))
			}
			s.Cell.stepBack(dState.Row(slot), dx.Row(row), du.Row(slot), s.before.Row(row), s.x.Row(row), s.projected.Row(row))
			copy(dProjected.Row(row), du.Row(slot))
		}
		if t > 0 {
			earlier := dHidden.RowRange(0, running)
			kernel.MatMul(earlier, earlier, du.RowRange(0, running), transposed)
		}
	}
	weights.addGradients(p, s.before.ColRange(0, s.Size), dProjected)
}
