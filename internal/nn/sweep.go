package nn

import (
	"cmp"
	"slices"

	"github.com/dialsieve/dialsieve/internal/kernel"
)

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
			switch halves := s.directions[s.index].halves; {
			case weights.bytes != nil:
				weights.multiplyBytes(p, buffer, hidden)
			case running == 1 && halves != nil:
				halves.Multiply(buffer.Row(0), weights.bias.Data, hidden.Row(0), t%2 == 1)
			case t%2 == 0:
				kernel.MatMul(buffer, bias, hidden, weights.weight.Matrix)
			default:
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
