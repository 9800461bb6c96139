// Package kafkatest feeds workers and reads what they commit, on a fake broker or a real one.
package kafkatest

import (
	"context"
	"encoding/json"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/dialsieve/dialsieve/detector"
	"github.com/dialsieve/dialsieve/features"
	"github.com/dialsieve/dialsieve/features/simulate"
	"github.com/dialsieve/dialsieve/internal/wire"
)

// Client is closed when the test ends.
func Client(t testing.TB, options ...kgo.Opt) *kgo.Client {
	client, err := kgo.NewClient(options...)
	require.NoError(t, err)
	t.Cleanup(client.Close)
	return client
}

// JSON returns a record for a topic.
func JSON[T any](t testing.TB, topic, key string, value T) *kgo.Record {
	encoded, err := json.Marshal(value)
	require.NoError(t, err)
	return &kgo.Record{Topic: topic, Key: []byte(key), Value: encoded}
}

// Calls publishes each call once for each of its parties that is one of the traffic's callers, which it also returns.
func Calls(t testing.TB, topic string, traffic *simulate.Traffic) (records []*kgo.Record, monitored map[string]bool) {
	monitored = map[string]bool{}
	for _, c := range traffic.Callers {
		monitored[c.Number] = true
	}
	for r := range traffic.Records() {
		for _, party := range []string{r.Caller, r.Callee} {
			if monitored[party] {
				records = append(records, JSON(t, topic, party, wire.Record{
					Caller: r.Caller, Callee: r.Callee, Start: r.Start.Format(time.DateTime), Seconds: r.Talk.Seconds(), Place: r.Place,
				}))
			}
		}
	}
	return records, monitored
}

// Verdict is one as a consumer reads it.
type Verdict struct {
	Key  string `json:"-"`
	Kind string
	ID   json.RawMessage
	detector.Result
	Day     string
	Profile features.Profile
}

// Parse returns the verdict in a record.
func Parse(t testing.TB, r *kgo.Record) Verdict {
	v := Verdict{Key: string(r.Key)}
	require.NoError(t, json.Unmarshal(r.Value, &v))
	return v
}

// Reader follows topics from their start, as a read-committed consumer.
type Reader struct {
	t      testing.TB
	client *kgo.Client
	// Visit is given each record.
	Visit func(*kgo.Record)
	// Records has them all, if there is no Visit.
	Records []*kgo.Record
}

// NewReader takes the options that connect it.
func NewReader(t testing.TB, connection []kgo.Opt, topics ...string) *Reader {
	r := &Reader{t: t, client: Client(t, slices.Concat(connection, []kgo.Opt{
		kgo.ConsumeTopics(topics...), kgo.FetchIsolationLevel(kgo.ReadCommitted()), kgo.FetchMaxWait(50 * time.Millisecond), kgo.MetadataMinAge(100 * time.Millisecond),
	})...)}
	r.Visit = func(record *kgo.Record) { r.Records = append(r.Records, record) }
	return r
}

// Until reads until done is true. It fails after two minutes with nothing to read.
func (r *Reader) Until(done func() bool) {
	r.t.Helper()
	for last := time.Now(); !done(); {
		if r.poll(50 * time.Millisecond) {
			last = time.Now()
		}
		require.Less(r.t, time.Since(last), 2*time.Minute, "nothing more arrives")
	}
}

// Count reads until there are so many Records.
func (r *Reader) Count(n int) []*kgo.Record {
	r.t.Helper()
	r.Until(func() bool { return len(r.Records) >= n })
	return r.Records
}

// Drain reads until nothing has come for a while.
func (r *Reader) Drain(quiet time.Duration) {
	for more := true; more; {
		more = r.poll(quiet)
	}
}

func (r *Reader) poll(wait time.Duration) bool {
	ctx, cancel := context.WithTimeout(r.t.Context(), wait)
	defer cancel()
	fetches := r.client.PollFetches(ctx)
	fetches.EachRecord(r.Visit)
	return fetches.NumRecords() > 0
}
