package worker

import (
	"context"
	"maps"
	"slices"
)

// move is a partition's part in one transaction.
type move struct {
	*partition
	outputs    []output
	checkpoint string
	// marks are the days as they will be.
	marks []dayMark
}

// plan adds the verdicts on so many callers of each day that has closed. A large day takes several transactions.
func (p *partition) plan(ctx context.Context, callers int) (move, error) {
	m := move{partition: p, outputs: slices.Clip(p.outbox)}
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
			m.marks = append(m.marks, mark)
		}
	}
	next := p.state
	next.Days = m.marks
	m.checkpoint = next.String()
	return m, nil
}

// committed lets go of what has been sent.
func (m move) committed() {
	kept, earliest := map[int64]*day{}, m.state.FirstOpen
	for _, mark := range m.marks {
		kept[mark.Day], earliest = m.days[mark.Day], min(earliest, mark.Day)
		kept[mark.Day].dayMark = mark
	}
	if len(kept) < len(m.days) {
		m.calls.Forget(m.timeOf(earliest, -margin))
	}
	m.days, m.outbox, m.changed = kept, nil, false
}
