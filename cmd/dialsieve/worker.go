package main

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"net"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/dialsieve/dialsieve/detector"
	"github.com/dialsieve/dialsieve/features/tracker"
	"github.com/dialsieve/dialsieve/internal/worker"
	"github.com/dialsieve/dialsieve/registry"
)

type workerFlags struct {
	config    worker.Config
	kafka     kafkaFlags
	engine    engineFlags
	models    []string
	maxAction string
	monitor   string
}

func workerCommand() *cobra.Command {
	var f workerFlags
	cmd := &cobra.Command{
		Use:   "worker --brokers HOST:PORT",
		Short: "Judge Kafka topics of messages, transcripts and call records, as one of a consumer group",
		Long: `Judge Kafka topics of messages, transcripts and call records, as one of a consumer group.

It reads dialsieve.messages, dialsieve.transcripts and dialsieve.records or, if you name any input topics, only those.`,
		Example: "  dialsieve worker --brokers localhost:9092 --messages sms --monitor 9464",
		Args:    cobra.NoArgs,
		RunE:    f.run,
	}
	f.kafka.add(cmd)
	f.engine.add(cmd)
	addTrackingFlags(cmd, &f.config.Tracking)
	flags, c := cmd.Flags(), &f.config
	flags.Lookup("region").Usage = "where numbers without a country code are dialled from, such as US"
	flags.Lookup("directions").Usage = "both, or outgoing if calls to the monitored numbers are not published (default both)"
	flags.Lookup("memory").Usage = "about the most `MiB` that each partition's call records may take (default 4096)"
	flags.StringVar(&c.Topics.Messages, "messages", "", "the `TOPIC` of text messages")
	flags.StringVar(&c.Topics.Transcripts, "transcripts", "", "the `TOPIC` of calls' transcripts")
	flags.StringVar(&c.Topics.Records, "records", "", "the `TOPIC` of call records")
	flags.StringVar(&c.Topics.Verdicts, "verdicts", "dialsieve.verdicts", "the `TOPIC` for verdicts")
	flags.StringVar(&c.Topics.DeadLetters, "dead-letters", "dialsieve.dead-letters", "the `TOPIC` for what cannot be judged")
	flags.StringVar(&c.Group, "group", "dialsieve", "the consumer group's `NAME`")
	flags.DurationVar(&c.Late, "late", 2*time.Hour, "how long after a day's end its call records are still taken")
	flags.DurationVar(&c.Timeout, "timeout", 15*time.Second, "how long a worker may be silent before others take its partitions")
	flags.StringArrayVar(&f.models, "model", nil, "an embedded model's `NAME` or a bundle's folder, beside or in place of the usual ones; it may be repeated")
	flags.StringVar(&f.maxAction, "max-action", string(detector.Block), "the hardest action: allow, review or block")
	flags.StringVar(&f.monitor, "monitor", "", "serve /healthz and /metrics at `[HOST:]PORT` (default: off; the host defaults to 127.0.0.1)")
	return cmd
}

func (f *workerFlags) run(cmd *cobra.Command, _ []string) (err error) {
	ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // A second signal ends the process at once.
	c := f.config
	if t := &c.Topics; !cmd.Flags().Changed("messages") && !cmd.Flags().Changed("transcripts") && !cmd.Flags().Changed("records") {
		t.Messages, t.Transcripts, t.Records = "dialsieve.messages", "dialsieve.transcripts", "dialsieve.records"
	}
	c.Tracking.Zone, c.Tracking.Directions = cmp.Or(c.Tracking.Zone, time.UTC), cmp.Or(c.Tracking.Directions, tracker.Both)
	// The tracker counts only its entries, which are a fifth of what a partition takes.
	c.Tracking.MaxBytes = cmp.Or(c.Tracking.MaxBytes, 4<<30) / 5
	c.Log = slog.New(slog.NewTextHandler(cmd.ErrOrStderr(), nil))
	if c.Connection, err = f.kafka.options(cmd); err != nil {
		return err
	}
	defer f.engine.close()
	if c.Detector, err = f.detector(); err != nil {
		return err
	}
	if f.monitor != "" {
		if c.Monitor, err = net.Listen("tcp", onLoopback(f.monitor)); err != nil {
			return fmt.Errorf("--monitor: %w", err)
		}
		defer c.Monitor.Close()
	}
	return worker.Run(ctx, c)
}

func (f *workerFlags) detector() (*detector.Detector, error) {
	var own []registry.Model
	needsEngine, served := false, usualModels()
	for _, name := range f.models {
		model, err := openModel(name)
		if err != nil {
			return nil, err
		}
		own, needsEngine = append(own, model), needsEngine || model.NeedsEngine()
	}
	options, err := f.engine.start(needsEngine)
	return detector.New(append(options, detector.WithRegistry(served), detector.WithMaxAction(detector.Action(f.maxAction)))...), cmp.Or(err, served.Add(own...))
}

// onLoopback gives an address that names no host this machine's own.
func onLoopback(address string) string {
	if port := strings.TrimPrefix(address, ":"); !strings.Contains(port, ":") {
		return net.JoinHostPort("127.0.0.1", port)
	}
	return address
}
