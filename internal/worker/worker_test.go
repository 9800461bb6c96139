package worker

import (
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/dialsieve/dialsieve/detector"
	"github.com/dialsieve/dialsieve/detector/detectortest"
	"github.com/dialsieve/dialsieve/features/simulate"
	"github.com/dialsieve/dialsieve/internal/fixture"
	"github.com/dialsieve/dialsieve/internal/kafkatest"
	"github.com/dialsieve/dialsieve/registry"
)

const scam = "Your account is locked. Verify your card today at http://secure-login.example.net/verify"

type rig struct {
	*kfake.Cluster
	t      *testing.T
	config Config
	client *kgo.Client
}

func newRig(t *testing.T, partitions int32) *rig {
	t.Parallel()
	cluster, err := kfake.NewCluster(kfake.NumBrokers(1), kfake.SeedTopics(partitions, topics.all()...), kfake.GroupMinSessionTimeout(time.Second))
	require.NoError(t, err)
	t.Cleanup(cluster.Close)
	r := &rig{Cluster: cluster, t: t, config: usualConfig()}
	r.config.Connection = []kgo.Opt{kgo.SeedBrokers(cluster.ListenAddrs()...)}
	r.client = kafkatest.Client(t, append(r.config.Connection, kgo.ProducerBatchMaxBytes(1_040_000))...)
	return r
}

func (r *rig) start() (stop func()) {
	ctx, cancel := context.WithCancel(context.WithoutCancel(r.t.Context()))
	done, config := make(chan error), r.config
	go func() { done <- Run(ctx, config) }()
	stop = sync.OnceFunc(func() {
		cancel()
		assert.NoError(r.t, <-done)
	})
	r.t.Cleanup(stop)
	return stop
}

func (r *rig) publish(records ...*kgo.Record) {
	require.NoError(r.t, r.client.ProduceSync(r.t.Context(), records...).FirstErr())
}

func (r *rig) reader(topic string) *kafkatest.Reader {
	return kafkatest.NewReader(r.t, r.config.Connection, topic)
}

func (r *rig) monitor() (get func(path string) string) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(r.t, err)
	r.config.Monitor = listener
	return func(path string) string {
		response, err := http.Get("http://" + listener.Addr().String() + path)
		require.NoError(r.t, err)
		defer response.Body.Close()
		body, err := io.ReadAll(response.Body)
		require.NoError(r.t, err)
		return fmt.Sprint(response.StatusCode, " ", string(body))
	}
}

func record(topic, key, value string) *kgo.Record {
	return &kgo.Record{Topic: topic, Key: []byte(key), Value: []byte(value)}
}

func messages(n int) (records []*kgo.Record) {
	for i := range n {
		records = append(records, record(topics.Messages, fmt.Sprint("k", i), fmt.Sprintf(`{"id": %d, "text": "see you at %[1]d"}`, i)))
	}
	return records
}

func TestAVerdictHasItsInputsKeyAndIDButNotItsText(t *testing.T) {
	r := newRig(t, 1)
	r.publish(
		record(topics.Messages, "a", "\ufeff"+`{"ID": "m\"1", "Text": "`+scam+`", "other": [1]}`+"\r\n"),
		&kgo.Record{Topic: topics.Messages, Value: []byte(`{"id": null, "text": "Καλημέρα σε όλους"}`)},
		record(topics.Transcripts, "c", `{"id": 12345678901234567890, "language": "ko-KR", "transcript": "`+fixture.Calls["ko"].Scam+`"}`))
	r.start()
	var got []string
	for _, out := range r.reader(topics.Verdicts).Count(3) {
		v := kafkatest.Parse(t, out)
		got = append(got, fmt.Sprintf("%s %s %s %s", v.Key, v.Kind, v.ID, v.Label))
		assert.NotRegexp(t, "locked|example|Καλη|검", string(out.Value))
	}
	assert.ElementsMatch(t, []string{`a message "m\"1" fraud`, " message  unknown", "c transcript 12345678901234567890 fraud"}, got)
}

