package worker

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"time"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/dialsieve/dialsieve/detector"
	"github.com/dialsieve/dialsieve/features"
	"github.com/dialsieve/dialsieve/registry"
)

// checkCluster finds a wrong address, bad credentials or a missing topic, which the client would retry for ever.
func (w *worker) checkCluster(ctx context.Context, client *kgo.Client) error {
	const patience = 5 * time.Second
	ctx, cancel := context.WithTimeoutCause(ctx, patience, fmt.Errorf("no answer in %v", patience))
	defer cancel()
	if err := client.Ping(ctx); err != nil {
		if err == io.EOF { //nolint:errorlint // Where the client wraps it, it says more.
			err = errors.New("the broker hung up, as some do on a wrong SASL user or password")
		}
		return fmt.Errorf("cannot connect to Kafka at %v: %w", client.OptValue(kgo.SeedBrokers), cmp.Or(context.Cause(ctx), err))
	}
	topics, err := w.admin.ListTopics(ctx, w.Topics.all()...)
	if err != nil {
		return fmt.Errorf("cannot list the topics %q, which may take SASL: %w", w.Topics.all(), cmp.Or(context.Cause(ctx), err))
	}
	for _, name := range w.Topics.all() {
		if cause := topics[name].Err; errors.Is(cause, kerr.UnknownTopicOrPartition) {
			err = errors.Join(err, fmt.Errorf("the topic %q does not exist", name))
		} else if cause != nil && !kerr.IsRetriable(cause) {
			err = errors.Join(err, fmt.Errorf("the topic %q: %w", name, cause))
		}
	}
	if err != nil {
		return err
	}
	if err := w.checkAdvertised(ctx); err != nil {
		return err
	}
	w.largestOutput = 1_000_000
	configs, _ := w.admin.DescribeTopicConfigs(ctx, w.Topics.Verdicts, w.Topics.DeadLetters) // Without leave to ask, Kafka's default is assumed.
	for _, topic := range configs {
		for _, config := range topic.Configs {
			if size, err := strconv.Atoi(config.MaybeValue()); err == nil && config.Key == "max.message.bytes" {
				w.largestOutput = min(w.largestOutput, size)
			}
		}
	}
	if w.largestOutput < 4*longestKey {
		return fmt.Errorf("an output topic's max.message.bytes is %d: it must be at least %d", w.largestOutput, 4*longestKey)
	}
	return nil
}

// checkAdvertised needs only one broker to answer, so that a worker can start while another is down.
func (w *worker) checkAdvertised(ctx context.Context) error {
	versions, err := w.admin.ApiVersions(ctx)
	for _, broker := range versions {
		if err = broker.Err; err == nil {
			return nil
		}
	}
	return fmt.Errorf("no broker answers at the address that it advertises: %w", cmp.Or(err, context.Cause(ctx), errors.New("there are none")))
}

// checkModels loads them, so that a damaged one does not send good records to the dead letters.
func (w *worker) checkModels(ctx context.Context) error {
	if err := w.Detector.Warm(ctx); err != nil || w.Topics.Records == "" {
		return err
	}
	model, err := w.Detector.Model(ctx, registry.Key{Modality: registry.CDR})
	if err != nil {
		return err
	}
	w.callerModel = model.Info().Name + "@" + model.Info().Version
	_, err = w.Detector.DetectCall(ctx, detector.Call{Profile: &features.Profile{Calls: 1000, Peers: 1}})
	return err
}
