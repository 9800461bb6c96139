package kernel

import "unsafe"

// Matrix is a row-major view of floats. Row i starts at Data[i*Stride].
type Matrix struct {
	Data               []float32
	Rows, Cols, Stride int
}

// NewMatrix returns a matrix of zeros.
func NewMatrix(rows, cols int) Matrix {
	return Matrix{Data: make([]float32, rows*cols), Rows: rows, Cols: cols, Stride: cols}
}

// Aligned returns a copy of m whose rows start on cache lines. They are an odd number
// of lines apart, so that a column of them does not fall into a few sets of the cache.
func Aligned(m Matrix) Matrix {
	const line = 16
	stride := ((m.Cols+line-1)/line | 1) * line
	data := make([]float32, m.Rows*stride+line)
	skip := -int(uintptr(unsafe.Pointer(&data[0]))/4) & (line - 1)
	aligned := Matrix{Data: data[skip:], Rows: m.Rows, Cols: m.Cols, Stride: stride}
	for i := range m.Rows {
		copy(aligned.Row(i), m.Row(i))
	}
	return aligned
}

// Packed returns a copy of the rows, with no gaps between them.
func (m Matrix) Packed() (data []float32) {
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

// Transpose sets dst to the transpose of src.
func Transpose(dst, src Matrix) {
	mustFit(dst.is(src.Cols, src.Rows))
	// Four rows at a time write runs of four, which is kinder to the cache than single floats.
	i := 0
	for ; i+4 <= src.Rows; i += 4 {
		a, b, c, d := src.Row(i), src.Row(i+1), src.Row(i+2), src.Row(i+3)
		for j := range a {
			run := dst.Data[j*dst.Stride+i:][:4]
			run[0], run[1], run[2], run[3] = a[j], b[j], c[j], d[j]
		}
	}
	for ; i < src.Rows; i++ {
		for j, value := range src.Row(i) {
			dst.Data[j*dst.Stride+i] = value
		}
	}
}
