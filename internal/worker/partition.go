package worker

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/dialsieve/dialsieve/detector"
	"github.com/dialsieve/dialsieve/features/tracker"
)

// In seconds. The tracker joins legs that start within legGap, so those before a day are kept with it.
const secondsInDay, legGap = 24 * 60 * 60, 12 * 60 * 60

// partition is the callers of one partition of call records. It never goes back: after an abort it passes over
// the records that it has taken, and sends its outbox again.
type partition struct {
	number int32
	// next is the offset after the last that it has taken. stored is the checkpoint that it was assigned with.
	next   int64
	stored string

	// The rest is set by restoring it.
	*worker
	topicID [16]byte
	// state has no Days: those are in days.
	state checkpoint
	days  map[int64]*day
	calls *tracker.Tracker
	// margin is the most that any of its calls has had.
	margin int64
	// outbox is the alerts and dead letters since the last commit, and changed means that there is something to commit.
	outbox     []output
	changed    bool
	lastRecord time.Time
}

type day struct {
	dayMark
	// callers are the monitored numbers, by their one spelling. inOrder lists them once the day has closed.
	callers map[string]*caller
	inOrder []string
}

type caller struct {
	key               string
	records, nextLook int32
	alerted           bool
}

// clock returns the seconds from 1970 on the local clock.
func (p *partition) clock(at time.Time) int64 {
	_, offset := at.In(p.Tracking.Zone).Zone()
	return at.Unix() + int64(offset)
}

func (p *partition) timeOf(day, seconds int64) time.Time {
	return time.Date(1970, 1, 1+int(day), 0, 0, int(seconds), 0, p.Tracking.Zone)
}

// take adds a record that is new to the partition.
func (p *partition) take(ctx context.Context, in *kgo.Record) error {
	if in.Offset < p.next {
		return nil
	}
	if p.next, p.changed = in.Offset+1, true; in.Attrs.IsControl() {
		return nil
	}
	p.lastRecord = time.Now()
	c, err := p.parseCall(in)
	if err == nil {
		defer p.closeBefore(p.firstOpenAt(min(c.start, c.published))) // Even a record that is refused tells the time.
		err = p.admit(c, in.Offset)
	}
	if err != nil {
		p.outbox = append(p.outbox, p.deadLetter(in, err))
		return nil
	}
	p.open((c.start+c.margin())/secondsInDay, in.Offset)
	alert, err := p.look(ctx, p.open(c.start/secondsInDay, in.Offset), c, in)
	if alert != nil {
		p.outbox = append(p.outbox, *alert)
	}
	return err
}

var errFull = errors.New("the partition's memory is full until a day closes: raise --memory, or add partitions")

// admit refuses a call only in ways that the checkpoint records, so that restoring refuses the same.
func (p *partition) admit(c call, offset int64) error {
	switch {
	case c.start/secondsInDay < p.state.FirstOpen:
		return fmt.Errorf("the record is late: %s has closed", p.timeOf(c.start/secondsInDay, secondsInDay/2).Format(time.DateOnly))
	case p.state.isFull():
		return errFull
	case !p.add(c):
		p.Log.Error("records go to the dead letters", "partition", p.number, "cause", errFull)
		p.state.Refused = append(p.state.Refused, [2]int64{offset})
		return errFull
	}
	return nil
}

// add reports false if the memory is full. The record has passed every other check.
func (p *partition) add(c call) bool {
	p.margin = max(p.margin, c.margin())
	return p.calls.Add(c.Record) == nil
}

func (p *partition) open(number, offset int64) *day {
	d := p.days[number]
	if d == nil {
		d = &day{dayMark: dayMark{Day: number, From: offset}, callers: map[string]*caller{}}
		if p.days[number] = d; number <= p.state.FirstOpen {
			d.EarlierUntil = offset
		}
	}
	return d
}

// look counts a record that the tracker has, and returns the alert if its number is now flagged for the first time that day.
// It looks at a busy number less often, since each look costs as much as all of its calls.
func (p *partition) look(ctx context.Context, d *day, c call, in *kgo.Record) (*output, error) {
	who := d.callers[c.monitored]
	if who == nil {
		who = &caller{key: string(in.Key)}
		d.callers[c.monitored] = who
	}
	if who.records++; who.records < who.nextLook {
		return nil, nil
	}
	if who.nextLook = who.records + who.records/32; who.alerted || d.Until > 0 || in.Offset < p.state.ModelSince {
		return nil, nil
	}
	v, err := p.judgeCaller(ctx, d, who)
	if who.alerted = v.Label == detector.Fraud; !who.alerted {
		return nil, err
	}
	v.Kind, v.ID, v.Input = alertKind, c.id, placeOf(in)
	alert := p.verdict(in.Key, &v)
	return &alert, nil
}

// judgeCaller gives no label to a number that made no call.
func (p *partition) judgeCaller(ctx context.Context, d *day, who *caller) (v verdict, err error) {
	noon := p.timeOf(d.Day, secondsInDay/2)
	if profile := p.calls.Profile(who.key, noon); profile.Outgoing > 0 {
		v.Day, v.Profile = noon.Format(time.DateOnly), &profile
		v.Result, err = p.Detector.DetectCall(ctx, detector.Call{Profile: &profile})
	}
	return v, err
}

// firstOpenAt returns the earliest day whose allowance has not run out at a time on the local clock.
func (p *partition) firstOpenAt(clock int64) int64 {
	return (clock - int64(p.Late/time.Second)) / secondsInDay
}

// closeBefore closes the days before one.
func (p *partition) closeBefore(first int64) {
	if first > p.state.FirstOpen {
		p.state.FirstOpen, p.changed = first, true
		for _, d := range p.days {
			if d.Day < first && d.Until == 0 {
				d.Until = p.next
			}
			if d.Day <= first && d.EarlierUntil == 0 {
				d.EarlierUntil = p.next
			}
		}
	}
}

// overdue returns the day after the last that the wall clock would close, or 0. It needs to have been quiet for the allowance.
// Days without a call stay open, so that old records can be published a day at a time.
func (p *partition) overdue(now time.Time) (first int64) {
	for _, d := range p.days {
		if now.Sub(p.lastRecord) >= p.Late && d.Until == 0 && len(d.callers) > 0 && d.Day < p.firstOpenAt(p.clock(now)) {
			first = max(first, d.Day+1)
		}
	}
	return first
}

// hasMore reports whether it has something to commit without any new record.
func (p *partition) hasMore() bool {
	return p.changed || slices.ContainsFunc(slices.Collect(maps.Values(p.days)), func(d *day) bool { return d.Until > 0 })
}
