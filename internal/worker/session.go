package worker

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"
)

// session is one client's time in the group.
type session struct {
	*worker
	kafka *kgo.GroupTransactSession
	owned assignment
}

const mostRecords = 20_000

// reading bounds what a client holds that has not been polled. Markers are kept so that every offset is seen to pass.
var reading = []kgo.Opt{
	kgo.FetchIsolationLevel(kgo.ReadCommitted()), kgo.KeepControlRecords(),
	kgo.FetchMaxBytes(8 << 20), kgo.MaxConcurrentFetches(4), kgo.FetchMaxWait(250 * time.Millisecond),
}

func (w *worker) runSession(stop context.Context) error {
	// A transaction that is under way has until the timeout to finish.
	ctx, cancel := context.WithCancel(context.WithoutCancel(stop))
	defer cancel()
	defer context.AfterFunc(stop, func() { time.AfterFunc(w.Timeout, cancel) })()

	s := &session{worker: w, owned: assignment{GroupBalancer: kgo.CooperativeStickyBalancer(), topic: w.Topics.Records}}
	var err error
	s.kafka, err = kgo.NewGroupTransactSession(slices.Concat(w.Connection, reading, []kgo.Opt{
		kgo.WithContext(ctx), kgo.ConsumerGroup(w.Group), kgo.ConsumeTopics(w.Topics.inputs()...),
		kgo.ConsumeResetOffset(kgo.NewOffset().AtStart()),
		kgo.Balancers(&s.owned), kgo.OnOffsetsFetched(s.owned.offsetsFetched),
		kgo.SessionTimeout(w.Timeout), kgo.HeartbeatInterval(w.Timeout / 10),
		kgo.TransactionalID(w.transactionalID), kgo.TransactionTimeout(w.Timeout),
		kgo.ProducerBatchMaxBytes(int32(w.largestOutput)), kgo.MaxBufferedRecords(mostRecords), kgo.MaxBufferedBytes(32 << 20),
		kgo.MetadataMinAge(250 * time.Millisecond),
	})...)
	if err != nil {
		return fatalf("%w", err)
	}
	defer func() {
		defer time.AfterFunc(2*time.Second, cancel).Stop() // Leaving the group needs a broker.
		s.kafka.Close()
	}()
	if _, _, err := s.kafka.Client().ProducerID(stop); err != nil {
		return fmt.Errorf("starting transactions as %q: %w", w.transactionalID, err)
	}
	for stop.Err() == nil {
		if err := s.step(ctx, stop); err != nil {
			return err
		}
	}
	return nil
}

// step is at most one transaction.
func (s *session) step(ctx, stop context.Context) error {
	records, err := s.poll(stop)
	if err != nil {
		return err
	}
	partitions := s.owned.current()
	if err := s.restore(stop, partitions); err != nil {
		return err
	}
	s.monitor.beat()
	start := time.Now()
	outputs := s.judgeTexts(ctx, records)
	moves, err := s.trackCalls(ctx, records, partitions)
	if err = cmp.Or(ctx.Err(), err); err != nil || len(records)+len(moves) == 0 {
		return err
	}
	for _, m := range moves {
		outputs = append(outputs, m.outputs...)
	}
	committed, err := s.commit(ctx, outputs, moves)
	if committed {
		for _, m := range moves {
			m.committed()
		}
		s.monitor.count(records, outputs, time.Since(start))
	} else {
		s.monitor.aborted.Inc() // The client goes back to the committed offsets.
	}
	s.pace(max(len(records), len(outputs)), time.Since(start))
	return err
}

func (s *session) poll(ctx context.Context) ([]*kgo.Record, error) {
	wait := 250 * time.Millisecond
	if slices.ContainsFunc(s.owned.current(), (*partition).hasMore) {
		wait = time.Millisecond
	}
	ctx, cancel := context.WithTimeout(ctx, wait)
	defer cancel()
	fetches := s.kafka.PollRecords(ctx, s.limit)
	for _, failure := range fetches.Errors() {
		var rejoining *kgo.ErrGroupSession
		switch err := failure.Err; {
		case errors.As(err, &rejoining) && !isFatal(err):
			s.Log.Warn("lost its place in the group", "cause", err)
		case !errors.Is(err, ctx.Err()):
			return nil, fmt.Errorf("reading %s: %w", cmp.Or(failure.Topic, "as the group "+s.Group), err)
		}
	}
	return fetches.Records(), nil
}

// commit reports false, with no error, if a rebalance aborted the transaction.
func (s *session) commit(ctx context.Context, outputs []output, moves []move) (bool, error) {
	if err := s.kafka.Begin(); err != nil {
		return false, err
	}
	sent := kgo.AbortingFirstErrPromise(s.kafka.Client())
	for i := range outputs {
		s.kafka.Produce(ctx, outputs[i].record(), sent.Promise())
	}
	if err := s.kafka.Client().Flush(ctx); err != nil {
		return false, err
	}
	ctx = kgo.PreTxnCommitFnContext(ctx, func(offsets *kmsg.TxnOffsetCommitRequest) error { return s.owned.checkpoint(offsets, moves) })
	committed, err := s.kafka.End(ctx, sent.Err() == nil)
	switch {
	case sent.Err() != nil:
		return false, fmt.Errorf("writing verdicts: %w", sent.Err())
	case errors.Is(err, errMoved):
		return false, nil
	}
	return committed, err
}

// pace keeps a transaction well within its timeout, however slow the model or the output.
func (s *session) pace(records int, took time.Duration) {
	switch {
	case took > s.Timeout/4:
		s.limit = max(1, s.limit/2)
	case took < s.Timeout/16 && records >= s.limit:
		s.limit = min(mostRecords, 2*s.limit)
	}
}
