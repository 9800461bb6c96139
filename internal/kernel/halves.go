package kernel

import (
	"unsafe"

	"github.com/x448/float16"
)

// halfTileFunc is a tileFunc of one row whose B is float16, in whole vectors.
type halfTileFunc func(c *float32, cRow int, base *float32, baseRow int, a *float32, aRow, aCol int, b *uint16, bRow, depth, tail int)

// Halves is a matrix kept as float16. A product with one row waits for the cache and not for
// arithmetic, so half the bytes make it faster. The sums are float32, and the same to the bit.
type Halves struct {
	data               []uint16
	rows, cols, stride int
}

// NewHalves returns nil if m would change, or if there are no kernels for it.
func NewHalves(m Matrix) *Halves {
	const vector = 16
	if active.halfTiles == nil {
		return nil
	}
	h := &Halves{rows: m.Rows, cols: m.Cols, stride: (m.Cols + vector - 1) &^ (vector - 1)}
	h.data = make([]uint16, h.rows*h.stride+vector)
	h.data = h.data[-int(uintptr(unsafe.Pointer(&h.data[0]))/2)&(vector-1):]
	for i := range m.Rows {
		for j, value := range m.Row(i) {
			half := float16.Fromfloat32(value)
			if h.data[i*h.stride+j] = half.Bits(); half.Float32() != value {
				return nil
			}
		}
	}
	return h
}

// Multiply sets c = base + a·h, as MatMul does or, if reversed, as MatMulReversed.
func (h *Halves) Multiply(c, base, a []float32, reversed bool) {
	mustFit(len(c) == h.cols && len(base) == h.cols && len(a) == h.rows)
	active.multiplyHalves(c, base, a, h, reversed)
}

func (s *set) multiplyHalves(c, base, a []float32, h *Halves, reversed bool) {
	k, direction, widest := 0, 1, len(s.halfTiles)*s.lanes
	if reversed {
		k, direction = h.rows-1, -1
	}
	for j := 0; j < h.cols; j += widest {
		width := min(widest, h.cols-j)
		last := int(uint32(width-1) / uint32(s.lanes))
		s.halfTiles[last](&c[j], 0, &base[j], 0, &a[k], 0, direction, &h.data[k*h.stride+j], direction*h.stride, h.rows, width-last*s.lanes)
	}
}
