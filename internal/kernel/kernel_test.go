package kernel

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/x448/float16"
)

// guard floats lie on both sides of every operand, to catch a write past its ends.
const guard = 20

var awkwardSizes = []int{0, 1, 2, 3, 7, 8, 9, 15, 16, 17, 31, 33, 64, 100, 191, 193, 401}

func random(rng *rand.Rand, n int, spread float32) []float32 {
	values := make([]float32, n)
	for i := range values {
		values[i] = spread * float32(rng.NormFloat64())
	}
	return values
}

func requireClose(t *testing.T, want, got []float32, tolerance float64, context string) {
	t.Helper()
	require.Len(t, got, len(want))
	for i := range want {
		if !(math.Abs(float64(want[i]-got[i])) <= tolerance*(1+math.Abs(float64(want[i])))) {
			t.Fatalf("%s: element %d is %v, want %v", context, i, got[i], want[i])
		}
	}
}

var vectorCases = map[string]struct {
	parts []int // each operand's length, in multiples of the size
	run   func(s *set, v [][]float32)
}{
	"addScaled":  {[]int{1, 1}, func(s *set, v [][]float32) { s.addScaled(v[0], v[1], -0.3) }},
	"scale":      {[]int{1}, func(s *set, v [][]float32) { s.scale(v[0], 1.7) }},
	"addProduct": {[]int{1, 1, 1}, func(s *set, v [][]float32) { s.addProduct(v[0], v[1], v[2]) }},
	"maximum":    {[]int{1, 1, 1}, func(s *set, v [][]float32) { s.maximum(v[0], v[1], v[2]) }},
	"dot":        {[]int{1, 1, 1}, func(s *set, v [][]float32) { copy(v[0], []float32{s.dot(v[1], v[2])}) }},
	"adam": {[]int{1, 1, 1, 1}, func(s *set, v [][]float32) {
		reluGo(v[3], v[3])
		s.adam(v[0], v[1], v[2], v[3], 0.01, 0.9, 0.99, 1e-3, 0.97)
	}},
	"relu":        {[]int{1, 1}, func(s *set, v [][]float32) { s.relu(v[0], v[1]) }},
	"reluGrad":    {[]int{1, 1, 1}, func(s *set, v [][]float32) { s.reluGrad(v[0], v[1], v[2]) }},
	"sigmoid":     {[]int{1, 1}, func(s *set, v [][]float32) { s.sigmoid(v[0], v[1]) }},
	"sigmoidGrad": {[]int{1, 1, 1}, func(s *set, v [][]float32) { s.sigmoidGrad(v[0], v[1], v[2]) }},
	"tanh":        {[]int{1, 1}, func(s *set, v [][]float32) { s.tanh(v[0], v[1]) }},
	"tanhGrad":    {[]int{1, 1, 1}, func(s *set, v [][]float32) { s.tanhGrad(v[0], v[1], v[2]) }},
	"gelu":        {[]int{1, 1}, func(s *set, v [][]float32) { s.gelu(v[0], v[1]) }},
	"geluGrad":    {[]int{1, 1, 1}, func(s *set, v [][]float32) { s.geluGrad(v[0], v[1], v[2]) }},
	"exp":         {[]int{1}, func(s *set, v [][]float32) { s.exp(v[0], -slices.Max(append([]float32{0}, v[0]...))) }},
	"lstm":        {[]int{1, 1, 4, 4}, func(s *set, v [][]float32) { s.lstm(v[0], v[1], v[2], v[3]) }},
	"lstmGrad":    {[]int{1, 1, 4, 1, 4, 4}, func(s *set, v [][]float32) { s.lstmGrad(v[0], v[1], v[2], v[3], v[4], v[5]) }},
	"gru":         {[]int{1, 3, 3}, func(s *set, v [][]float32) { s.gru(v[0], v[1], v[2]) }},
	"gruGrad":     {[]int{1, 3, 3, 1, 3, 3}, func(s *set, v [][]float32) { s.gruGrad(v[0], v[1], v[2], v[3], v[4], v[5]) }},
}

func TestVectorKernelsMatchTheirTwins(t *testing.T) {
	if len(accelerated()) == 0 {
		t.Skip("this build has only the plain Go kernels")
	}
	for name, c := range vectorCases {
		runOn := func(s *set, size int, spread float32) []float32 {
			rng := rand.New(rand.NewPCG(1, uint64(size)))
			var buffers, operands [][]float32
			for _, parts := range c.parts {
				buffer := random(rng, parts*size+2*guard, spread)
				buffers, operands = append(buffers, buffer), append(operands, buffer[guard:][:parts*size])
			}
			c.run(s, operands)
			return slices.Concat(buffers...)
		}
		for _, s := range accelerated() {
			for _, size := range awkwardSizes {
				// The wider spread saturates the activations.
				for spread, tolerance := range map[float32]float64{1: 1e-5, 60: 2e-3} {
					requireClose(t, runOn(&setGo, size, spread), runOn(s, size, spread), tolerance, fmt.Sprint(s.name, " ", name, " ", size))
				}
			}
		}
	}
}

func guardedMatrix(rng *rand.Rand, rows, cols int) (Matrix, []float32) {
	stride := cols + rng.IntN(3)
	buffer := random(rng, rows*stride+2*guard, 1)
	return Matrix{Data: buffer[guard:], Rows: rows, Cols: cols, Stride: stride}, buffer
}

