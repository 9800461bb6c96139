package worker

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/twmb/franz-go/pkg/kadm"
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
	if err := checkTopics(ctx, w.admin, w.Topics); err != nil {
		return err
	}
	return cmp.Or(w.checkAdvertised(ctx), w.checkSettings(ctx))
}

func checkTopics(ctx context.Context, admin *kadm.Client, names Topics) (failures error) {
	for _, name := range names.all() { // Asked together, a refusal would not say which.
		topics, err := admin.ListTopics(ctx, name)
		switch cause := topics[name].Err; {
		case errors.Is(err, kerr.TopicAuthorizationFailed), cause != nil && !kerr.IsRetriable(cause):
			failures = errors.Join(failures, fmt.Errorf("the topic %q: %w", name, cmp.Or(err, cause)))
		case err != nil:
			return fmt.Errorf("cannot ask for the topic %q: %w", name, cmp.Or(context.Cause(ctx), err))
		case errors.Is(cause, kerr.UnknownTopicOrPartition):
			failures = errors.Join(failures, fmt.Errorf("the topic %q does not exist", name))
		}
	}
	return failures
}

// checkSettings looks at those of the topics that it has leave to ask for.
func (w *worker) checkSettings(ctx context.Context) error {
	w.largestOutput = 1_000_000
	for _, name := range []string{w.Topics.Verdicts, w.Topics.DeadLetters, w.Topics.Records} {
		if name == "" {
			continue
		}
		described, _ := w.admin.DescribeTopicConfigs(ctx, name)
		topic, _ := described.On(name, nil)
		for _, config := range topic.Configs {
			if config.Key == "cleanup.policy" && strings.Contains(config.MaybeValue(), "compact") {
				return fmt.Errorf("the topic %q is compacted, which would lose all but a key's last record", name)
			}
			if size, err := strconv.Atoi(config.MaybeValue()); err == nil && config.Key == "max.message.bytes" && name != w.Topics.Records {
				if w.largestOutput = min(w.largestOutput, size); size < smallestOutput {
					return fmt.Errorf("the topic %q has a max.message.bytes of %d: it must be at least %d", name, size, smallestOutput)
				}
			}
		}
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
