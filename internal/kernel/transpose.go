package kernel

// Transpose sets dst to the transpose of src.
func Transpose(dst, src Matrix) {
	mustFit(dst.is(src.Cols, src.Rows))
	active.transposeInto(dst, src)
}

func (s *set) transposeInto(dst, src Matrix) {
	const block = 8
	for first := 0; first < src.Rows; first += block {
		end, done := min(first+block, src.Rows), 0
		if s.transpose != nil && end-first == block && src.Cols >= block {
			s.transpose(&dst.Data[first], dst.Stride, &src.Data[first*src.Stride], src.Stride, src.Cols/block)
			done = src.Cols &^ (block - 1)
		}
		for j := done; j < src.Cols; j++ {
			for i := first; i < end; i++ {
				dst.Data[j*dst.Stride+i] = src.Data[i*src.Stride+j]
			}
		}
	}
}
