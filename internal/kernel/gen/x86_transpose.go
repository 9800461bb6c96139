package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// transpose uses 256-bit vectors in either instruction set, since memory is what it waits for.
func (s *isa) transpose() {
	fmt.Fprintf(&s.fields, "transpose: transpose%s,\n", s.name)
	s.function("transpose"+s.name, "func(dst *float32, dstRow int, src *float32, srcRow, blocks int)")
	dst, dstRow, src, srcRow, blocks := s.parameter("dst"), s.stride("dstRow"), s.parameter("src"), s.stride("srcRow"), s.parameter("blocks")
	Label("block")
	for half := range 2 {
		// Row i has four columns of the source's row i, and above them the same four of row i+4.
		var rows, pairs [4]reg.VecVirtual
		from := GP64()
		MOVQ(src, from)
		for i := range rows {
			rows[i] = YMM()
			VMOVUPS(Mem{Base: from, Disp: 16 * half}, rows[i].AsX())
			VINSERTF128(U8(1), mem(address{base: from, index: srcRow, scale: 4, offset: 16 * half}), rows[i], rows[i])
			ADDQ(srcRow, from)
		}
		for i, interleave := range []func(...Op){VUNPCKLPS, VUNPCKHPS, VUNPCKLPS, VUNPCKHPS} {
			pairs[i] = YMM()
			interleave(rows[i|1], rows[i&2], pairs[i])
		}
		for i, interleave := range []func(...Op){VUNPCKLPD, VUNPCKHPD, VUNPCKLPD, VUNPCKHPD} {
			column := YMM()
			interleave(pairs[i/2+2], pairs[i/2], column)
			VMOVUPS(column, mem(address{base: dst}))
			ADDQ(dstRow, dst)
		}
	}
	ADDQ(U8(32), src)
	s.countDown(blocks, "block")
	s.end()
}
