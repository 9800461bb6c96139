// Package worker judges what flows through Kafka, as one member of a consumer group.
//
// Each transaction holds some verdicts and the offsets of their inputs. All that a worker knows of callers
// follows from the records' topic and a checkpoint in those offsets, so after any doubt it starts afresh.
package worker

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kgo"
)

// worker is what lasts from one session to the next.
type worker struct {
	Config
	// transactionalID stays, so that a new session ends the transaction that the last one left open.
	transactionalID string
	admin           *kadm.Client
	// largestOutput is the most bytes that both output topics take in a batch.
	largestOutput int
	// callerModel is the name and version of the one for call records.
	callerModel string
	// limit is the most records in a transaction.
	limit   int
	monitor *monitor
}

// Run works until ctx ends, and then finishes its transaction, leaves the group and returns nil.
// It outlasts brokers that go away, and returns an error only for what trying again cannot mend.
func Run(ctx context.Context, c Config) error {
	if err := c.check(); err != nil {
		return err
	}
	client, err := kgo.NewClient(c.Connection...)
	if err != nil {
		return err
	}
	defer client.Close()
	w := &worker{Config: c, transactionalID: c.Group + "-" + rand.Text()[:12], admin: kadm.NewClient(client), limit: 100, monitor: newMonitor(client, c)}
	if err := w.checkCluster(ctx, client); err != nil {
		return unlessStopped(ctx, err)
	}
	if err := w.checkModels(ctx); err != nil {
		return unlessStopped(ctx, err)
	}
	defer w.monitor.serve(c.Monitor)()
	c.Log.Info("started", "group", c.Group, "reading", c.Topics.inputs())
	defer c.Log.Info("stopped")
	for ctx.Err() == nil {
		switch err := unlessStopped(ctx, w.runSession(ctx)); {
		case isFatal(err):
			return err
		case err != nil:
			c.Log.Warn("joining the group again", "cause", err)
			w.monitor.failed()
			select {
			case <-ctx.Done():
			case <-time.After(time.Second):
			}
		}
	}
	return nil
}

func unlessStopped(ctx context.Context, err error) error {
	if ctx.Err() == nil {
		return err
	}
	return nil
}

// errSettings marks a fault in how the worker was started.
var errSettings = errors.New("the worker cannot go on")

func fatalf(format string, args ...any) error {
	return fmt.Errorf("%w: %w", errSettings, fmt.Errorf(format, args...))
}

func isFatal(err error) bool {
	return slices.ContainsFunc([]error{
		errSettings, kerr.SaslAuthenticationFailed, kerr.TopicAuthorizationFailed, kerr.GroupAuthorizationFailed, kerr.TransactionalIDAuthorizationFailed,
		kerr.ClusterAuthorizationFailed, kerr.InvalidSessionTimeout, kerr.InvalidTransactionTimeout, kerr.InconsistentGroupProtocol,
		kerr.OffsetMetadataTooLarge, kerr.InvalidRecord,
	}, func(fatal error) bool { return errors.Is(err, fatal) })
}
