package main

import (
	"fmt"
	"log"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// loop writes a kernel that treats every element alike. The first slice gives the
// length n; the others may hold several parts of n elements, one after another.
type loop struct {
	*isa
	slices      []string
	cursors     map[string]reg.Register
	left        reg.Register // elements still to do
	part, part3 reg.Register // bytes in one part, and in three
	mask        Op
}

// begin opens the function that fills the named field of a kernel set.
func (s *isa) begin(field, signature string, slices ...string) *loop {
	fmt.Fprintf(&s.fields, "%s: %s%s,\n", field, field, s.name)
	TEXT(field+s.name, NOSPLIT, signature)
	Pragma("noescape")
	l := &loop{isa: s, slices: slices, cursors: map[string]reg.Register{}, part: GP64(), part3: GP64()}
	for _, name := range slices {
		l.cursors[name] = Load(Param(name).Base(), GP64())
	}
	l.left = Load(Param(slices[0]).Len(), GP64())
	IMUL3Q(U8(4), l.left, l.part)
	IMUL3Q(U8(12), l.left, l.part3)
	return l
}

// each emits body for the whole vectors, and again with a mask for the remainder.
func (l *loop) each(body func()) {
	Label("whole")
	CMPQ(l.left, U8(l.lanes))
	JLT(LabelRef("rest"))
	body()
	for _, name := range l.slices {
		ADDQ(U8(l.bytes()), l.cursors[name])
	}
	SUBQ(U8(l.lanes), l.left)
	JMP(LabelRef("whole"))

	Label("rest")
	TESTQ(l.left, l.left)
	JZ(LabelRef("done"))
	l.mask = l.leadingMask(l.left)
	body()
	Label("done")
}

func (l *loop) end() {
	VZEROUPPER()
	RET()
}

func (l *loop) run(body func()) {
	l.each(body)
	l.end()
}

func (l *loop) address(slice string, part int) Mem {
	switch part {
	case 0:
		return Mem{Base: l.cursors[slice]}
	case 3:
		return Mem{Base: l.cursors[slice], Index: l.part3, Scale: 1}
	default:
		return Mem{Base: l.cursors[slice], Index: l.part, Scale: uint8(part)}
	}
}

func (l *loop) get(slice string) vec                  { return l.getPart(slice, 0) }
func (l *loop) set(slice string, v vec)               { l.setPart(slice, 0, v) }
func (l *loop) getPart(slice string, part int) vec    { return l.load(l.address(slice, part), l.mask) }
func (l *loop) setPart(slice string, part int, v vec) { l.store(v, l.address(slice, part), l.mask) }

// scalar returns a float32 parameter in every lane.
func (l *loop) scalar(name string) vec {
	param, err := Param(name).Resolve()
	if err != nil {
		log.Fatal(err)
	}
	return l.broadcast(param.Addr)
}
