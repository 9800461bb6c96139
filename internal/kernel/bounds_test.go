//go:build linux || darwin

package kernel

import (
	"os"
	"syscall"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/require"
)

// fenced returns a source of up to a page of floats that end where memory does, so that even a read past them faults.
func fenced(t *testing.T) func(n int) []float32 {
	page := os.Getpagesize()
	memory, err := syscall.Mmap(-1, 0, 2*page, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_ANON|syscall.MAP_PRIVATE)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, syscall.Munmap(memory)) })
	require.NoError(t, syscall.Mprotect(memory[page:], syscall.PROT_NONE))
	floats := unsafe.Slice((*float32)(unsafe.Pointer(&memory[0])), page/4)
	return func(n int) []float32 { return floats[len(floats)-n:] }
}

func TestKernelsStopAtTheEndsOfTheirOperands(t *testing.T) {
	floats := fenced(t)
	matrix := func(rows, cols int) *Matrix {
		return &Matrix{Data: floats(rows * cols), Rows: rows, Cols: cols, Stride: cols}
	}
	const depth = 3
	for _, s := range accelerated() {
		for size := 1; size <= 70; size++ {
			for _, c := range vectorCases {
				var operands [][]float32
				for _, parts := range c.parts {
					operands = append(operands, floats(parts*size))
				}
				c.run(s, operands)
			}
			for rows := 1; rows <= tileRows; rows++ {
				s.matMul(matrix(rows, size), matrix(rows, size), floats(rows*depth), depth, 1, matrix(depth, size), 1)
			}
		}
	}
}
