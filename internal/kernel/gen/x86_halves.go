package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

// halfTiles widen B from float16 as they read it. Its rows are padded to whole vectors.
func (s *isa) halfTiles(x *x86) {
	halves := s.floats()
	halves.suffix, halves.bType = "Halves", "uint16"
	halves.narrowStride = func(bRow integer) { SARQ(U8(1), bRow) }
	halves.loadB = func(row integer, v int, _ mask) vec {
		wide := x.vec()
		VCVTPH2PS(mem(address{base: row, offset: v * s.bytes() / 2}), wide)
		return wide
	}
	s.fields.WriteString("halfTiles: []halfTileFunc")
	s.tilesOfEveryWidth(1, halves)
}
