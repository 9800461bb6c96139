package main

import "fmt"

// loop writes a kernel that treats every element alike. The first slice gives the
// length n; the others may hold several parts of n elements, one after another.
type loop struct {
	*isa
	slices      []string
	cursors     map[string]integer
	left        integer // elements still to do
	part, part3 integer // bytes in one part, and in three
	mask        mask
}

// begin opens the function that fills the named field of a kernel set.
func (s *isa) begin(field, signature string, slices ...string) *loop {
	fmt.Fprintf(&s.fields, "%s: %s%s,\n", field, field, s.name)
	s.function(field+s.name, signature)
	l := &loop{isa: s, slices: slices, cursors: map[string]integer{}, part: s.integer(), part3: s.integer()}
	for _, name := range slices {
		l.cursors[name] = s.sliceBase(name)
	}
	l.left = s.sliceLength(slices[0])
	s.multiply(l.part, l.left, 4)
	s.multiply(l.part3, l.left, 12)
	return l
}

// each emits body for the whole vectors, and again with a mask for the remainder.
func (l *loop) each(body func()) {
	l.label("whole")
	l.jumpIfLess(l.left, l.lanes, "rest")
	body()
	for _, name := range l.slices {
		l.step(l.cursors[name], l.bytes())
	}
	l.step(l.left, -l.lanes)
	l.jump("whole")

	l.label("rest")
	l.jumpIfZero(l.left, "done")
	l.mask = l.leadingMask(l.left)
	body()
	l.label("done")
}

func (l *loop) run(body func()) {
	l.each(body)
	l.end()
}

func (l *loop) address(slice string, part int) address {
	switch part {
	case 0:
		return address{base: l.cursors[slice]}
	case 3:
		return address{base: l.cursors[slice], index: l.part3, scale: 1}
	default:
		return address{base: l.cursors[slice], index: l.part, scale: part}
	}
}

func (l *loop) get(slice string) vec                  { return l.getPart(slice, 0) }
func (l *loop) set(slice string, v vec)               { l.setPart(slice, 0, v) }
func (l *loop) getPart(slice string, part int) vec    { return l.load(l.address(slice, part), l.mask) }
func (l *loop) setPart(slice string, part int, v vec) { l.store(v, l.address(slice, part), l.mask) }
