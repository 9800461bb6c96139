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

const shardCount = 256

// scatter is 2^64 over the golden ratio. A product with it has well-mixed high bits.
const scatter = 0x9e3779b97f4a7c15

// shardOf keeps all spellings of a number together.
func shardOf(n number) int { return int(n.ending() * scatter >> 40 % shardCount) }

// shard is the entries of some owners.
type shard struct {
	sync.Mutex
	chunks []*chunk
	size   int
	// latest and earlier chain each owner's entries by their places, plus 1. They are made when a profile is first asked for.
	latest  map[number]int32
	earlier []int32
}

func (s *shard) append(from *chunks, entries ...entry) {
	for len(entries) > 0 {
		if s.size == len(s.chunks)*chunkEntries {
			s.chunks = append(s.chunks, from.take())
		}
		n := copy(s.chunks[s.size/chunkEntries][s.size%chunkEntries:], entries)
		s.size, entries = s.size+n, entries[n:]
	}
}

func (s *shard) at(i int) *entry { return &s.chunks[uint(i)/chunkEntries][uint(i)%chunkEntries] }

func (s *shard) all() iter.Seq[*entry] {
	return func(yield func(*entry) bool) {
		for i := range s.size {
			if !yield(s.at(i)) {
				return
			}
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
func (s *shard) rewrite(to *chunks, change func(entry) (entry, bool)) {
	kept := 0
	for e := range s.all() {
		if changed, keep := change(*e); keep {
			*s.at(kept), kept = changed, kept+1
		}
	}
	needed := (kept + chunkEntries - 1) / chunkEntries
	to.giveBack(s.chunks[needed:])
	s.chunks, s.size, s.latest, s.earlier = s.chunks[:needed], kept, nil, nil
}
