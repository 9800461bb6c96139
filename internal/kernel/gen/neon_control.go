package main

import (
	"fmt"
	"math/bits"

	"github.com/mmcloughlin/avo/gotypes"
)

// frameSlot borrows avo's layout of a frame, which is the same on every 64-bit processor.
func frameSlot(c gotypes.Component) string {
	slot, err := c.Resolve()
	check(err)
	return slot.Addr.Asm()
}

func (n *neon) argument(name string) gotypes.Component { return n.signature.Params().Lookup(name) }

func (n *neon) loadInteger(c gotypes.Component) integer {
	r := n.integer()
	n.emit("MOVD "+frameSlot(c)+", R%d", r)
	return r
}

func (n *neon) parameter(name string) integer   { return n.loadInteger(n.argument(name)) }
func (n *neon) sliceBase(name string) integer   { return n.loadInteger(n.argument(name).Base()) }
func (n *neon) sliceLength(name string) integer { return n.loadInteger(n.argument(name).Len()) }

func (n *neon) scalar(name string) vec {
	v := newVector()
	n.emit("FMOVS "+frameSlot(n.argument(name))+", F%d", v)
	n.emit("VDUP V%d.S[0], V%d.S4", v, v)
	return v
}

func (n *neon) end() { n.emit("RET") }

func (n *neon) integer() integer { return &virtual{integerFile} }

func (n *neon) addressOf(a address) integer {
	r := n.integer()
	if a.index == nil {
		n.emit(fmt.Sprintf("ADD $%d, R%%d, R%%d", a.offset), a.base, r)
		return r
	}
	n.emit(fmt.Sprintf("ADD R%%d<<%d, R%%d, R%%d", bits.TrailingZeros(uint(a.scale))), a.index, a.base, r)
	if a.offset != 0 {
		n.step(r, a.offset)
	}
	return r
}

func (n *neon) multiply(to, from integer, factor int) {
	n.emit(fmt.Sprintf("MOVD $%d, R%%d", factor), to)
	n.emit("MUL R%d, R%d", from, to)
}

func (n *neon) shiftLeft(r integer, by int) { n.emit(fmt.Sprintf("LSL $%d, R%%d", by), r) }
func (n *neon) advance(r, by integer)       { n.emit("ADD R%d, R%d", by, r) }

func (n *neon) step(r integer, by int) {
	if by < 0 {
		n.emit(fmt.Sprintf("SUB $%d, R%%d", -by), r)
	} else {
		n.emit(fmt.Sprintf("ADD $%d, R%%d", by), r)
	}
}

func (n *neon) jump(label string)                  { n.branch("B ", label) }
func (n *neon) jumpIfZero(r integer, label string) { n.branch("CBZ R%d, ", label, r) }

func (n *neon) compare(r integer, with int) { n.emit(fmt.Sprintf("CMP $%d, R%%d", with), r) }

func (n *neon) jumpIfLess(r integer, than int, label string) {
	n.compare(r, than)
	n.branch("BLT ", label)
}

func (n *neon) jumpUnlessEqual(r integer, to int, label string) {
	n.compare(r, to)
	n.branch("BNE ", label)
}

func (n *neon) countDown(r integer, label string) {
	n.step(r, -1)
	n.branch("CBNZ R%d, ", label, r)
}
