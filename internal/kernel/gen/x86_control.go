package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// x86Control is the control of both AVX2 and AVX-512, but for what needs a vector's width.
type x86Control struct{}

func (x86Control) function(name, signature string) {
	TEXT(name, NOSPLIT, signature)
	Pragma("noescape")
}

func (x86Control) end() {
	VZEROUPPER()
	RET()
}

func (x86Control) parameter(name string) integer   { return Load(Param(name), GP64()) }
func (x86Control) sliceBase(name string) integer   { return Load(Param(name).Base(), GP64()) }
func (x86Control) sliceLength(name string) integer { return Load(Param(name).Len(), GP64()) }

func (x86Control) integer() integer                      { return GP64() }
func (x86Control) multiply(to, from integer, factor int) { IMUL3Q(U8(factor), from, to) }
func (x86Control) advance(r, by integer)                 { ADDQ(by, r) }

func (x86Control) addressOf(a address) integer {
	r := GP64()
	LEAQ(mem(a), r)
	return r
}

func (x86Control) shiftLeft(r integer, bits int) { SHLQ(U8(bits), r) }

func (x86Control) step(r integer, by int) {
	if by < 0 {
		SUBQ(U8(-by), r)
	} else {
		ADDQ(U8(by), r)
	}
}

func (x86Control) label(name string) { Label(name) }
func (x86Control) jump(label string) { JMP(LabelRef(label)) }

func (x86Control) jumpIfLess(r integer, n int, label string) {
	CMPQ(r, U8(n))
	JLT(LabelRef(label))
}

func (x86Control) jumpIfZero(r integer, label string) {
	TESTQ(r, r)
	JZ(LabelRef(label))
}

func (x86Control) jumpUnlessEqual(r integer, n int, label string) {
	CMPQ(r, U8(n))
	JNE(LabelRef(label))
}

func (x86Control) countDown(r integer, label string) {
	DECQ(r)
	JNZ(LabelRef(label))
}

func mem(a address) Mem {
	m := Mem{Base: a.base.(reg.Register), Disp: a.offset}
	if a.index != nil {
		m.Index, m.Scale = a.index.(reg.Register), uint8(a.scale)
	}
	return m
}