func TestWhatCannotBeJudgedGoesToTheDeadLettersAndStopsNothing(t *testing.T) {
	r := newRig(t, 1)
	const call = `{"caller": "2025550100", "callee": "2025550101", "start": "2026-03-02T10:00:00Z"`
	bad := map[string]*kgo.Record{
		"not a JSON object":      {Topic: topics.Messages},
		"not one whole":          record(topics.Messages, "k", `{"text": "a`),
		"not UTF-8":              record(topics.Messages, "k", "{\"text\": \"\xff\"}"),
		`has no "text"`:          record(topics.Transcripts, "k", `{"body": "a"}`),
		`"text" has the wrong`:   record(topics.Messages, "k", `{"text": 5550100}`),
		"string or number":       record(topics.Messages, "k", `{"id": {}, "text": "a"}`),
		"the key has more":       record(topics.Messages, strings.Repeat("k", 2000), `{"text": "a"}`),
		"no model for fi-sms":    record(topics.Messages, "k", `{"text": "a", "language": "fi"}`),
		"input too long":         record(topics.Messages, "k", `{"text": "`+strings.Repeat("a", 1_020_000)+`"}`),
		"must be the monitored":  record(topics.Records, "anonymous", call+"}"),
		"neither the caller nor": record(topics.Records, "2025550177", call+"}"),
		`"start" is not a time`:  record(topics.Records, "2025550100", `{"caller": "2025550100", "start": "03/02/2026"}`),
		"from 0 to 1000 hours":   record(topics.Records, "2025550100", call+`, "seconds": -5}`),
		`neither a "caller"`:     record(topics.Records, "2025550100", `{"id": "a", "from": "2025550100", "start": "2026-03-02T10:00:00Z"}`),
	}
	for want, in := range bad {
		in.Headers = []kgo.RecordHeader{{Key: "want", Value: []byte(want)}}
		r.publish(in)
	}
	r.publish(messages(1)...)
	r.start()
	r.reader(topics.Verdicts).Count(1)
	for _, letter := range r.reader(topics.DeadLetters).Count(len(bad)) {
		headers := map[string]string{"want": "input too long"} // That one has lost its own.
		for _, h := range letter.Headers {
			headers[h.Key] = string(h.Value)
		}
		in := bad[headers["want"]]
		assert.Contains(t, headers["dialsieve-error"], headers["want"])
		assert.Equal(t, fmt.Sprint(in.Topic, " 0 ", in.Offset), headers["dialsieve-topic"]+" "+headers["dialsieve-partition"]+" "+headers["dialsieve-offset"])
		if assert.Equal(t, headers["want"] == "input too long", headers["dialsieve-omitted"] == "true"); headers["dialsieve-omitted"] == "" {
			assert.Equal(t, string(in.Key)+string(in.Value), string(letter.Key)+string(letter.Value))
		}
	}
}

func TestWhatAProducerAbortedIsNotJudged(t *testing.T) {
	r := newRig(t, 1)
	r.config.Late = time.Second
	producer := kafkatest.Client(t, append(r.config.Connection, kgo.TransactionalID("producer"))...)
	for i, end := range []kgo.TransactionEndTry{kgo.TryAbort, kgo.TryCommit, kgo.TryAbort} {
		require.NoError(t, producer.BeginTransaction())
		require.NoError(t, producer.ProduceSync(t.Context(), messages(3)[i], dialling(t, "2026-03-02", 3)[i]).FirstErr())
		require.NoError(t, producer.EndTransaction(t.Context(), end))
	}
	stop, verdicts := r.start(), r.reader(topics.Verdicts)
	assert.Equal(t, "k1", kafkatest.Parse(t, verdicts.Count(1)[0]).Key)
	stop()
	r.start()
	assert.Equal(t, 1, kafkatest.Parse(t, verdicts.Count(2)[1]).Profile.Calls)
}

// failNowAndThen answers every nth commit of offsets with an error, which aborts it or else ends the session.
func (r *rig) failNowAndThen(n int32) (failures *atomic.Int32) {
	var commits atomic.Int32
	failures = new(atomic.Int32)
	r.ControlKey(kmsg.TxnOffsetCommit.Int16(), func(request kmsg.Request) (kmsg.Response, error, bool) {
		if r.KeepControl(); commits.Add(1)%n != 0 {
			return nil, nil, false
		}
		response := request.ResponseKind().(*kmsg.TxnOffsetCommitResponse)
		code := []int16{kerr.RebalanceInProgress.Code, kerr.RebalanceInProgress.Code, kerr.InvalidCommitOffsetSize.Code}[failures.Add(1)%3]
		topic := request.(*kmsg.TxnOffsetCommitRequest).Topics[0]
		response.Topics = []kmsg.TxnOffsetCommitResponseTopic{{Topic: topic.Topic, TopicID: topic.TopicID, Partitions: []kmsg.TxnOffsetCommitResponseTopicPartition{{ErrorCode: code}}}}
		return response, nil, true
	})
	return failures
}

