package nn

import (
	"slices"

	"github.com/dialsieve/dialsieve/internal/kernel"
)

// Pass is the scratch space of one run of a network. The zero value is ready to use,
// by one goroutine at a time.
type Pass struct {
	floats    arena[float32]
	ints, ids arena[int32]
	tensors   arena[Tensor]
	lists     arena[*Tensor]

	// seeds has each sequence's dropout seed in training, and is nil otherwise.
	seeds []uint64
	tape  []func()
	terms []term
}

// Infer runs the network on sequences of token ids, none of them empty.
func (p *Pass) Infer(network Layer, sequences [][]int32) *Tensor {
	return p.Train(network, sequences, nil)
}

// Train is Infer with dropout, seeded for each sequence, and prepares for Backward.
func (p *Pass) Train(network Layer, sequences [][]int32, seeds []uint64) *Tensor {
	p.floats.reset()
	p.ints.reset()
	p.ids.reset()
	p.tensors.reset()
	p.lists.reset()
	p.seeds, p.tape, p.terms = seeds, p.tape[:0], p.terms[:0]

	starts := p.starts(len(sequences), func(s int) int { return len(sequences[s]) })
	x := p.tensor(starts, 0)
	x.ids = p.ids.take(x.Rows)
	for s, ids := range sequences {
		copy(x.ids[starts[s]:], ids)
	}
	y := network.Forward(p, x)
	if !p.training() {
		p.ids.wipe() // Ids spell out the text, which is not ours to keep.
	}
	return y
}

// Grad returns the loss's gradient with respect to t, which starts as zeros.
// The caller of Train fills in the output's before Backward.
func (p *Pass) Grad(t *Tensor) kernel.Matrix {
	if t.grad.Data == nil {
		t.grad = p.zeros(t.Rows, t.Cols)
	}
	return t.grad
}

// Backward carries the output's gradient back through the network.
// [Pass.AddGradient] then gives the weights' gradients.
func (p *Pass) Backward() {
	for _, step := range slices.Backward(p.tape) {
		step()
	}
}

func (p *Pass) training() bool { return p.seeds != nil }

func (p *Pass) record(backward func()) { p.tape = append(p.tape, backward) }

// matrix has arbitrary contents.
func (p *Pass) matrix(rows, cols int) kernel.Matrix {
	const cacheLine = 16
	n := rows * cols
	return kernel.Matrix{Data: p.floats.take((n + cacheLine - 1) &^ (cacheLine - 1))[:n], Rows: rows, Cols: cols, Stride: cols}
}

func (p *Pass) zeros(rows, cols int) kernel.Matrix {
	m := p.matrix(rows, cols)
	clear(m.Data)
	return m
}

// product sets c = a·b.
func (p *Pass) product(c, a, b kernel.Matrix) {
	kernel.MatMul(c, kernel.Repeat(p.zeros(1, c.Cols).Data, c.Rows), a, b)
}

func (p *Pass) transposed(m kernel.Matrix) kernel.Matrix {
	t := p.matrix(m.Cols, m.Rows)
	kernel.Transpose(t, m)
	return t
}

// tensor has arbitrary contents.
func (p *Pass) tensor(starts []int32, cols int) *Tensor {
	t := &p.tensors.take(1)[0]
	*t = Tensor{Matrix: p.matrix(int(starts[len(starts)-1]), cols), starts: starts}
	return t
}

// starts lays out n sequences of the given lengths.
func (p *Pass) starts(n int, length func(s int) int) []int32 {
	starts := p.ints.take(n + 1)
	starts[0] = 0
	for s := range n {
		starts[s+1] = starts[s] + int32(length(s))
	}
	return starts
}

// summary is a tensor with one row for each of x's sequences. Its contents are arbitrary.
func (p *Pass) summary(x *Tensor, cols int) *Tensor {
	return p.tensor(p.starts(x.sequences(), func(int) int { return 1 }), cols)
}
