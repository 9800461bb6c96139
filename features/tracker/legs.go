package tracker

import (
	"cmp"
	"sync"

	"github.com/dialsieve/dialsieve/features"
)

// call is a record, or several legs joined. Its fields are exported to be saved.
type call struct {
	Caller, Callee        number
	Start, Seconds, Place uint32
	// HungUp is when a Hangup leg said that it ended, or 0.
	HungUp   uint32
	Leg      features.Leg
	Answered bool
}

// appendEntries appends one for each party that is not withheld.
func (c *call) appendEntries(dst []entry, f flags) []entry {
	if c.Leg == features.Hangup {
		return dst
	}
	seconds := max(c.Seconds, max(c.HungUp, c.Start)-c.Start)
	if c.Answered || seconds > 0 {
		f |= answered
	}
	if c.Caller != withheld {
		dst = append(dst, entry{c.Caller, c.Callee, c.Start, seconds, c.Place, f})
	}
	if c.Callee != withheld && c.Callee.identity() != c.Caller.identity() {
		dst = append(dst, entry{c.Callee, c.Caller, c.Start, seconds, 0, f | incoming})
	}
	return dst
}

// joined takes the parties from the first leg, and the talk from the longest. The order of the legs makes no difference.
func (c call) joined(leg call) call {
	if cmp.Or(cmp.Compare(leg.Leg, c.Leg), cmp.Compare(leg.Start, c.Start), cmp.Compare(c.Seconds, leg.Seconds),
		cmp.Compare(leg.Caller, c.Caller), cmp.Compare(leg.Callee, c.Callee)) < 0 {
		c, leg = leg, c
	}
	c.Seconds, c.HungUp, c.Answered = max(c.Seconds, leg.Seconds), max(c.HungUp, leg.HungUp), c.Answered || leg.Answered
	return c
}

// legs holds the calls whose records have ids, by the hashes of those.
type legs struct {
	sync.Mutex
	byKey map[uint64]*call
}

// Switches use ids again after a restart, so legs further apart than this are different calls.
const longestGap = 12 * 60 * 60

// join appends the entries that a leg brings: those of its call, and the retraction of what that was before.
// It adds the keys that are new to a count.
func (l *legs) join(dst []entry, count int, leg call, keys [2]uint64) ([]entry, int) {
	l.Lock()
	defer l.Unlock()
	count -= len(l.byKey)
	var known *call
	for _, key := range keys {
		if c := l.byKey[key]; c != nil && max(c.Start, leg.Start)-min(c.Start, leg.Start) <= longestGap {
			known = c
		}
	}
	if known == nil {
		known, dst = &leg, leg.appendEntries(dst, 0)
	} else if joined := known.joined(leg); joined != *known {
		dst = joined.appendEntries(known.appendEntries(dst, retracted), 0)
		*known = joined
	}
	for _, key := range keys {
		l.byKey[key] = known
	}
	return dst, count + len(l.byKey)
}
