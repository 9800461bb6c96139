package tracker

import (
	"context"
	"math"
	"slices"
	"sync"
	"time"

	"github.com/dialsieve/dialsieve/features"
	"github.com/dialsieve/dialsieve/internal/parallel"
)

const day = 24 * 60 * 60

// windows cuts the local clock's seconds into equal parts.
type windows struct{ origin, length int64 }

func (w windows) startOf(at uint32) int64 {
	return int64(at) - int64(uint32(int64(at)-w.origin)%uint32(w.length))
}

var allTime = windows{length: math.MaxUint32}

type scratch struct {
	grouper
	summarizer
}

var scratchPool = sync.Pool{New: func() any { return new(scratch) }}

// Profile returns what a number did in the window that holds a time. A window of several
// days is the one that ends with that time's day. A withheld number has no calls.
func (t *Tracker) Profile(caller string, at time.Time) features.Profile {
	t.whole.RLock()
	defer t.whole.RUnlock()
	owner, _ := parseNumber(caller)
	owner = t.plan.respell(owner)
	length, step := int64(t.options.Window/time.Second), int64(min(t.options.Window/time.Second, day))
	end := t.clock(at, false)/step*step + step

	s := scratchPool.Get().(*scratch)
	defer scratchPool.Put(s)
	twoWay := t.twoWay(false)
	s.entries = t.shards[shardOf(owner)].appendOwned(s.entries[:0], owner, end-length, end)
	p := s.summarize(s.entries, twoWay)
	p.Caller, p.From, p.Days = t.spell(owner, s.entries), t.timeOf(end-length), float64(length)/day
	if p.Caller == "" {
		p.Caller = caller
	}
	return p
}

// Profiles returns one for each number and window with an outgoing call, in an order that depends only on the
// records. Windows of several days are counted from the first day that has one. It uses all cores.
func (t *Tracker) Profiles(ctx context.Context) ([]features.Profile, error) {
	t.whole.RLock()
	defer t.whole.RUnlock()
	w, twoWay := windows{length: int64(t.options.Window / time.Second)}, t.twoWay(true)
	if w.length > day {
		w.origin = t.firstStart() / day * day
	}
	var parts [shardCount][]features.Profile
	parallel.For(shardCount, func(i int) {
		if ctx.Err() != nil {
			return
		}
		s := scratchPool.Get().(*scratch)
		defer scratchPool.Put(s)
		groups := s.group(&t.shards[i], w, twoWay)
		parts[i] = make([]features.Profile, 0, len(s.ends))
		for entries := range groups {
			caller, from := t.spell(entries[0].owner, entries), t.timeOf(w.startOf(entries[0].start))
			if p := s.summarize(entries, twoWay); p.Outgoing > 0 {
				p.Caller, p.From, p.Days = caller, from, float64(w.length)/day
				parts[i] = append(parts[i], p)
			}
		}
		slices.SortFunc(parts[i], features.Compare)
	})
	var starts [shardCount + 1]int
	for i, part := range parts {
		starts[i+1] = starts[i] + len(part)
	}
	all := make([]features.Profile, starts[shardCount])
	parallel.For(shardCount, func(i int) { copy(all[starts[i]:], parts[i]) })
	return all, ctx.Err()
}

func (t *Tracker) firstStart() int64 {
	first := uint32(math.MaxUint32)
	for i := range t.shards {
		s := &t.shards[i]
		s.Lock()
		for e := range s.all() {
			first = min(first, e.start)
		}
		s.Unlock()
	}
	return int64(first)
}

func (t *Tracker) timeOf(clock int64) time.Time {
	return time.Date(1970, 1, 1, 0, 0, int(clock), 0, t.options.Zone)
}

// spell gives a number its plus sign if any record did.
func (t *Tracker) spell(owner number, entries []entry) string {
	if owner&named != 0 {
		name, _ := t.names.Load(owner)
		text, _ := name.(string)
		return text
	}
	for i := range entries {
		owner |= entries[i].owner & plus
	}
	return owner.String()
}

// Spell returns a number as profiles give it, but for any plus sign, or "" if it is withheld.
func (t *Tracker) Spell(caller string) string {
	t.whole.RLock()
	defer t.whole.RUnlock()
	n, name := parseNumber(caller)
	if name != "" {
		return name
	}
	return t.plan.respell(n).identity().String()
}