func TestNothingIsLostOrDoubledThroughAbortsAndRebalances(t *testing.T) {
	r := newRig(t, 4)
	r.config.Late = time.Second
	traffic, err := simulate.New(simulate.Options{Seed: 1, Honest: 200, Fraud: 20, Days: 3})
	require.NoError(t, err)
	calls, _ := kafkatest.Calls(t, topics.Records, traffic)
	texts := messages(6000)
	r.publish(slices.Concat(calls, texts)...)

	var want, got []string
	for _, line := range newBench(t, calls).finish() {
		key, value, _ := strings.Cut(line, " ")
		want = append(want, fmt.Sprint(kafkatest.Parse(t, record("", key, value))))
	}
	seen, failures, verdicts := make([]int, len(texts)), r.failNowAndThen(4), r.reader(topics.Verdicts)
	total := 0
	verdicts.Visit = func(out *kgo.Record) {
		if v, id := kafkatest.Parse(t, out), 0; v.Kind == "message" {
			_, _ = fmt.Sscan(string(v.ID), &id)
			seen[id]++
		} else {
			got = append(got, fmt.Sprint(v))
		}
		total++
	}
	stops := []func(){r.start()}
	for _, share := range []int{5, 20, 40, 70} {
		verdicts.Until(func() bool { return total >= share*len(texts)/100 })
		if stops = append(stops, r.start()); len(stops) > 2 {
			stops[len(stops)-3]()
		}
	}
	verdicts.Until(func() bool { return total >= len(texts)+len(want) })
	for _, stop := range stops {
		stop()
	}
	verdicts.Drain(200 * time.Millisecond)
	assert.Equal(t, slices.Repeat([]int{1}, len(texts)), seen)
	assert.Equal(t, slices.Sorted(slices.Values(want)), slices.Sorted(slices.Values(got)))
	assert.GreaterOrEqual(t, failures.Load(), int32(2))
}

func TestWhileTheOutputIsStuckItReadsNoMoreAndSaysSo(t *testing.T) {
	r := newRig(t, 1)
	var judged, fetches atomic.Int32
	r.config.Timeout, r.config.Topics.Records = time.Second, ""
	r.config.Detector = detector.New(detector.WithHook(func(detector.Event) { judged.Add(1) }))
	for range 20 {
		r.publish(record(topics.Messages, "k", `{"text": "ok", "padding": "`+randomText(600_000)+`"}`))
	}
	unstuck := make(chan struct{})
	r.ControlKey(kmsg.Produce.Int16(), func(kmsg.Request) (kmsg.Response, error, bool) {
		r.SleepControl(func() { <-unstuck })
		return nil, nil, false
	})
	r.ControlKey(kmsg.Fetch.Int16(), func(kmsg.Request) (kmsg.Response, error, bool) {
		fetches.Add(1)
		return nil, nil, false
	})
	get := r.monitor()
	r.start()
	require.Eventually(t, func() bool { return judged.Load() > 0 && strings.HasPrefix(get("/healthz"), "503 no progress") }, time.Minute, 100*time.Millisecond)
	assert.LessOrEqual(t, fetches.Load(), int32(3), "a fetch holds one or two of the twenty")
	assert.Contains(t, get("/metrics"), `dialsieve_lag{topic="messages",partition="0"} 20`)
	close(unstuck)
	assert.Len(t, r.reader(topics.Verdicts).Count(20), 20)
	assert.Equal(t, "200 ok\n", get("/healthz"))
}

func randomText(size int) string {
	var text strings.Builder
	for text.Len() < size {
		text.WriteString(rand.Text())
	}
	return text.String()
}

type oddlyNamed struct{ detectortest.Fake }

func (o oddlyNamed) Info() registry.Info {
	info := o.Fake.Info()
	info.Name = `a",b=\}`
	return info
}

func TestMetricsCountWhatWasCommitted(t *testing.T) {
	r := newRig(t, 1)
	r.config.Topics.Records, r.config.Detector = "", detector.New(detector.WithModels(oddlyNamed{}))
	r.publish(append(messages(250), record(topics.Messages, "k", "?"))...)
	get := r.monitor()
	r.failNowAndThen(2)
	r.start()
	require.Eventually(t, func() bool { return strings.Contains(get("/metrics"), "dialsieve_latency_seconds_count 251\n") }, time.Minute, 20*time.Millisecond)
	for _, line := range []string{
		`dialsieve_records_total{topic="messages"} 251`, `dialsieve_dead_letters_total{topic="messages"} 1`, `dialsieve_lag{topic="messages",partition="0"} 0`,
		`dialsieve_verdicts_total{kind="message",model="a\",b=\\}@1",label="normal",action="allow"} 250`, "dialsieve_aborted_transactions_total 1",
	} {
		assert.Contains(t, get("/metrics"), line+"\n")
	}
}

