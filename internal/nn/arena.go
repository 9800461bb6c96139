package nn

// arena hands out slices from one block, so that a warm Pass allocates nothing.
type arena[T float32 | int32 | Tensor] struct {
	block []T
	used  int
}

// take returns n elements with arbitrary contents.
func (a *arena[T]) take(n int) []T {
	if a.used+n > len(a.block) {
		// Earlier slices keep the old block alive. The new one leaves room for them, for the next run.
		a.block = make([]T, 2*(a.used+n))
	}
	a.used += n
	return a.block[a.used-n : a.used : a.used]
}

func (a *arena[T]) reset() { a.used = 0 }
