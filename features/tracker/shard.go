package tracker

import (
	"iter"
	"sync"
)

// entry is a call as one of its parties saw it. Entries are only ever appended, so
// the order in which records arrive makes no difference.
type entry struct {
	owner, peer number
	// start counts seconds on the local clock, from 1970.
	start, seconds, place uint32
	flags                 flags
}

type flags uint32

const (
	incoming flags = 1 << iota
	answered
	// retracted cancels an equal entry, once a later leg has changed its call.
	retracted
)

const (
	shardCount   = 512
	chunkEntries = 256
)

// shardOf keeps all spellings of a number together.
func shardOf(n number) int { return int(n.ending() * 0x9e3779b97f4a7c15 >> 40 % shardCount) }

// shard is the entries of some owners.
type shard struct {
	sync.Mutex
	chunks []*[chunkEntries]entry
	size   int
	// latest and earlier chain each owner's entries by their places, plus 1. They are made when a profile is first asked for.
	latest  map[number]int32
	earlier []int32
}

func (s *shard) append(entries ...entry) {
	for len(entries) > 0 {
		if s.size == len(s.chunks)*chunkEntries {
			s.chunks = append(s.chunks, new([chunkEntries]entry))
		}
		n := copy(s.chunks[s.size/chunkEntries][s.size%chunkEntries:], entries)
		s.size, entries = s.size+n, entries[n:]
	}
}

func (s *shard) at(i int) *entry { return &s.chunks[uint(i)/chunkEntries][uint(i)%chunkEntries] }

func (s *shard) all() iter.Seq[*entry] {
	return func(yield func(*entry) bool) {
		for i := 0; i < s.size && yield(s.at(i)); i++ {
		}
	}
}

// appendOwned appends an owner's entries that start from first up to end.
func (s *shard) appendOwned(dst []entry, owner number, first, end int64) []entry {
	s.Lock()
	defer s.Unlock()
	if s.latest == nil {
		s.latest = map[number]int32{}
	}
	for i := len(s.earlier); i < s.size; i++ {
		id := s.at(i).owner.identity()
		s.earlier, s.latest[id] = append(s.earlier, s.latest[id]), int32(i+1)
	}
	for next := s.latest[owner.identity()]; next > 0; next = s.earlier[next-1] {
		if e := s.at(int(next - 1)); first <= int64(e.start) && int64(e.start) < end {
			dst = append(dst, *e)
		}
	}
	return dst
}

// rewrite keeps what change gives, where it says so.
func (s *shard) rewrite(change func(entry) (entry, bool)) {
	kept := 0
	for e := range s.all() {
		if changed, keep := change(*e); keep {
			*s.at(kept), kept = changed, kept+1
		}
	}
	chunks := (kept + chunkEntries - 1) / chunkEntries
	clear(s.chunks[chunks:])
	s.chunks, s.size, s.latest, s.earlier = s.chunks[:chunks], kept, nil, nil
}

// grouper sorts a shard's entries by caller and window. It is scratch space.
type grouper struct {
	groups  map[groupKey]int32
	groupOf []int32
	ends    []int32
	entries []entry
}

type groupKey struct {
	owner  number
	window int64
}

// group yields the entries of each number and window that has an outgoing call.
func (g *grouper) group(s *shard, windows windows, withIncoming bool) iter.Seq[[]entry] {
	s.Lock()
	defer s.Unlock()
	if g.groups == nil {
		g.groups = map[groupKey]int32{}
	}
	clear(g.groups)
	// Group 0 takes the entries that no profile needs.
	g.groupOf, g.ends = append(g.groupOf[:0], make([]int32, s.size)...), append(g.ends[:0], 0)
	for _, direction := range []flags{0, incoming} {
		for i := 0; i < s.size && (direction == 0 || withIncoming); i++ {
			if e := s.at(i); e.flags&incoming == direction {
				key := groupKey{e.owner.identity(), windows.startOf(e.start)}
				group := g.groups[key]
				if group == 0 && direction == 0 {
					group = int32(len(g.ends))
					g.groups[key], g.ends = group, append(g.ends, 0)
				}
				g.groupOf[i] = group
				g.ends[group]++
			}
		}
	}
	total := int32(0)
	for group, size := range g.ends[1:] {
		g.ends[1+group], total = total, total+size
	}
	g.entries, g.ends[0] = append(g.entries[:0], make([]entry, total)...), 0
	for i, group := range g.groupOf {
		if group > 0 {
			g.entries[g.ends[group]] = *s.at(i)
			g.ends[group]++
		}
	}
	return func(yield func([]entry) bool) {
		for i := 1; i < len(g.ends) && yield(g.entries[g.ends[i-1]:g.ends[i]]); i++ {
		}
	}
}
