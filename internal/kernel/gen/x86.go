package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// x86 is the machine for AVX2 and AVX-512.
type x86 struct {
	x86Control
	vec              func() reg.VecVirtual
	hasMaskRegisters bool
}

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

func (s *x86) leadingMask(n integer) mask {
	table, back := GP64(), GP64()
	LEAQ(maskTable, table)
	MOVQ(n, back)
	NEGQ(back)
	lanes := s.load(address{base: table, index: back, scale: 4, offset: 64}, nil)
	if !s.hasMaskRegisters {
		return lanes
	}
	mask := K()
	VPTESTMD(lanes, lanes, mask)
	return mask
}

func (s *x86) load(at address, mask mask) vec {
	v, from := s.vec(), mem(at)
	switch {
	case mask == nil:
		VMOVUPS(from, v)
	case s.hasMaskRegisters:
		VMOVUPS_Z(from, mask, v)
	default:
		VMASKMOVPS(from, mask, v)
	}
	return v
}

func (s *x86) store(v vec, at address, mask mask) {
	to := mem(at)
	switch {
	case mask == nil:
		VMOVUPS(v, to)
	case s.hasMaskRegisters:
		VMOVUPS(v, mask, to)
	default:
		VMASKMOVPS(v, mask, to)
	}
}

func (s *x86) broadcast(from address) vec { return s.broadcastMem(mem(from)) }

func (s *x86) scalar(name string) vec {
	param, err := Param(name).Resolve()
	check(err)
	return s.broadcastMem(param.Addr)
}

func (s *x86) broadcastMem(from Mem) vec {
	v := s.vec()
	VBROADCASTSS(from, v)
	return v
}

var constants = map[float32]Mem{}

func (s *x86) constant(value float32) vec {
	if _, ok := constants[value]; !ok {
		constants[value] = ConstData(fmt.Sprintf("constant%d", len(constants)), F32(value))
	}
	return s.broadcastMem(constants[value])
}

// binary returns a op b in a new register.
func (s *x86) binary(op func(...Op), a, b vec) vec {
	v := s.vec()
	op(b, a, v)
	return v
}

func (s *x86) add(a, b vec) vec { return s.binary(VADDPS, a, b) }
func (s *x86) sub(a, b vec) vec { return s.binary(VSUBPS, a, b) }
func (s *x86) mul(a, b vec) vec { return s.binary(VMULPS, a, b) }
func (s *x86) div(a, b vec) vec { return s.binary(VDIVPS, a, b) }
func (s *x86) max(a, b vec) vec { return s.binary(VMAXPS, a, b) }
func (s *x86) min(a, b vec) vec { return s.binary(VMINPS, a, b) }

func (s *x86) sqrt(a vec) vec {
	v := s.vec()
	VSQRTPS(a, v)
	return v
}

func (s *x86) addProduct(sum, a, b vec) vec {
	VFMADD231PS(a, b, sum)
	return sum
}

func (s *x86) wherePositive(test, v vec) vec {
	const greaterThan = U8(0x1e)
	out := s.vec()
	if s.hasMaskRegisters {
		mask := K()
		VCMPPS(greaterThan, s.constant(0), test, mask)
		VMOVAPS_Z(v, mask, out)
	} else {
		VCMPPS(greaterThan, s.constant(0), test, out)
		VANDPS(v, out, out)
	}
	return out
}

func (s *x86) addToExponent(v, n vec) vec {
	VPSLLD(U8(23), n, n)
	VPADDD(n, v, v)
	return v
}

func (s *x86) setResultToSum(v vec) {
	wide, upper := YMM(), XMM()
	if s.hasMaskRegisters {
		VEXTRACTF64X4(U8(1), v, wide)
		VADDPS(v.(reg.VecVirtual).AsY(), wide, wide)
	} else {
		VMOVAPS(v, wide)
	}
	total := wide.AsX()
	VEXTRACTF128(U8(1), wide, upper)
	VADDPS(upper, total, total)
	VHADDPS(total, total, total)
	VHADDPS(total, total, total)
	Store(total, ReturnIndex(0))
}
