package worker

import (
	"context"
	"maps"
	"slices"
)

// move is a partition's part in one transaction.
type move struct {
	*partition
	outputs []output
	// after is the checkpoint as it will be.
	after checkpoint
}

// plan adds the verdicts on so many callers of each day that has closed. A large day takes several transactions.
func (p *partition) plan(ctx context.Context, callers int) (move, error) {
	m := move{partition: p, outputs: slices.Clip(p.outbox), after: p.state}
	for _, number := range slices.Sorted(maps.Keys(p.days)) {
		d := p.days[number]
		mark := d.dayMark
		if d.Until > 0 && d.inOrder == nil {
			d.inOrder = slices.Sorted(maps.Keys(d.callers))
		}
		for ; mark.Done < min(len(d.inOrder), d.Done+callers); mark.Done++ {
			who := d.callers[d.inOrder[mark.Done]]
			v, err := p.judgeCaller(ctx, d, who)
			if err != nil {
				return m, err
			}
			if v.Kind = dayKind; v.Label != "" {
				m.outputs = append(m.outputs, p.verdict([]byte(who.key), &v))
			}
		}
		if d.Until == 0 || mark.Done < len(d.inOrder) {
			m.after.Days = append(m.after.Days, mark)
		}
	}
	needed := p.next
	for _, mark := range m.after.Days {
		needed = min(needed, mark.From)
	}
	m.after.Refused = slices.DeleteFunc(slices.Clone(p.state.Refused), func(stretch [2]int64) bool { return stretch[1] > 0 && stretch[1] <= needed })
	if len(m.after.Days) < len(p.days) {
		m.after.retryFrom(p.next) // A day is done, which makes room.
	}
	return m, nil
}

// committed lets go of what has been sent.
func (m move) committed() {
	kept, earliest := map[int64]*day{}, m.state.FirstOpen
	for _, mark := range m.after.Days {
		kept[mark.Day], earliest = m.days[mark.Day], min(earliest, mark.Day)
		kept[mark.Day].dayMark = mark
	}
	if len(kept) < len(m.days) {
		m.calls.Forget(m.timeOf(earliest, -m.margin))
	}
	m.days, m.state.Refused, m.outbox, m.changed = kept, m.after.Refused, nil, false
}
