// Package tracker turns call records into callers' profiles.
//
// Records may arrive late, out of order or twice. Legs of one call count once.
package tracker

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/dialsieve/dialsieve/features"
	"github.com/dialsieve/dialsieve/internal/parallel"
)

// Directions says which of a caller's calls the records show.
type Directions string

// The choices. With Auto the tracker tells from the records.
const (
	Auto     Directions = ""
	Both     Directions = "both"
	Outgoing Directions = "outgoing"
)

// Options may all be left out.
type Options struct {
	// Window is a whole number of days, or a length that divides a day. It defaults to a day.
	Window time.Duration
	// Zone is where days end, for times that have a zone. It defaults to UTC.
	Zone *time.Location
	// Region, such as "US", is where numbers without a country code are dialled from.
	Region     string
	Directions Directions
	// MaxBytes limits the memory for records. It defaults to 4 GiB, which holds 67 million calls without ids.
	MaxBytes int64
}

// ErrFull means that records were refused, because they might pass MaxBytes. [Tracker.Forget] makes room.
var ErrFull = errors.New("the tracker's memory limit is reached")

// What MaxBytes counts for each thing that is held.
const entryBytes, keyBytes, nameBytes = 32, 64, 128

// Tracker is safe for concurrent use.
type Tracker struct {
	// whole is held to read by all that works shard by shard, and to write by what needs every shard to stand still.
	whole   sync.RWMutex
	options Options
	plan    *plan
	shards  [shardCount]shard
	memory  chunks
	legs    legs
	// names maps a number that is a hash to its text.
	names      sync.Map
	used       atomic.Int64
	directions struct {
		sync.Mutex
		both bool
		used int64
	}
}

// New returns an empty tracker.
func New(o Options) (*Tracker, error) {
	const wholeDay = day * time.Second
	o.Window, o.Zone, o.MaxBytes = cmp.Or(o.Window, wholeDay), cmp.Or(o.Zone, time.UTC), cmp.Or(o.MaxBytes, 4<<30)
	switch {
	case o.Window < time.Minute || o.Window > 3660*wholeDay || o.Window%time.Second != 0 || (o.Window%wholeDay != 0 && wholeDay%o.Window != 0):
		return nil, fmt.Errorf("the window is %v: it must be whole days, at most 3,660, or else a minute or more that divides a day", o.Window)
	case o.Directions != Auto && o.Directions != Both && o.Directions != Outgoing:
		return nil, fmt.Errorf("unknown directions %.20q: choose both or outgoing", o.Directions)
	case o.MaxBytes < 0:
		return nil, errors.New("the memory limit is negative")
	}
	plan, err := newPlan(o.Region)
	if err != nil {
		return nil, err
	}
	return &Tracker{options: o, plan: plan, legs: legs{byKey: map[uint64]*call{}}}, nil
}

// clock returns the seconds from 1970 on the local clock.
func (t *Tracker) clock(at time.Time, asWritten bool) int64 {
	if !asWritten {
		at = at.In(t.options.Zone)
	}
	offset := 0
	if at.Location() != time.UTC {
		_, offset = at.Zone()
	}
	return max(0, at.Unix()+int64(offset))
}

type batch struct{ entries, sorted []entry }

var batchPool = sync.Pool{New: func() any { return new(batch) }}

// Add takes all of the records or, with an error, none. Thousands at once cost far less than one at a time.
func (t *Tracker) Add(records ...features.Record) error {
	most := int64(0)
	for i := range records {
		r := &records[i]
		if err := r.Check(); err != nil {
			return err
		}
		if most += 2 * entryBytes; r.ID != "" || r.Link != "" {
			most += 2*entryBytes + 2*keyBytes
		}
	}
	t.whole.RLock()
	defer t.whole.RUnlock()
	if t.used.Add(most) > t.options.MaxBytes {
		t.used.Add(-most)
		return fmt.Errorf("%w: it is %d MiB", ErrFull, t.options.MaxBytes>>20)
	}
	b, keys := batchPool.Get().(*batch), 0
	defer batchPool.Put(b)
	b.entries = b.entries[:0]
	for i := range records {
		r := &records[i]
		if c := t.callOf(r); r.ID == "" && r.Link == "" {
			b.entries = c.appendEntries(b.entries, 0)
		} else {
			b.entries, keys = t.legs.join(b.entries, keys, c, [2]uint64{hash(cmp.Or(r.ID, r.Link)), hash(cmp.Or(r.Link, r.ID))})
		}
	}
	t.store(b)
	t.used.Add(int64(len(b.entries)*entryBytes+keys*keyBytes) - most)
	return nil
}

func (t *Tracker) callOf(r *features.Record) call {
	c := call{
		Caller: t.party(r.Caller), Callee: t.party(r.Callee), Leg: r.Leg, Answered: r.Answered,
		Start: uint32(t.clock(r.Start, r.AsWritten)), Seconds: uint32(r.Talk / time.Second),
	}
	if r.Place != "" {
		c.Place = hashPlace(r.Place)
	}
	if r.Leg == features.Hangup {
		c.HungUp = c.Start
	}
	return c
}

func (t *Tracker) party(text string) number {
	n, name := parseNumber(text)
	if name != "" {
		t.keepName(n, name)
	}
	return t.plan.respell(n)
}

func (t *Tracker) keepName(n number, name string) {
	if _, known := t.names.LoadOrStore(n, strings.Clone(name)); !known {
		t.used.Add(int64(nameBytes + len(name)))
	}
}

// store sorts a large batch by shard, so that it takes each lock once.
func (t *Tracker) store(b *batch) {
	add := func(shard int, entries []entry) {
		s := &t.shards[shard]
		s.Lock()
		s.append(&t.memory, entries...)
		s.Unlock()
	}
	if len(b.entries) < shardCount {
		for i, e := range b.entries {
			add(shardOf(e.owner), b.entries[i:i+1])
		}
		return
	}
	var starts [shardCount + 1]int
	for i := range b.entries {
		starts[shardOf(b.entries[i].owner)+1]++
	}
	for shard := range shardCount {
		starts[shard+1] += starts[shard]
	}
	next := starts
	b.sorted = slices.Grow(b.sorted[:0], len(b.entries))[:len(b.entries)]
	for _, e := range b.entries {
		at := &next[shardOf(e.owner)]
		b.sorted[*at] = e
		*at++
	}
	for shard := range shardCount {
		add(shard, b.sorted[starts[shard]:starts[shard+1]])
	}
}

// Forget drops the calls that started before a time, and frees their memory for others.
func (t *Tracker) Forget(before time.Time) {
	t.whole.Lock()
	defer t.whole.Unlock()
	first := t.clock(before, false)
	t.rewrite(func(e entry) (entry, bool) { return e, int64(e.start) >= first })
	maps.DeleteFunc(t.legs.byKey, func(_ uint64, c *call) bool { return int64(c.Start) < first })

	used, names := int64(len(t.legs.byKey)*keyBytes), map[number]string{}
	for i := range t.shards {
		for e := range t.shards[i].all() {
			if used += entryBytes; e.owner&named != 0 {
				names[e.owner] = t.spell(e.owner, nil)
			}
		}
	}
	t.names.Clear()
	t.used.Store(used)
	for n, name := range names {
		t.keepName(n, name)
	}
	t.directions.used = 0
}

// rewrite needs the whole tracker to stand still.
func (t *Tracker) rewrite(change func(entry) (entry, bool)) {
	parallel.For(shardCount, func(i int) { t.shards[i].rewrite(&t.memory, change) })
}
