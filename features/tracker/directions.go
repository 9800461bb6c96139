package tracker

// sample returns enough shards to judge the traffic by.
func (t *Tracker) sample() (shards []*shard) {
	const enough = 50_000
	for i, entries := 0, 0; i < shardCount && entries < enough; i++ {
		s := &t.shards[i]
		s.Lock()
		shards, entries = append(shards, s), entries+s.size
		s.Unlock()
	}
	return shards
}

// twoWay tells whether the records show calls to their callers: whether half of those who made three calls also got one.
// Unless it is to be fresh, the answer stands until the records have grown by a quarter.
func (t *Tracker) twoWay(fresh bool) bool {
	if t.options.Directions != Auto {
		return t.options.Directions == Both
	}
	const fewestCallers = 10
	t.directions.Lock()
	defer t.directions.Unlock()
	if used := t.used.Load(); fresh || used > t.directions.used+t.directions.used/4 {
		s, callers, called := new(scratch), 0, 0
		for _, shard := range t.sample() {
			for entries := range s.group(shard, allTime, true) {
				if p := s.summarize(entries, true); p.Outgoing >= 3 {
					callers, called = callers+1, called+min(1, p.Calls-p.Outgoing)
				}
			}
		}
		t.directions.both, t.directions.used = callers >= fewestCallers && 2*called >= callers, used
	}
	return t.directions.both
}
