package kernel

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestTransposeMatchesItsTwin(t *testing.T) {
	rng := rand.New(rand.NewPCG(4, 4))
	for _, s := range append(accelerated(), &setGo) {
		for range 200 {
			src, _ := guardedMatrix(rng, rng.IntN(40), rng.IntN(40))
			dst, buffer := guardedMatrix(rng, src.Cols, src.Rows)
			want := append([]float32{}, buffer...)
			for i := range src.Rows {
				for j, value := range src.Row(i) {
					want[guard+j*dst.Stride+i] = value
				}
			}
			s.transposeInto(dst, src)
			require.Equal(t, want, buffer, s.name)
		}
	}
}

func TestPackedProductsGiveThePlainOnesBits(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 5))
	for _, shape := range [][3]int{{50, 401, 523}, {401, 9, 523}, {3, 5, 7}} {
		a, _ := guardedMatrix(rng, shape[0], shape[1])
		b, _ := guardedMatrix(rng, shape[1], shape[2])
		aTurned, bTurned, want := NewMatrix(a.Cols, a.Rows), NewMatrix(b.Cols, b.Rows), NewMatrix(a.Rows, b.Cols)
		Transpose(aTurned, a)
		Transpose(bTurned, b)
		active.matMul(&want, &want, a.Data, a.Stride, 1, &b, 1)
		panels := NewPanels(b)
		for name, multiply := range map[string]func(c Matrix){
			"plain":    func(c Matrix) { MatMul(c, c, a, b) },
			"a turned": func(c Matrix) { AddTransposedProduct(c, aTurned, b) },
			"b turned": func(c Matrix) { AddProductWithTransposed(c, a, bTurned) },
			"panels":   func(c Matrix) { panels.Multiply(c, c, a, 0, len(panels)) },
		} {
			got := NewMatrix(want.Rows, want.Cols)
			multiply(got)
			requireClose(t, want.Data, got.Data, 0, fmt.Sprint(name, shape))
		}
	}
}

// BenchmarkLarge takes turns among weights that no cache holds, as BERT's layers do.
func BenchmarkLarge(b *testing.B) {
	const in, out = 768, 3072
	var weights []Matrix
	var panels []Panels
	for range 12 {
		w := Matrix{Data: random(rand.New(rand.NewPCG(1, 1)), in*out, 1), Rows: in, Cols: out, Stride: out}
		weights, panels = append(weights, w), append(panels, NewPanels(w))
	}
	for _, rows := range []int{40, 320} {
		x, y := weights[0].ColRange(0, in).RowRange(0, rows), NewMatrix(rows, out)
		x = Matrix{Data: x.Packed(), Rows: rows, Cols: in, Stride: in}
		dx := NewMatrix(rows, in)
		for name, multiply := range map[string]func(i int){
			"panels":          func(i int) { panels[i].Multiply(y, y, x, 0, len(panels[i])) },
			"forward":         func(i int) { MatMul(y, y, x, weights[i]) },
			"input gradient":  func(i int) { AddProductWithTransposed(dx, y, weights[i]) },
			"weight gradient": func(int) { AddTransposedProduct(weights[0], dx, y) },
		} {
			b.Run(fmt.Sprint(name, " ", rows), func(b *testing.B) {
				for i := 0; b.Loop(); i++ {
					multiply(i % len(weights))
				}
				b.ReportMetric(2*float64(b.N)*float64(rows*in*out)/b.Elapsed().Seconds()/1e9, "GFLOP/s")
			})
		}
	}
}

func TestBytesAreCloseToFloatsAndIgnoreNeighbours(t *testing.T) {
	if !HasBytes() {
		t.Skip("this needs AVX-512 with VNNI")
	}
	rng := rand.New(rand.NewPCG(6, 6))
	for range 60 {
		a, _ := guardedMatrix(rng, 1+rng.IntN(14), 1+rng.IntN(300))
		b, _ := guardedMatrix(rng, a.Cols, 1+rng.IntN(200))
		clear(a.Row(0))
		bias, want, bytes := random(rng, b.Cols, 1), NewMatrix(a.Rows, b.Cols), NewBytes(b)
		MatMul(want, Repeat(bias, a.Rows), a, b)
		multiply := func(a Matrix) []float32 {
			c, quantized := NewMatrix(a.Rows, b.Cols), NewMatrix(a.Rows, QuantizedCols(a.Cols))
			Quantize(quantized, a)
			for panel := range bytes.Panels() {
				bytes.Multiply(c, bias, quantized, NewMatrix(a.Rows, panelCols), panel)
			}
			return c.Data
		}
		got := multiply(a)
		require.InDeltaSlice(t, want.Data, got, 0.05*math.Sqrt(float64(a.Cols)))
		require.Equal(t, got[len(got)-b.Cols:], multiply(a.RowRange(a.Rows-1, 1)))
	}
}
