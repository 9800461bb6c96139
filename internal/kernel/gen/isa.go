package main

import (
	"fmt"
	"strings"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

type vec = reg.VecVirtual

// isa hides what differs between AVX2 and AVX-512, so that each kernel is written once.
type isa struct {
	name  string
	lanes int
	vec   func() vec
	// tileVectors[r-1] is the width of the widest tile of r rows that fits the registers.
	tileVectors []int
	// fields is the body of this instruction set's entry in sets_amd64.go.
	fields strings.Builder
}

func avx2() *isa {
	return &isa{name: "AVX2", lanes: 8, vec: YMM, tileVectors: []int{12, 4, 3, 2, 2, 2}}
}

func avx512() *isa {
	return &isa{name: "AVX512", lanes: 16, vec: ZMM, tileVectors: []int{30, 8, 4, 4, 4, 4}}
}

func (s *isa) hasMaskRegisters() bool { return s.lanes == 16 }

func (s *isa) bytes() int { return 4 * s.lanes }

// maskTable is 16 lanes of ones, then 16 of zeros: a window on it is any leading mask.
var maskTable = func() Mem {
	table := GLOBL("masks", RODATA|NOPTR)
	for offset := 0; offset < 64; offset += 8 {
		DATA(offset, U64(1<<64-1))
	}
	for offset := 64; offset < 128; offset += 8 {
		DATA(offset, U64(0))
	}
	return table
}()

// leadingMask selects the first n lanes.
func (s *isa) leadingMask(n reg.Register) Op {
	table, back := GP64(), GP64()
	LEAQ(maskTable, table)
	MOVQ(n, back)
	NEGQ(back)
	lanes := s.load(Mem{Base: table, Index: back, Scale: 4, Disp: 64}, nil)
	if !s.hasMaskRegisters() {
		return lanes
	}
	mask := K()
	VPTESTMD(lanes, lanes, mask)
	return mask
}

// load reads the lanes that mask selects, all if it is nil, and zeroes the rest.
func (s *isa) load(from Mem, mask Op) vec {
	v := s.vec()
	switch {
	case mask == nil:
		VMOVUPS(from, v)
	case s.hasMaskRegisters():
		VMOVUPS_Z(from, mask, v)
	default:
		VMASKMOVPS(from, mask, v)
	}
	return v
}

func (s *isa) store(v vec, to Mem, mask Op) {
	switch {
	case mask == nil:
		VMOVUPS(v, to)
	case s.hasMaskRegisters():
		VMOVUPS(v, mask, to)
	default:
		VMASKMOVPS(v, mask, to)
	}
}

func (s *isa) broadcast(from Mem) vec {
	v := s.vec()
	VBROADCASTSS(from, v)
	return v
}

var constants = map[float32]Mem{}

func (s *isa) constant(value float32) vec {
	if _, ok := constants[value]; !ok {
		constants[value] = ConstData(fmt.Sprintf("constant%d", len(constants)), F32(value))
	}
	return s.broadcast(constants[value])
}

// binary returns a op b in a new register.
func (s *isa) binary(op func(...Op), a, b vec) vec {
	v := s.vec()
	op(b, a, v)
	return v
}

func (s *isa) add(a, b vec) vec { return s.binary(VADDPS, a, b) }
func (s *isa) sub(a, b vec) vec { return s.binary(VSUBPS, a, b) }
func (s *isa) mul(a, b vec) vec { return s.binary(VMULPS, a, b) }
func (s *isa) div(a, b vec) vec { return s.binary(VDIVPS, a, b) }
func (s *isa) max(a, b vec) vec { return s.binary(VMAXPS, a, b) }
func (s *isa) min(a, b vec) vec { return s.binary(VMINPS, a, b) }

// addProduct adds a*b to sum in place.
func addProduct(sum, a, b vec) vec {
	VFMADD231PS(a, b, sum)
	return sum
}

// wherePositive returns v in the lanes where test > 0, and zero elsewhere.
func (s *isa) wherePositive(test, v vec) vec {
	const greaterThan = U8(0x1e)
	out := s.vec()
	if s.hasMaskRegisters() {
		mask := K()
		VCMPPS(greaterThan, s.constant(0), test, mask)
		VMOVAPS_Z(v, mask, out)
	} else {
		VCMPPS(greaterThan, s.constant(0), test, out)
		VANDPS(v, out, out)
	}
	return out
}
