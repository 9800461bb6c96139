package tracker

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/dialsieve/dialsieve/features"
	"github.com/dialsieve/dialsieve/internal/median"
)

// summarizer turns one owner's entries into a profile. It is scratch space.
type summarizer struct {
	perPeer, seconds, places, days []uint32
	// seen is a hash table of values plus 1.
	seen []uint64
}

func byPeerAndTime(a, b entry) int {
	if x, y := a.peer.identity(), b.peer.identity(); x != y {
		return cmp.Compare(x, y)
	}
	return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(a.flags&incoming, b.flags&incoming), cmp.Compare(b.seconds, a.seconds),
		cmp.Compare(b.flags&answered, a.flags&answered), cmp.Compare(a.place, b.place), cmp.Compare(b.flags, a.flags))
}

// sortFew sorts by peer, and reports whether that was enough. It mostly is, since records mostly come in order of time.
func sortFew(entries []entry) (sorted bool) {
	var (
		peers  [median.Few]uint64
		order  [median.Few]uint8
		before [median.Few]entry
	)
	for i := range entries {
		peers[i], before[i] = uint64(entries[i].peer.identity()), entries[i]
	}
	median.Order(&order, peers[:len(entries)])
	sorted = true
	for i := range entries {
		if entries[i] = before[order[i]]; i > 0 && peers[order[i]] == peers[order[i-1]] {
			sorted = sorted && entries[i-1].start < entries[i].start
		}
	}
	return sorted
}

// distinctCalls sorts entries by peer, and drops those that were retracted.
// Calls with one peer, direction and second are one, whose longest entry stands.
func distinctCalls(entries []entry) []entry {
	if len(entries) > median.Few || !sortFew(entries) {
		slices.SortFunc(entries, byPeerAndTime)
	}
	calls, owed := entries[:0], 0
	for _, e := range entries {
		switch last := len(calls) - 1; {
		case e.flags&retracted != 0:
			owed++ // The entry that it cancels comes next.
		case owed > 0:
			owed--
		case last < 0 || calls[last].peer.identity() != e.peer.identity() || calls[last].start != e.start || (calls[last].flags^e.flags)&incoming != 0:
			calls = append(calls, e)
		}
	}
	return calls
}

// summarize reorders the entries. It leaves the caller and window to be filled in.
func (s *summarizer) summarize(entries []entry, twoWay bool) features.Profile {
	p := features.Profile{TwoWay: twoWay}
	s.perPeer, s.seconds, s.places, s.days = s.perPeer[:0], s.seconds[:0], s.places[:0], s.days[:0]
	var peer, callee number
	for _, e := range distinctCalls(entries) {
		if e.flags&incoming != 0 && !twoWay {
			continue
		}
		// Each withheld party is taken for a different one.
		if peer != e.peer.identity() || peer == withheld {
			peer, s.perPeer = e.peer.identity(), append(s.perPeer, 0)
		}
		s.perPeer[len(s.perPeer)-1]++
		if p.Calls++; e.seconds > 0 {
			s.seconds, p.MeanSeconds = append(s.seconds, e.seconds), p.MeanSeconds+float64(e.seconds)
		}
		if today := e.start / day; len(s.days) == 0 || s.days[len(s.days)-1] != today {
			s.days = append(s.days, today)
		}
		if e.flags&incoming != 0 {
			continue
		}
		if p.Outgoing++; e.flags&answered != 0 {
			p.Answered++
		}
		s.places = append(s.places, cmp.Or(e.place, area(peer)))
		if callee != peer || peer == withheld {
			alike := similarity(callee, peer)
			p.Callees, p.MaxSimilarity, p.MeanSimilarity, callee = p.Callees+1, max(p.MaxSimilarity, alike), p.MeanSimilarity+alike, peer
		}
	}
	p.Peers, p.MedianCallsPerPeer, p.MedianSeconds = len(s.perPeer), median.Of(s.perPeer), median.Of(s.seconds)
	p.MeanSeconds /= float64(max(1, len(s.seconds)))
	p.MeanSimilarity /= float64(max(1, p.Callees-1))
	p.Places, p.ActiveDays = s.countDistinct(s.places), s.countDistinct(s.days)
	return p
}

// area stands for the digits before the last seven, which are about the country and area code.
func area(n number) uint32 {
	if n.length() == 0 {
		return 0
	}
	return uint32(n.value() / 1e7)
}

func (s *summarizer) countDistinct(values []uint32) (n int) {
	if len(values) < 2 {
		return len(values)
	}
	width := bits.Len(uint(len(values))) + 2
	s.seen = append(s.seen[:0], make([]uint64, 1<<width)...)
	for _, value := range values {
		mark := uint64(value) + 1
		at := mark * scatter >> (64 - width)
		for s.seen[at] != 0 && s.seen[at] != mark {
			at = (at + 1) & (1<<width - 1)
		}
		if s.seen[at] == 0 {
			s.seen[at], n = mark, n+1
		}
	}
	return n
}
