package main

import "fmt"

// leadingMask is the count itself: NEON has no masked moves, so a partial vector goes lane by lane.
func (n *neon) leadingMask(count integer) mask { return count }

func (n *neon) load(from address, m mask) vec {
	if m == nil {
		v := newVector()
		n.emit(fmt.Sprintf("FMOVQ %d(R%%d), F%%d", from.offset), n.indexed(from), v)
		return v
	}
	v := n.constant(0)
	n.eachLane("VLD1.P 4(R%%[1]d), V%%[2]d.S[%d]", from, v, m)
	return v
}

func (n *neon) store(v vec, to address, m mask) {
	if m == nil {
		n.emit(fmt.Sprintf("FMOVQ F%%d, %d(R%%d)", to.offset), v, n.indexed(to))
		return
	}
	n.eachLane("VST1.P V%%[2]d.S[%d], 4(R%%[1]d)", to, v, m)
}

// eachLane emits a move, which advances its pointer, for each of the first count lanes.
func (n *neon) eachLane(move string, at address, v vec, count integer) {
	pointer, done := n.addressOf(at), n.newLabel()
	for lane := range neonLanes {
		if lane > 0 {
			n.jumpIfLess(count, lane+1, done)
		}
		n.emit(fmt.Sprintf(move, lane), pointer, v)
	}
	n.label(done)
}

func (n *neon) broadcast(from address) vec {
	v, pointer := newVector(), from.base
	if from != (address{base: pointer}) {
		pointer = n.addressOf(from)
	}
	n.emit("VLD1R (R%d), [V%d.S4]", pointer, v)
	return v
}

// indexed returns the address without its offset. The caller must not change the register.
func (n *neon) indexed(a address) integer {
	if a.index == nil {
		return a.base
	}
	a.offset = 0
	return n.addressOf(a)
}
