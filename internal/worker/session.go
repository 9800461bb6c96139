package worker

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"
)

// session is one client's time in the group.
type session struct {
	*worker
	kafka *kgo.GroupTransactSession
	owned assignment
	// checked is its start, or when it last looked for the topics.
	checked time.Time
}

const mostRecords = 20_000

// reading bounds what a client holds that has not been polled. Markers are kept so that every offset is seen to pass.
var reading = []kgo.Opt{
	kgo.FetchIsolationLevel(kgo.ReadCommitted()), kgo.KeepControlRecords(),
	kgo.MaxDecompressBatchBytes(largestBatch), kgo.FetchMaxBytes(8 << 20), kgo.MaxConcurrentFetches(4), kgo.FetchMaxWait(250 * time.Millisecond),
}

func (w *worker) runSession(stop context.Context) error {
	// A transaction that is under way has until the timeout to finish.
	ctx, cancel := context.WithCancel(context.WithoutCancel(stop))
	defer cancel()
	defer context.AfterFunc(stop, func() { time.AfterFunc(w.Timeout, cancel) })()

	s := &session{worker: w, checked: time.Now(), owned: assignment{GroupBalancer: kgo.CooperativeStickyBalancer(), topic: w.Topics.Records}}
	var err error
	s.kafka, err = kgo.NewGroupTransactSession(slices.Concat(w.Connection, reading, []kgo.Opt{
		kgo.WithContext(ctx), kgo.ConsumerGroup(w.Group), kgo.ConsumeTopics(w.Topics.inputs()...),
		kgo.ConsumeResetOffset(kgo.NewOffset().AtStart()),
		kgo.Balancers(&s.owned), kgo.OnOffsetsFetched(s.owned.offsetsFetched),
		kgo.SessionTimeout(w.Timeout), kgo.HeartbeatInterval(w.Timeout / 10),
		kgo.TransactionalID(w.transactionalID), kgo.TransactionTimeout(w.Timeout),
		kgo.ProducerBatchMaxBytes(int32(w.largestOutput)), kgo.MaxBufferedRecords(mostRecords), kgo.MaxBufferedBytes(32 << 20),
		kgo.MetadataMinAge(250 * time.Millisecond), kgo.MetadataMaxAge(w.Timeout),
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

// batch is what one transaction takes in.
type batch struct {
	records []*kgo.Record
	giants  []giant
	// last is why the session must end after it, if it must.
	last error
}

// step is at most one transaction.
func (s *session) step(ctx, stop context.Context) error {
	b, err := s.poll(stop)
	if err != nil {
		return err
	}
	partitions := s.owned.current()
	if err := s.restore(stop, partitions); err != nil {
		return err
	}
	start := time.Now()
	outputs := s.judgeTexts(ctx, b.records)
	moves, err := s.trackCalls(ctx, b.records, partitions)
	if err = cmp.Or(ctx.Err(), err); err != nil {
		return err
	}
	if len(b.records)+len(moves) == 0 {
		s.idle(stop)
		return b.last
	}
	for _, m := range moves {
		outputs = append(outputs, m.outputs...)
	}
	committed, err := s.commit(ctx, outputs, moves, b.giants)
	if committed {
		for _, m := range moves {
			m.committed()
		}
		s.monitor.recovered()
		s.monitor.count(b.records, outputs, time.Since(start))
	} else {
		s.monitor.aborted.Inc() // The client goes back to the committed offsets.
	}
	s.pace(max(len(b.records), len(outputs)), time.Since(start))
	return cmp.Or(err, b.last)
}

// idle makes sure that there is nothing to read for a good reason. The client says nothing of a topic that is deleted.
func (s *session) idle(ctx context.Context) {
	if s.monitor.beat(); time.Since(s.checked) < s.Timeout {
		return
	}
	s.monitor.recovered() // Whatever ended the last session has not come back.
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	if err := checkTopics(ctx, s.admin, s.Topics); err != nil && ctx.Err() == nil {
		s.Log.Error("waiting", "cause", err)
	}
	s.checked = time.Now()
}

func (s *session) poll(ctx context.Context) (b batch, _ error) {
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
		case errors.Is(err, kgo.ErrMaxDecompress):
			b.last = fmt.Errorf("reading %s: %w", failure.Topic, errGiant)
		case !errors.Is(err, ctx.Err()):
			return b, fmt.Errorf("reading %s: %w", cmp.Or(failure.Topic, "as the group "+s.Group), err)
		}
	}
	b.records, b.giants = fetches.Records(), giantsIn(fetches)
	for _, g := range b.giants {
		b.records = append(b.records, g.standIn())
	}
	return b, nil
}

// commit reports false, with no error, if a rebalance aborted the transaction.
func (s *session) commit(ctx context.Context, outputs []output, moves []move, giants []giant) (bool, error) {
	if err := s.kafka.Begin(); err != nil {
		return false, err
	}
	refused := s.send(ctx, outputs)
	ctx = kgo.PreTxnCommitFnContext(ctx, func(offsets *kmsg.TxnOffsetCommitRequest) error {
		for _, g := range giants {
			g.passOver(offsets)
		}
		return s.owned.checkpoint(offsets, moves)
	})
	committed, err := s.kafka.End(ctx, refused == nil)
	if errors.Is(refused, kerr.MessageTooLarge) || errors.Is(refused, kerr.RecordListTooLarge) {
		s.largestOutput = max(smallestOutput, s.largestOutput/4) // The topic's limit could not be read, or has been lowered.
	}
	if errors.Is(err, errMoved) {
		err = nil
	}
	return committed, cmp.Or(refused, err)
}

// send waits for the brokers to take the outputs, or to refuse one.
func (s *session) send(ctx context.Context, outputs []output) error {
	sent := kgo.AbortingFirstErrPromise(s.kafka.Client())
	for i := range outputs {
		done := sent.Promise()
		s.kafka.Produce(ctx, outputs[i].record(), func(r *kgo.Record, err error) {
			if err != nil {
				err = fmt.Errorf("writing to %s: %w", r.Topic, err)
			}
			done(r, err)
		})
	}
	if err := s.kafka.Client().Flush(ctx); err != nil {
		return err
	}
	return sent.Err()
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
