package nn

import "github.com/dialsieve/dialsieve/internal/kernel"

// Tensor is a packed batch: one row for each step of each sequence, with no gaps in
// Data. It is valid until its Pass starts again.
type Tensor struct {
	kernel.Matrix
	// Sequence s is the rows from starts[s] up to starts[s+1].
	starts []int32
	// ids stands in for the Matrix in a network's input.
	ids  []int32
	grad kernel.Matrix
	// constant means that nothing is learned before it, so its gradient is not needed.
	constant bool
}

func (t *Tensor) sequences() int { return len(t.starts) - 1 }

// rowsOf views sequence s's rows in a matrix that is laid out as t is.
func (t *Tensor) rowsOf(m kernel.Matrix, s int) kernel.Matrix { return m.RowRange(t.span(s)) }

// column is rowsOf for a matrix of one column.
func (t *Tensor) column(m kernel.Matrix, s int) []float32 { return m.Data[t.starts[s]:t.starts[s+1]] }

// span returns sequence s's first row and its number of rows.
func (t *Tensor) span(s int) (first, length int) {
	return int(t.starts[s]), int(t.starts[s+1] - t.starts[s])
}