func TestItStopsEvenWithoutABroker(t *testing.T) {
	r := newRig(t, 1)
	r.config.Timeout = time.Second
	r.publish(messages(1)...)
	get := r.monitor()
	stop := r.start()
	r.reader(topics.Verdicts).Count(1)
	r.Close()
	assert.Contains(t, get("/healthz"), "503")
	stop()
}

func TestAGiantBatchIsPassedOver(t *testing.T) {
	if testing.Short() {
		t.Skip("it inflates 64 MiB many times")
	}
	r := newRig(t, 1)
	r.config.Late = 2 * time.Second
	packer := kafkatest.Client(t, append(r.config.Connection, kgo.ProducerBatchCompression(kgo.ZstdCompression()), kgo.ProducerBatchMaxBytes(2*largestBatch), kgo.BrokerMaxWriteBytes(4*largestBatch))...)
	huge, calls := strings.Repeat("a", largestBatch+1), dialling(t, "2026-03-02", 3)
	require.NoError(t, packer.ProduceSync(t.Context(), record(topics.Messages, "k", huge)).FirstErr())
	r.publish(calls[0], messages(1)[0])
	require.NoError(t, packer.ProduceSync(t.Context(), record(topics.Records, number, huge)).FirstErr())
	r.publish(calls[1])
	stop, verdicts, letters := r.start(), r.reader(topics.Verdicts), r.reader(topics.DeadLetters)
	assert.Contains(t, string(letters.Count(2)[0].Headers[0].Value), "were passed over: a batch inflates")
	assert.Equal(t, "k0", kafkatest.Parse(t, verdicts.Count(1)[0]).Key)
	stop()
	r.publish(calls[2])
	r.start()
	assert.Equal(t, 3, kafkatest.Parse(t, verdicts.Count(2)[1]).Profile.Calls)
	letters.Drain(100 * time.Millisecond)
	assert.Len(t, letters.Records, 2)
}

func (r *rig) set(topic, setting, value string) {
	_, err := kadm.NewClient(r.client).AlterTopicConfigs(r.t.Context(), []kadm.AlterConfig{{Name: setting, Value: &value}}, topic)
	require.NoError(r.t, err)
}

func TestOutputsFitATopicWhoseLimitIsLowered(t *testing.T) {
	r := newRig(t, 1)
	r.publish(messages(1)...)
	r.start()
	verdicts := r.reader(topics.Verdicts)
	verdicts.Count(1)
	r.set(topics.DeadLetters, "max.message.bytes", "70000")
	r.publish(record(topics.Messages, "k", randomText(200_000)), record(topics.Messages, "k", `{"text": "hi", "id": "`+strings.Repeat("<", 1000)+`"}`))
	assert.Nil(t, r.reader(topics.DeadLetters).Count(1)[0].Value)
	assert.Less(t, len(verdicts.Count(2)[1].Value), 2000)
}

func TestACompactedTopicIsRefused(t *testing.T) {
	r := newRig(t, 1)
	r.set(topics.Records, "cleanup.policy", "compact")
	assert.ErrorContains(t, Run(t.Context(), r.config), `"records" is compacted`)
}

func TestHealthFailsWhileNothingCommitsOrATopicIsGone(t *testing.T) {
	r := newRig(t, 1)
	r.config.Timeout = time.Second
	r.publish(messages(1)...)
	get, fault := r.monitor(), r.Fault(kfake.Fault{Keys: []kmsg.Key{kmsg.TxnOffsetCommit}, Err: kerr.InvalidCommitOffsetSize, Count: -1})
	r.start()
	says := func(want string) {
		require.Eventually(t, func() bool { return strings.HasPrefix(get("/healthz"), want) }, time.Minute, 50*time.Millisecond, want)
	}
	says("503 no progress")
	fault.Remove()
	says("200")
	_, err := kadm.NewClient(r.client).DeleteTopic(t.Context(), topics.Transcripts)
	require.NoError(t, err)
	says(`503 the topic "transcripts" does not exist`)
}
