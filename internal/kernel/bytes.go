package kernel

import (
	"math"
	"slices"
	"sync"

	"golang.org/x/sys/cpu"
)

// HasBytes reports whether this processor multiplies [Bytes], which takes AVX-512 with VNNI.
func HasBytes() bool { return active.byteTiles != nil && cpu.X86.HasAVX512VNNI }

// Bytes is a matrix in 8 bits, with a scale for each column. What it is multiplied with gets a
// scale for each row, so no row's result depends on another. It needs [HasBytes].
type Bytes struct {
	// Each element of a panel is the bits of four rows' bytes. Every panel is whole.
	panels         Panels
	rows           int
	scales, totals []float32
}

// NewBytes quantises a copy of m.
func NewBytes(m Matrix) *Bytes {
	b := &Bytes{rows: m.Rows, scales: make([]float32, m.Cols), totals: make([]float32, m.Cols)}
	for i := range m.Rows {
		for j, value := range m.Row(i) {
			b.scales[j] = max(b.scales[j], max(value, -value)/127, 1e-30)
		}
	}
	fours := NewMatrix((m.Rows+3)/4, (m.Cols+panelCols-1)/panelCols*panelCols)
	for i := range m.Rows {
		packed := fours.Row(i / 4)
		for j, value := range m.Row(i) {
			steps := int8(math.RoundToEven(float64(value / b.scales[j])))
			packed[j] = math.Float32frombits(math.Float32bits(packed[j]) | uint32(uint8(steps))<<(8*(i%4)))
			b.totals[j] += float32(steps)
		}
	}
	b.panels = NewPanels(fours)
	return b
}

// Panels returns how many parts a product has.
func (b *Bytes) Panels() int { return len(b.panels) }

// QuantizedCols is the width that [Quantize] needs for rows of so many floats: their bytes, a vector to spare, and a zero and scale.
func QuantizedCols(cols int) int { return (cols+3)/4 + 4 + 2 }

// Quantize fills dst, which has [QuantizedCols].
func Quantize(dst, a Matrix) {
	mustFit(dst.is(a.Rows, QuantizedCols(a.Cols)) && a.is(a.Rows, a.Cols))
	for i := range a.Rows {
		low, high := active.extremes(a.Row(i))
		row, scale := dst.Row(i), max((high-low)/255, 1e-30)
		zero := float32(math.Round(float64(-low / scale)))
		active.toBytes(a.Row(i), &row[0], 1/scale, zero)
		row[len(row)-2], row[len(row)-1] = zero, scale
	}
}

// extremes takes in 0, so that it has a step of its own.
func (s *set) extremes(x []float32) (low, high float32) {
	lanes := lanesPool.Get().(*[2][16]float32)
	defer lanesPool.Put(lanes)
	s.spread(x, &lanes[0], &lanes[1])
	return slices.Min(lanes[0][:]), slices.Max(lanes[1][:])
}

var (
	lanesPool = sync.Pool{New: func() any { return new([2][16]float32) }}
	noSums    [panelCols]float32
)

// Multiply sets one panel's columns of c = bias + a·b, for a from [Quantize]. sums is scratch space of c's rows by 64.
func (b *Bytes) Multiply(c Matrix, bias []float32, a, sums Matrix, panel int) {
	mustFit(c.is(a.Rows, len(b.scales)) && len(bias) == c.Cols && a.is(c.Rows, QuantizedCols(b.rows)) && sums.is(c.Rows, panelCols))
	p, first := &b.panels[panel], panel*panelCols
	width := min(panelCols, c.Cols-first)
	if width == panelCols {
		sums = c.ColRange(first, width)
	}
	for i := 0; i < c.Rows; i += tileRows {
		active.byteTiles[min(tileRows, c.Rows-i)-1](&sums.Data[i*sums.Stride], sums.Stride, &noSums[0], 0, &a.Data[i*a.Stride], a.Stride, 1, &p.Data[0], p.Stride, p.Rows, active.lanes)
	}
	for i := range c.Rows {
		y, tail := c.Row(i)[first:][:width], a.Row(i)[a.Cols-2:]
		if width < panelCols {
			copy(y, sums.Row(i))
		}
		active.fromSums(y, b.totals[first:], b.scales[first:], bias[first:], tail[0], tail[1])
	}
}
