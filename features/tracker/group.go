package tracker

import (
	"iter"
	"slices"
)

// grouper sorts a shard's entries by caller and window. It is scratch space.
type grouper struct {
	// groups is keyed by the number alone. Its other windows, which most inputs lack, are in later.
	groups  map[number]firstGroup
	later   map[windowKey]int32
	groupOf []int32
	ends    []int32
	entries []entry
}

type firstGroup struct {
	start uint32
	group int32
}

type windowKey struct {
	owner number
	start uint32
}

// find returns 0 for an incoming entry whose group no outgoing one has made.
func (g *grouper) find(e *entry, windows windows) int32 {
	owner := e.owner.identity()
	first, known := g.groups[owner]
	if known && int64(e.start)-int64(first.start) < windows.length && e.start >= first.start {
		return first.group
	}
	key, group := windowKey{owner, uint32(windows.startOf(e.start))}, int32(0)
	if known {
		group = g.later[key]
	}
	if group == 0 && e.flags&incoming == 0 {
		if group, g.ends = int32(len(g.ends)), append(g.ends, 0); known {
			g.later[key] = group
		} else {
			g.groups[owner] = firstGroup{key.start, group}
		}
	}
	return group
}

// group yields the entries of each number and window that has an outgoing call.
func (g *grouper) group(s *shard, windows windows, withIncoming bool) iter.Seq[[]entry] {
	s.Lock()
	defer s.Unlock()
	if g.groups == nil {
		g.groups, g.later = map[number]firstGroup{}, map[windowKey]int32{}
	}
	clear(g.groups)
	clear(g.later)
	// Group 0 takes the entries that no profile needs.
	g.groupOf, g.ends = append(g.groupOf[:0], make([]int32, s.size)...), append(g.ends[:0], 0)
	for _, direction := range []flags{0, incoming} {
		for i := 0; i < s.size && (direction == 0 || withIncoming); i++ {
			if e := s.at(i); e.flags&incoming == direction {
				group := g.find(e, windows)
				g.groupOf[i] = group
				g.ends[group]++
			}
		}
	}
	total := int32(0)
	for group, size := range g.ends[1:] {
		g.ends[1+group], total = total, total+size
	}
	g.entries, g.ends[0] = slices.Grow(g.entries[:0], int(total))[:total], 0
	for i, group := range g.groupOf {
		if group > 0 {
			g.entries[g.ends[group]] = *s.at(i)
			g.ends[group]++
		}
	}
	return func(yield func([]entry) bool) {
		for i, end := range g.ends[1:] {
			if !yield(g.entries[g.ends[i]:end]) {
				return
			}
		}
	}
}
