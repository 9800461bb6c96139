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

// In seconds. Legs that start within the margin before a day are kept with it, so that a call over midnight stays one.
const secondsInDay, margin = 24 * 60 * 60, 60 * 60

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
	published := p.clock(p.lastRecord)
	if in.Timestamp.Unix() > 0 {
		published = min(published, p.clock(in.Timestamp))
	}
	switch {
	case err != nil:
	case c.start > published+secondsInDay:
		err = errors.New("the call starts more than a day after its record was published")
	case c.start/secondsInDay < p.state.FirstOpen:
		err = fmt.Errorf("the record is late: %s has closed", p.timeOf(c.start/secondsInDay, secondsInDay/2).Format(time.DateOnly))
	default:
		err = p.calls.Add(c.Record)
	}
	if err != nil {
		p.outbox = append(p.outbox, p.deadLetter(in, err))
		return nil
	}
	p.open((c.start+margin)/secondsInDay, in.Offset)
	alert, err := p.look(ctx, p.open(c.start/secondsInDay, in.Offset), c, in)
	if alert != nil {
		p.outbox = append(p.outbox, *alert)
	}
	p.closeBefore(p.firstOpenAt(min(c.start, published)))
	return err
}

func (p *partition) open(number, offset int64) *day {
	if p.days[number] == nil {
		p.days[number] = &day{dayMark: dayMark{Day: number, From: offset}, callers: map[string]*caller{}}
	}
	return p.days[number]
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
