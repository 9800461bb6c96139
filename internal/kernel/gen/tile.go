package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// operands is what a tile multiplies. With bytes, each lane of A and B has four, and the sums are int32.
type operands string

const floats, halves, fourBytes operands = "", "Halves", "Bytes"

func (s *isa) tiles() {
	s.fields.WriteString("tiles: [tileRows][]tileFunc{\n")
	for r, widest := range s.tileVectors {
		s.fields.WriteString("{")
		for vectors := 1; vectors <= widest; vectors++ {
			s.fields.WriteString(s.tile(r+1, vectors, floats) + ",")
		}
		s.fields.WriteString("},\n")
	}
	s.fields.WriteString("},\nhalfTiles: []halfTileFunc{")
	for vectors := 1; vectors <= s.tileVectors[0]; vectors++ {
		s.fields.WriteString(s.tile(1, vectors, halves) + ",")
	}
	s.fields.WriteString("},\n")
}

func parameter(name string) reg.Register { return Load(Param(name), GP64()) }

// stride loads a parameter that counts floats, as bytes.
func stride(name string) reg.Register {
	r := parameter(name)
	SHLQ(U8(2), r)
	return r
}

// tile writes one tileFunc, which keeps rows x vectors sums in registers, or with halves one halfTileFunc.
func (s *isa) tile(rows, vectors int, of operands) string {
	name, bType, multiplyAdd := fmt.Sprintf("tile%dx%d%s%s", rows, vectors, s.name, of), "float32", func(sum, a, b vec) { addProduct(sum, a, b) }
	switch of {
	case halves:
		bType = "uint16"
	case fourBytes:
		multiplyAdd = func(sum, a, b vec) { VPDPBUSD(b, a, sum) }
	}
	TEXT(name, NOSPLIT, "func(c *float32, cRow int, base *float32, baseRow int, a *float32, aRow, aCol int, b *"+bType+", bRow, depth, tail int)")
	Pragma("noescape")
	tail := parameter("tail")
	tailMask := s.leadingMask(tail)
	at := func(row reg.Register, v int) Mem { return Mem{Base: row, Disp: v * s.bytes()} }
	maskOf := func(v int, last Op) Op {
		if v == vectors-1 {
			return last
		}
		return nil
	}

	base, baseRow := parameter("base"), stride("baseRow")
	sums := make([][]vec, rows)
	for r := range sums {
		for v := range vectors {
			sums[r] = append(sums[r], s.load(at(base, v), maskOf(v, tailMask)))
		}
		ADDQ(baseRow, base)
	}

	aRow, aCol := stride("aRow"), stride("aCol")
	threeRows := []reg.Register{parameter("a")}
	if rows > 3 {
		lower := GP64()
		LEAQ(Mem{Base: threeRows[0], Index: aRow, Scale: 2}, lower)
		ADDQ(aRow, lower)
		threeRows = append(threeRows, lower)
	}
	b, bRow, depth := parameter("b"), stride("bRow"), parameter("depth")
	if of == halves {
		SARQ(U8(1), bRow)
	}
	loadA := func(r int) vec {
		if r%3 == 0 {
			return s.broadcast(Mem{Base: threeRows[r/3]})
		}
		return s.broadcast(Mem{Base: threeRows[r/3], Index: aRow, Scale: uint8(r % 3)})
	}

	// Masked moves are slow on some processors, so a full last vector has a loop without them.
	finish := func(label string, last Op) {
		loadB := func(v int) vec { return s.load(at(b, v), maskOf(v, last)) }
		if of == halves {
			loadB = func(v int) vec {
				wide := s.vec()
				VCVTPH2PS(Mem{Base: b, Disp: v * s.bytes() / 2}, wide)
				return wide
			}
		}
		Label(label)
		if rows < vectors {
			outerProduct(rows, loadA, vectors, loadB, func(r, v int, a, b vec) { multiplyAdd(sums[r][v], a, b) })
		} else {
			outerProduct(vectors, loadB, rows, loadA, func(v, r int, b, a vec) { multiplyAdd(sums[r][v], a, b) })
		}
		for _, a := range threeRows {
			ADDQ(aCol, a)
		}
		ADDQ(bRow, b)
		DECQ(depth)
		JNZ(LabelRef(label))

		c, cRow := parameter("c"), stride("cRow")
		for _, row := range sums {
			for v, sum := range row {
				s.store(sum, at(c, v), maskOf(v, last))
			}
			ADDQ(cRow, c)
		}
		VZEROUPPER()
		RET()
	}
	CMPQ(tail, U8(s.lanes))
	JNE(LabelRef("partial"))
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
