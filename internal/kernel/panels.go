package kernel

import "sync"

// A large matrix is multiplied in panels: narrow copies of its columns that lie together in memory,
// so that they stay in cache. The sums, and so the results, are those of the plain product.
const (
	panelCols = 64
	// manyRows of A pay for packing B as it is used, panelsAtOnce at a time.
	manyRows     = 48
	panelsAtOnce = 4
)

// Large reports whether the matrix outgrows a core's cache.
func (m Matrix) Large() bool { return m.Rows*m.Cols > 192<<10 }

// Panels is a matrix that is packed for many products.
type Panels []Matrix

// NewPanels packs a copy of m.
func NewPanels(m Matrix) Panels {
	return pack(nil, alignedFloats(m.Rows*m.Cols), m, false)
}

// pack appends the panels of m, or of its transpose, and keeps their data in space.
func pack(panels Panels, space []float32, m Matrix, transposed bool) Panels {
	rows, cols := m.Rows, m.Cols
	if transposed {
		rows, cols = cols, rows
	}
	for first := 0; first < cols; first += panelCols {
		width := min(panelCols, cols-first)
		panel := Matrix{Data: space[first*rows:][:width*rows], Rows: rows, Cols: width, Stride: width}
		if panels = append(panels, panel); transposed {
			Transpose(panel, m.RowRange(first, width))
		}
	}
	for i := 0; i < rows && !transposed; i++ {
		row := m.Row(i)
		for _, panel := range panels {
			row = row[copy(panel.Row(i), row):]
		}
	}
	return panels
}

// Multiply is MatMul for the columns of the panels from first up to end.
func (p Panels) Multiply(c, base, a Matrix, first, end int) {
	mustFit(a.is(c.Rows, p[0].Rows))
	for n := first; n < end; n++ {
		part, partBase := c.ColRange(n*panelCols, p[n].Cols), base.ColRange(n*panelCols, p[n].Cols)
		active.matMul(&part, &partBase, a.Data, a.Stride, 1, &p[n], 1)
	}
}

type packingSpace struct{ a, b []float32 }

var packingPool = sync.Pool{New: func() any {
	return &packingSpace{alignedFloats(depthBlock * depthBlock), alignedFloats(depthBlock * panelCols * panelsAtOnce)}
}}

// AddProductWithTransposed sets c += a·transpose(b), which is an input's gradient.
func AddProductWithTransposed(c, a, b Matrix) {
	mustFit(a.is(c.Rows, b.Cols) && b.is(c.Cols, a.Cols))
	packAndMultiply(c, c, a, b, true)
}

func packAndMultiply(c, base, a, b Matrix, transposed bool) {
	space := packingPool.Get().(*packingSpace)
	defer packingPool.Put(space)
	var panels [panelsAtOnce]Matrix
	for k := 0; k < a.Cols; k += depthBlock {
		depth := min(depthBlock, a.Cols-k)
		for j := 0; j < c.Cols; j += panelCols * panelsAtOnce {
			width := min(panelCols*panelsAtOnce, c.Cols-j)
			var block Matrix
			if transposed {
				block = b.RowRange(j, width).ColRange(k, depth)
			} else {
				block = b.RowRange(k, depth).ColRange(j, width)
			}
			packed := pack(panels[:0], space.b, block, transposed)
			packed.Multiply(c.ColRange(j, width), base.ColRange(j, width), a.ColRange(k, depth), 0, len(packed))
		}
		base = c
	}
}

func addTransposedLarge(c, a, b Matrix) {
	space := packingPool.Get().(*packingSpace)
	defer packingPool.Put(space)
	for i := 0; i < c.Rows; i += depthBlock {
		for k := 0; k < b.Rows; k += depthBlock {
			rows, depth := min(depthBlock, c.Rows-i), min(depthBlock, b.Rows-k)
			turned, part := Matrix{Data: space.a, Rows: rows, Cols: depth, Stride: depth}, c.RowRange(i, rows)
			Transpose(turned, a.RowRange(k, depth).ColRange(i, rows))
			packAndMultiply(part, part, turned, b.RowRange(k, depth), false)
		}
	}
}
