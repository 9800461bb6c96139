package main

import "fmt"

// operands is what a tile multiplies.
type operands struct {
	suffix, bType string
	// narrowStride, if set, corrects B's stride for elements that are smaller than floats.
	narrowStride func(bRow integer)
	// loadB reads the v'th vector of a row.
	loadB       func(row integer, v int, m mask) vec
	multiplyAdd func(sum, a, b vec)
}

func (s *isa) floats() operands {
	return operands{
		bType:       "float32",
		loadB:       func(row integer, v int, m mask) vec { return s.load(s.vectorAt(row, v), m) },
		multiplyAdd: func(sum, a, b vec) { s.addProduct(sum, a, b) },
	}
}

func (s *isa) tiles() {
	s.fields.WriteString("tiles: [tileRows][]tileFunc{\n")
	for r := range s.tileVectors {
		s.tilesOfEveryWidth(r+1, s.floats())
	}
	s.fields.WriteString("},\n")
}

func (s *isa) tilesOfEveryWidth(rows int, of operands) {
	s.fields.WriteString("{")
	for v := range s.tileVectors[rows-1] {
		s.fields.WriteString(s.tile(rows, v+1, of) + ",")
	}
	s.fields.WriteString("},\n")
}

func (s *isa) vectorAt(row integer, v int) address { return address{base: row, offset: v * s.bytes()} }

// stride loads a parameter that counts floats, as bytes.
func (s *isa) stride(name string) integer {
	r := s.parameter(name)
	s.shiftLeft(r, 2)
	return r
}

// tile writes one tileFunc, which keeps rows x vectors sums in registers, or with halves one halfTileFunc.
func (s *isa) tile(rows, vectors int, of operands) string {
	name := fmt.Sprintf("tile%dx%d%s%s", rows, vectors, s.name, of.suffix)
	s.function(name, "func(c *float32, cRow int, base *float32, baseRow int, a *float32, aRow, aCol int, b *"+of.bType+", bRow, depth, tail int)")
	tail := s.parameter("tail")
	tailMask := s.leadingMask(tail)
	maskOf := func(v int, last mask) mask {
		if v == vectors-1 {
			return last
		}
		return nil
	}

	base, baseRow := s.parameter("base"), s.stride("baseRow")
	sums := make([][]vec, rows)
	for r := range sums {
		for v := range vectors {
			sums[r] = append(sums[r], s.load(s.vectorAt(base, v), maskOf(v, tailMask)))
		}
		s.advance(base, baseRow)
	}

	aRow, aCol := s.stride("aRow"), s.stride("aCol")
	threeRows := []integer{s.parameter("a")}
	if rows > 3 {
		lower := s.addressOf(address{base: threeRows[0], index: aRow, scale: 2})
		s.advance(lower, aRow)
		threeRows = append(threeRows, lower)
	}
	b, bRow, depth := s.parameter("b"), s.stride("bRow"), s.parameter("depth")
	if of.narrowStride != nil {
		of.narrowStride(bRow)
	}
	loadA := func(r int) vec {
		if r%3 == 0 {
			return s.broadcast(address{base: threeRows[r/3]})
		}
		return s.broadcast(address{base: threeRows[r/3], index: aRow, scale: r % 3})
	}

	// Masked moves are slow on some processors, so a full last vector has a loop without them.
	finish := func(label string, last mask) {
		loadB := func(v int) vec { return of.loadB(b, v, maskOf(v, last)) }
		s.label(label)
		if rows < vectors {
			outerProduct(rows, loadA, vectors, loadB, func(r, v int, a, b vec) { of.multiplyAdd(sums[r][v], a, b) })
		} else {
			outerProduct(vectors, loadB, rows, loadA, func(v, r int, b, a vec) { of.multiplyAdd(sums[r][v], a, b) })
		}
		for _, a := range threeRows {
			s.advance(a, aCol)
		}
		s.advance(b, bRow)
		s.countDown(depth, label)

		c, cRow := s.parameter("c"), s.stride("cRow")
		for _, row := range sums {
			for v, sum := range row {
				s.store(sum, s.vectorAt(c, v), maskOf(v, last))
			}
			s.advance(c, cRow)
		}
		s.end()
	}
	s.jumpUnlessEqual(tail, s.lanes, "partial")
	finish("full", nil)
	finish("partial", tailMask)
	return name
}

// outerProduct holds the shorter operand in registers and streams the longer one past it.
func outerProduct(held int, loadHeld func(int) vec, streamed int, loadStreamed func(int) vec, multiplyAdd func(i, j int, held, streamed vec)) {
	registers := make([]vec, held)
	for i := range registers {
		registers[i] = loadHeld(i)
	}
	for j := range streamed {
		operand := loadStreamed(j)
		for i, register := range registers {
			multiplyAdd(i, j, register, operand)
		}
	}
}
