package worker

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/dialsieve/dialsieve/features"
	"github.com/dialsieve/dialsieve/internal/parallel"
	"github.com/dialsieve/dialsieve/internal/wire"
)

// call is a record from the topic.
type call struct {
	features.Record
	// monitored is its key, in the tracker's spelling. start and published are on the local clock.
	monitored        string
	start, published int64
	id               json.RawMessage
}

// margin is how much later another leg of it may start.
func (c call) margin() int64 {
	if c.ID == "" && c.Link == "" {
		return 0
	}
	return legGap
}

func (p *partition) parseCall(in *kgo.Record) (c call, err error) {
	var given struct {
		wire.Record
		ID json.RawMessage `json:"id"`
	}
	if err := decode(in, &given, &given.ID); err != nil {
		return c, err
	}
	if c.id = given.ID; c.id != nil && json.Unmarshal(c.id, &given.Record.ID) != nil {
		given.Record.ID = string(c.id) // It is a number.
	}
	if c.Record, err = given.Parse(); err != nil {
		return c, err
	}
	if c.monitored, c.start = p.calls.Spell(string(in.Key)), p.clock(c.Start); c.AsWritten {
		c.start = c.Start.Unix()
	}
	if c.published = p.clock(time.Now()); in.Timestamp.Unix() > 0 {
		c.published = min(c.published, p.clock(in.Timestamp))
	}
	switch {
	case c.start > c.published+secondsInDay:
		return c, errors.New("the call starts more than a day after its record was published")
	case c.monitored == "":
		return c, errors.New("the key must be the monitored number, and is empty or withheld")
	case c.Caller == "" && c.Callee == "" && c.Leg != features.Hangup:
		return c, errors.New(`it has neither a "caller" nor a "callee"`)
	case c.margin() == 0 && !p.isParty(in.Key, c): // One leg of a call may name others.
		return c, errors.New("the key is neither the caller nor the callee")
	}
	return c, nil
}

func (p *partition) isParty(key []byte, c call) bool {
	return string(key) == c.Caller || string(key) == c.Callee || p.calls.Spell(c.Caller) == c.monitored || p.calls.Spell(c.Callee) == c.monitored
}

// trackCalls gives each partition its records, on all cores, and returns what they have to commit.
func (s *session) trackCalls(ctx context.Context, records []*kgo.Record, partitions []*partition) ([]move, error) {
	byPartition := map[int32][]*kgo.Record{}
	for _, in := range records {
		if in.Topic == s.Topics.Records {
			byPartition[in.Partition] = append(byPartition[in.Partition], in)
		}
	}
	s.closeQuietDays(ctx, slices.DeleteFunc(slices.Clone(partitions), func(p *partition) bool { return len(byPartition[p.number]) > 0 }))
	partitions = slices.DeleteFunc(partitions, func(p *partition) bool { return len(byPartition[p.number]) == 0 && !p.hasMore() })
	// A checkpoint has to be small, so a day is never left half done unless it is large.
	const fewestCallers = 1000
	moves, failures := make([]move, len(partitions)), make([]error, len(partitions))
	parallel.For(len(partitions), func(i int) {
		for _, in := range byPartition[partitions[i].number] {
			if failures[i] = partitions[i].take(ctx, in); failures[i] != nil {
				return
			}
		}
		moves[i], failures[i] = partitions[i].plan(ctx, max(fewestCallers, s.limit/len(partitions)))
	})
	return moves, cmp.Or(failures...)
}

// closeQuietDays goes by the wall clock, where Kafka confirms that there is nothing left to read.
func (s *session) closeQuietDays(ctx context.Context, partitions []*partition) {
	now := time.Now()
	if partitions = slices.DeleteFunc(partitions, func(p *partition) bool { return p.overdue(now) == 0 }); len(partitions) == 0 {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	ends, _ := s.admin.ListEndOffsets(ctx, s.Topics.Records) // Those that are missing are asked for again.
	for _, p := range partitions {
		if end, ok := ends.Lookup(s.Topics.Records, p.number); ok && end.Err == nil && end.Offset <= p.next {
			p.closeBefore(p.overdue(now))
		}
	}
}
