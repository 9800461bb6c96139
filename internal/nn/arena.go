package nn

import "github.com/dialsieve/dialsieve/internal/hugepage"

// arena hands out slices from blocks that it keeps, so that a warm Pass allocates nothing.
type arena[T float32 | int32 | Tensor | *Tensor] struct {
	blocks [][]T
	// free is what is left of the block before next.
	free       []T
	next, size int
}

// take returns n elements with arbitrary contents.
func (a *arena[T]) take(n int) []T {
	for n > len(a.free) {
		if a.next == len(a.blocks) {
			// Doubling keeps the blocks few, however the sizes asked for vary.
			a.blocks = append(a.blocks, hugepage.Make[T](max(2*n, a.size, 64)))
			a.size += len(a.blocks[a.next])
		}
		a.free, a.next = a.blocks[a.next], a.next+1
	}
	taken := a.free[:n:n]
	a.free = a.free[n:]
	return taken
}

func (a *arena[T]) reset() { a.free, a.next = nil, 0 }

// rewind frees all that was taken since mark, a copy of the arena.
func (a *arena[T]) rewind(mark arena[T]) { a.free, a.next = mark.free, mark.next }

// wipe zeroes all that was taken.
func (a *arena[T]) wipe() {
	for i, block := range a.blocks[:a.next] {
		if i == a.next-1 {
			block = block[:len(block)-len(a.free)]
		}
		clear(block)
	}
}
