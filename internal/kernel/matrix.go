package kernel

import (
	"unsafe"

	"github.com/dialsieve/dialsieve/internal/hugepage"
)

// Matrix is a row-major view of floats. Row i starts at Data[i*Stride].
type Matrix struct {
	Data               []float32
	Rows, Cols, Stride int
}

// NewMatrix returns a matrix of zeros.
func NewMatrix(rows, cols int) Matrix {
	return Matrix{Data: hugepage.Make[float32](rows * cols), Rows: rows, Cols: cols, Stride: cols}
}

const cacheLine = 16 // floats

func alignedFloats(n int) []float32 {
	data := hugepage.Make[float32](n + cacheLine)
	return data[-int(uintptr(unsafe.Pointer(&data[0]))/4)&(cacheLine-1):][:n]
}

// Aligned returns a copy of m whose rows start on cache lines. They are an odd number
// of lines apart, so that a column of them does not fall into a few sets of the cache.
func Aligned(m Matrix) Matrix {
	stride := ((m.Cols+cacheLine-1)/cacheLine | 1) * cacheLine
	aligned := Matrix{Data: alignedFloats(m.Rows * stride), Rows: m.Rows, Cols: m.Cols, Stride: stride}
	for i := range m.Rows {
		copy(aligned.Row(i), m.Row(i))
	}
	return aligned
}

// Packed returns a copy of the rows, with no gaps between them.
func (m Matrix) Packed() []float32 {
	data := make([]float32, 0, m.Rows*m.Cols)
	for i := range m.Rows {
		data = append(data, m.Row(i)...)
	}
	return data
}

// Repeat views one row as a matrix of n equal rows.
func Repeat(row []float32, n int) Matrix {
	return Matrix{Data: row, Rows: n, Cols: len(row)}
}

// Row returns row i.
func (m Matrix) Row(i int) []float32 { return m.Data[i*m.Stride:][:m.Cols] }

// RowRange views n rows, starting at first.
func (m Matrix) RowRange(first, n int) Matrix {
	return Matrix{Data: m.Data[first*m.Stride:], Rows: n, Cols: m.Cols, Stride: m.Stride}
}

// ColRange views n columns, starting at first.
func (m Matrix) ColRange(first, n int) Matrix {
	return Matrix{Data: m.Data[first:], Rows: m.Rows, Cols: n, Stride: m.Stride}
}

func (m *Matrix) is(rows, cols int) bool {
	return m.Rows == rows && m.Cols == cols && m.Stride >= 0 && (rows == 0 || len(m.Data) >= (rows-1)*m.Stride+cols)
}