func TestEveryTileMatchesItsTwin(t *testing.T) {
	if len(accelerated()) == 0 {
		t.Skip("this build has only the plain Go kernels")
	}
	runOn := func(s *set, rows, cols int) []float32 {
		rng := rand.New(rand.NewPCG(uint64(rows), uint64(cols)))
		depth := awkwardSizes[rng.IntN(len(awkwardSizes))]
		c, buffer := guardedMatrix(rng, rows, cols)
		a, _ := guardedMatrix(rng, rows, depth)
		transposed, _ := guardedMatrix(rng, depth, rows)
		b, _ := guardedMatrix(rng, depth, cols)
		bias := Repeat(random(rng, cols, 1), rows)
		s.matMul(&c, &bias, a.Data, a.Stride, 1, &b, 1-2*rng.IntN(2))
		s.matMul(&c, &c, transposed.Data, 1, transposed.Stride, &b, 1)
		return buffer
	}
	for rows := range 2*tileRows + 2 {
		// Past the first 70, a step of 5 still meets every length of tail.
		for cols := 0; cols <= 210 || (rows == 1 && cols <= 500); cols += 1 + 4*min(cols/70, 1) {
			want := runOn(&setGo, rows, cols)
			for _, s := range accelerated() {
				requireClose(t, want, runOn(s, rows, cols), 1e-4, fmt.Sprintf("%s %dx%d", s.name, rows, cols))
			}
		}
	}
}

func TestMatrixProductsByHand(t *testing.T) {
	a := Matrix{Data: []float32{1, 2, 3, 4, 5, 6}, Rows: 2, Cols: 3, Stride: 3}
	b := NewMatrix(3, 2)
	Transpose(b, a)
	assert.Equal(t, []float32{1, 4, 2, 5, 3, 6}, b.Data)

	c := NewMatrix(2, 2)
	MatMul(c, Repeat([]float32{100, 200}, 2), a, b)
	assert.Equal(t, []float32{114, 232, 132, 277}, c.Data)
	AddTransposedProduct(c, b, b)
	assert.Equal(t, []float32{128, 264, 164, 354}, c.Data)
}

func TestARowsProductIgnoresItsNeighbours(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	a, _ := guardedMatrix(rng, 11, 500)
	b, _ := guardedMatrix(rng, 500, 77)
	together, alone := NewMatrix(11, 77), NewMatrix(11, 77)
	MatMul(together, together, a, b)
	for i := range a.Rows {
		MatMul(alone.RowRange(i, 1), alone.RowRange(i, 1), a.RowRange(i, 1), b)
	}
	assert.Equal(t, together.Data, alone.Data)
}

func TestHalvesGiveTheSameBitsAsFloats(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 3))
	if active.halfTiles == nil {
		require.Nil(t, NewHalves(NewMatrix(2, 2)))
		t.Skip("these kernels have no float16 tiles")
	}
	for _, s := range accelerated() {
		for cols := 1; cols < 520; cols += 1 + cols%7 {
			a, _ := guardedMatrix(rng, 1, awkwardSizes[1+rng.IntN(len(awkwardSizes)-1)])
			b, values := guardedMatrix(rng, a.Cols, cols)
			b.Data[0] = 0.1
			require.Nil(t, NewHalves(b))
			for i, value := range values {
				values[i] = float16.Fromfloat32(value).Float32()
			}
			base, direction := Repeat(random(rng, cols, 1), 1), 1-2*rng.IntN(2)
			want, got := make([]float32, cols+guard), make([]float32, cols+guard)
			c := Repeat(want[:cols], 1)
			s.matMul(&c, &base, a.Data, a.Stride, 1, &b, direction)
			s.multiplyHalves(got[:cols], base.Data, a.Row(0), NewHalves(b), direction < 0)
			require.Equal(t, want, got)
		}
	}
}

func TestMismatchedSizesPanic(t *testing.T) {
	short := Matrix{Data: make([]float32, 3), Rows: 2, Cols: 2, Stride: 2}
	square := NewMatrix(2, 2)
	assert.Panics(t, func() { MatMul(square, square, square, short) })
	assert.Panics(t, func() { MatMul(square, square, NewMatrix(2, 3), square) })
	assert.Panics(t, func() { Add(make([]float32, 4), make([]float32, 3)) })
	assert.Panics(t, func() { GRU(make([]float32, 4), make([]float32, 12), make([]float32, 11)) })
}

func BenchmarkMatMul(b *testing.B) {
	for _, shape := range [][3]int{{1, 64, 192}, {12, 32, 192}, {768, 300, 32}, {64, 300, 900}, {1024, 768, 3072}} {
		rows, depth, cols := shape[0], shape[1], shape[2]
		b.Run(fmt.Sprintf("%dx%dx%d", rows, depth, cols), func(b *testing.B) {
			c, left, right := NewMatrix(rows, cols), NewMatrix(rows, depth), NewMatrix(depth, cols)
			copy(right.Data, random(rand.New(rand.NewPCG(1, 1)), depth*cols, 1))
			for b.Loop() {
				MatMul(c, c, left, right)
			}
			b.ReportMetric(2*float64(b.N)*float64(rows*depth*cols)/b.Elapsed().Seconds()/1e9, "GFLOP/s")
		})
	}
}
