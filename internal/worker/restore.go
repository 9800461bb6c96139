package worker

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/dialsieve/dialsieve/features/tracker"
	"github.com/dialsieve/dialsieve/internal/parallel"
)

// restore readies the partitions that have just been assigned.
func (s *session) restore(ctx context.Context, partitions []*partition) error {
	if partitions = slices.DeleteFunc(slices.Clone(partitions), func(p *partition) bool { return p.calls != nil }); len(partitions) == 0 {
		return nil
	}
	topic := s.Topics.Records
	details, err1 := s.admin.ListTopics(ctx, topic)
	starts, err2 := s.admin.ListStartOffsets(ctx, topic)
	ends, err3 := s.admin.ListEndOffsets(ctx, topic)
	failures := make([]error, len(partitions))
	parallel.For(len(partitions), func(i int) {
		p := partitions[i]
		start, hasStart := starts.Lookup(topic, p.number)
		end, hasEnd := ends.Lookup(topic, p.number)
		if !hasStart || !hasEnd || cmp.Or(start.Err, end.Err, err1) != nil {
			failures[i] = cmp.Or(start.Err, end.Err, err1, err2, err3, kadm.ErrEmpty)
			return
		}
		p.worker, p.topicID = s.worker, details[topic].ID
		failures[i] = p.restore(ctx, start.Offset, end.Offset)
	})
	if err := cmp.Or(failures...); err != nil {
		return fmt.Errorf("restoring callers from %s: %w", topic, err)
	}
	return nil
}

// restore takes the offsets that the partition's log starts and ends at.
func (p *partition) restore(ctx context.Context, start, end int64) error {
	began := time.Now()
	from, err := p.resume(start, end)
	if err == nil && from < p.next {
		if err = p.replay(ctx, from); err == nil {
			p.Log.Info("restored callers", "partition", p.number, "offsets", p.next-from, "took", time.Since(began).Round(time.Millisecond))
		}
	}
	p.lastRecord = time.Now()
	return err
}

// resume takes up the stored checkpoint, and returns the offset from which records must be taken again.
func (p *partition) resume(start, end int64) (from int64, err error) {
	if end < p.next {
		p.Log.Error("the topic has lost records or was made anew, so its callers start afresh", "topic", p.Topics.Records, "partition", p.number)
		p.next, p.stored = 0, ""
	}
	if p.next > start && !isCheckpoint(p.stored) {
		p.Log.Warn("the offset has no checkpoint, as after a reset, so its days lack the records before it", "topic", p.Topics.Records, "partition", p.number)
	}
	if p.state, err = parseCheckpoint(p.stored, p.Tracking); err != nil {
		return 0, err
	}
	p.state.retryFrom(p.next) // This worker may have more memory.
	if p.state.Model != p.callerModel {
		p.state.Model, p.state.ModelSince = p.callerModel, p.next
	}
	from, p.days = p.next, map[int64]*day{}
	for _, mark := range p.state.Days {
		p.open(mark.Day, mark.From).dayMark, from = mark, min(from, mark.From)
	}
	if p.state.Days = nil; from < min(start, p.next) {
		p.Log.Error("records of an open day have expired, so its profiles lack them: raise the topic's retention", "topic", p.Topics.Records, "partition", p.number)
	}
	from, p.next = max(from, start), max(p.next, start)
	p.calls, err = tracker.New(p.Tracking)
	return from, err
}

// replay reads again what the partition's last owners took, and sends nothing.
func (p *partition) replay(ctx context.Context, from int64) error {
	client, err := kgo.NewClient(slices.Concat(p.Connection, reading, []kgo.Opt{
		kgo.ConsumePartitions(map[string]map[int32]kgo.Offset{p.Topics.Records: {p.number: kgo.NewOffset().At(from)}}),
	})...)
	if err != nil {
		return err
	}
	defer client.Close()
	for from < p.next {
		patient, cancel := context.WithTimeout(ctx, time.Minute)
		fetches := client.PollFetches(patient)
		cancel()
		for in := range fetches.RecordsAll() {
			if from = in.Offset + 1; in.Offset < p.next && !in.Attrs.IsControl() {
				if err := p.retake(ctx, in); err != nil {
					return err
				}
			}
		}
		if giant, ok := errors.AsType[*kgo.ErrDecompressTooLarge](fetches.Err()); ok {
			from = giant.NextOffset
			client.SetOffsets(map[string]map[int32]kgo.EpochOffset{giant.Topic: {p.number: {Epoch: giant.Epoch, Offset: from}}})
		} else if err := fetches.Err(); err != nil {
			return err
		}
		p.monitor.beat()
	}
	return nil
}

// retake passes over what went to the dead letters, and what only days that are done needed.
func (p *partition) retake(ctx context.Context, in *kgo.Record) error {
	c, malformed := p.parseCall(in)
	own, later := p.days[c.start/secondsInDay], p.days[(c.start+c.margin())/secondsInDay]
	within := func(from, until int64) bool { return in.Offset >= from && (until == 0 || in.Offset < until) }
	switch taken := malformed == nil && !p.state.refuses(in.Offset); {
	case taken && own != nil && within(own.From, own.Until) && p.add(c):
		_, err := p.look(ctx, own, c, in)
		return err
	case taken && own == nil && later != nil && within(later.From, later.EarlierUntil):
		p.add(c)
	}
	return nil
}
