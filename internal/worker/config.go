package worker

import (
	"errors"
	"fmt"
	"log/slog"
	"net"
	"slices"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/dialsieve/dialsieve/detector"
	"github.com/dialsieve/dialsieve/features/tracker"
)

// Topics names them. An input without a name is not read.
type Topics struct {
	Messages, Transcripts, Records string
	Verdicts, DeadLetters          string
}

func (t Topics) inputs() []string {
	return slices.DeleteFunc([]string{t.Messages, t.Transcripts, t.Records}, func(name string) bool { return name == "" })
}

func (t Topics) all() []string { return append(t.inputs(), t.Verdicts, t.DeadLetters) }

// Config is all that a worker needs. Only Monitor may be left out.
type Config struct {
	// Connection has the brokers, and any TLS and SASL.
	Connection []kgo.Opt
	Group      string
	Topics     Topics
	// Timeout is how long a worker may be silent before Kafka aborts its transaction and moves its partitions.
	Timeout time.Duration

	Detector *detector.Detector
	// Tracking is for each partition of call records. Its Zone and Directions must be set, and its Window is a day.
	Tracking tracker.Options
	// Late is how long after a day's end its call records are still taken.
	Late time.Duration

	Log *slog.Logger
	// Monitor serves /healthz and /metrics.
	Monitor net.Listener
}

func (c *Config) check() error {
	all := c.Topics.all()
	switch {
	case len(c.Topics.inputs()) == 0:
		return errors.New("there is no topic to read")
	case c.Group == "" || slices.Contains(all, ""):
		return errors.New("the group, and the topics for verdicts and dead letters, need names")
	case len(slices.Compact(slices.Sorted(slices.Values(all)))) < len(all):
		return fmt.Errorf("the topics are %q: they must all be different", all)
	case c.Late < time.Second || c.Late > 7*24*time.Hour:
		return fmt.Errorf("the allowance for late records is %v: it must be from 1s to 168h", c.Late)
	case c.Timeout < time.Second:
		return fmt.Errorf("the timeout is %v: it must be at least 1s", c.Timeout)
	}
	_, err := tracker.New(c.Tracking)
	return err
}
