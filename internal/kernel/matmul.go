package kernel

const (
	tileRows = 6
	// depthBlock rows of B, a tile wide, stay in cache while the rows of A go by.
	depthBlock = 384
)

// tileFunc sets one tile of C to base + A·B. Strides count floats, depth is
// positive, and tail is the number of lanes used in the tile's last vector.
type tileFunc func(c *float32, cRow int, base *float32, baseRow int, a *float32, aRow, aCol int, b *float32, bRow, depth, tail int)

// MatMul sets c = base + a·b. The base may be c itself, or a repeated bias row.
//
// Every element is summed in the order of b's rows, so its value does not
// depend on the other rows of a.
func MatMul(c, base, a, b Matrix) {
	mustFit(a.is(c.Rows, b.Rows))
	if a.Rows >= manyRows && b.Large() {
		packAndMultiply(c, base, a, b, false)
		return
	}
	active.matMul(&c, &base, a.Data, a.Stride, 1, &b, 1)
}

// MatMulReversed is MatMul from b's last row to its first. Taking turns with
// MatMul finds most of b still in a cache that is too small for all of it.
func MatMulReversed(c, base, a, b Matrix) {
	mustFit(a.is(c.Rows, b.Rows))
	active.matMul(&c, &base, a.Data, a.Stride, 1, &b, -1)
}

// AddTransposedProduct sets c += transpose(a)·b, which is a weight's gradient.
func AddTransposedProduct(c, a, b Matrix) {
	mustFit(a.is(b.Rows, c.Rows))
	if c.Rows >= manyRows && c.Large() {
		addTransposedLarge(c, a, b)
		return
	}
	active.matMul(&c, &c, a.Data, 1, a.Stride, &b, 1)
}

// matMul reads element (i, k) of its left operand at a[i*aRow+k*aCol].
// The direction of k is 1 or -1.
func (s *set) matMul(c, base *Matrix, a []float32, aRow, aCol int, b *Matrix, direction int) {
	rows, cols := c.Rows, c.Cols
	mustFit(c.is(rows, cols) && base.is(rows, cols) && b.is(b.Rows, cols))
	if s.lanes == 0 || rows == 0 || b.Rows == 0 {
		matMulGo(c, base, a, aRow, aCol, b)
		return
	}
	widest := len(s.tiles[min(rows, tileRows)-1]) * s.lanes
	for done := 0; done < b.Rows; done += depthBlock {
		k, depth := done, min(depthBlock, b.Rows-done)
		if direction < 0 {
			k = b.Rows - 1 - done
		}
		for j := 0; j < cols; j += widest {
			width := min(widest, cols-j)
			lastVector := int(uint32(width-1) / uint32(s.lanes))
			for i := 0; i < rows; i += tileRows {
				s.tiles[min(tileRows, rows-i)-1][lastVector](
					&c.Data[i*c.Stride+j], c.Stride, &base.Data[i*base.Stride+j], base.Stride,
					&a[i*aRow+k*aCol], aRow, direction*aCol, &b.Data[k*b.Stride+j], direction*b.Stride,
					depth, width-lastVector*s.lanes)
			}
		}
		base = c
	}
}

func matMulGo(c, base *Matrix, a []float32, aRow, aCol int, b *Matrix) {
	for i := range c.Rows {
		row := c.Row(i)
		copy(row, base.Row(i))
		for k := range b.Rows {
			addScaledGo(row, b.Row(k), a[i*aRow+k*aCol])
		}
	}
}
