//go:build unix

package main

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/dialsieve/dialsieve/detector"
	"github.com/dialsieve/dialsieve/features"
	"github.com/dialsieve/dialsieve/features/simulate"
	"github.com/dialsieve/dialsieve/internal/fixture"
	"github.com/dialsieve/dialsieve/internal/kafkatest"
	"github.com/dialsieve/dialsieve/internal/wire"
)

var messageCount = flag.Int("messages", 1_000_000, "how many go through a real broker")

// broker is Apache Kafka, from scripts/kafka, with ports and data of its own.
type broker struct {
	t                    testing.TB
	dir, address, binary string
	environment          []string
	connection           []kgo.Opt
}

func freePort(t testing.TB) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer listener.Close()
	return strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
}

// newBroker starts one. more gives any further settings, from its usual listeners.
func newBroker(t testing.TB, more func(listeners string) string) *broker {
	if os.Getenv("DIALSIEVE_KAFKA") == "" {
		t.Skip("this needs Java and Maven, and DIALSIEVE_KAFKA=1")
	}
	port, controller := freePort(t), freePort(t)
	b := &broker{t: t, dir: t.TempDir(), address: "127.0.0.1:" + port, binary: buildCommand(t)}
	b.environment = append(os.Environ(), "KAFKA_DIR="+b.dir, "KAFKA_PORT="+port, "KAFKA_CONTROLLER_PORT="+controller)
	b.connection = []kgo.Opt{kgo.SeedBrokers(b.address)}
	if more != nil {
		settings := more("PLAINTEXT://" + b.address + ",CONTROLLER://127.0.0.1:" + controller)
		require.NoError(t, os.WriteFile(filepath.Join(b.dir, "more.properties"), []byte(settings), 0o600))
	}
	t.Cleanup(func() { b.script("kill") })
	b.script("start")
	return b
}

func (b *broker) script(verbs ...string) {
	for _, verb := range verbs {
		cmd := exec.Command("../../scripts/kafka", verb)
		cmd.Env = b.environment
		output, err := cmd.CombinedOutput()
		require.NoError(b.t, err, "%s", output)
	}
}

func (b *broker) startWorker(args ...string) *exec.Cmd {
	cmd, log := exec.Command(b.binary, append([]string{"worker", "--brokers", b.address}, args...)...), new(bytes.Buffer)
	cmd.Stderr = log
	require.NoError(b.t, cmd.Start())
	b.t.Cleanup(func() {
		_, _ = cmd.Process.Kill(), cmd.Wait() // It has mostly ended.
		if _, isTest := b.t.(*testing.T); isTest {
			b.t.Logf("worker %d:\n%s", cmd.Process.Pid, log)
		}
	})
	return cmd
}

func (b *broker) stopWorker(worker *exec.Cmd) {
	require.NoError(b.t, worker.Process.Signal(syscall.SIGTERM))
	require.NoError(b.t, worker.Wait())
}

type message struct {
	ID   int    `json:"id"`
	Text string `json:"text"`
}

func messageRecords(t testing.TB) []*kgo.Record {
	own := []string{scam, "Running ten minutes late, can you get us a table by the window?", "481516 is your verification code. Do not share it with anyone."}
	texts, records := fixture.Texts(t, own), make([]*kgo.Record, *messageCount)
	for i := range records {
		records[i] = kafkatest.JSON(t, messagesTopic, strconv.Itoa(i), message{i, texts[i%len(texts)]})
	}
	return records
}

// publishLaterCalls closes the days before them, in every partition.
func (b *broker) publishLaterCalls() {
	client := kafkatest.Client(b.t, append(b.connection, kgo.RecordPartitioner(kgo.ManualPartitioner()))...)
	for partition := range int32(6) {
		later := kafkatest.JSON(b.t, recordsTopic, "5550100", wire.Record{Caller: "5550100", Callee: "5550101", Start: "2026-02-01T12:00:00Z"})
		later.Partition = partition
		require.NoError(b.t, client.ProduceSync(b.t.Context(), later).FirstErr())
	}
}

// dayVerdicts gives what the cdr command makes of the traffic, for the monitored numbers.
func dayVerdicts(t testing.TB, traffic *simulate.Traffic, monitored map[string]bool) (verdicts []string) {
	var table, out strings.Builder
	require.NoError(t, traffic.WriteCSV(&table))
	require.Zero(t, run(t.Context(), []string{"cdr", "--json", "--directions", "both", "-"}, strings.NewReader(table.String()), &out, os.Stderr))
	for line := range strings.Lines(out.String()) {
		var ranked struct {
			features.Profile
			detector.Result
		}
		if require.NoError(t, json.Unmarshal([]byte(line), &ranked)); monitored[ranked.Caller] {
			verdicts = append(verdicts, fmt.Sprint(ranked.Caller, ranked.Profile, ranked.Result))
		}
	}
	return verdicts
}

func TestRealBrokerLosesAndDoublesNothingThroughFaults(t *testing.T) {
	b := newBroker(t, nil)
	traffic, err := simulate.New(simulate.Options{Seed: 1, Honest: *messageCount / 30, Fraud: *messageCount / 1000, Days: 4})
	require.NoError(t, err)
	calls, monitored := kafkatest.Calls(t, recordsTopic, traffic)
	texts, want := messageRecords(t), dayVerdicts(t, traffic, monitored)

	var workers []*exec.Cmd
	add := func() { workers = append(workers, b.startWorker("--timeout", "6s")) }
	replace := func(how func(*exec.Cmd)) func() {
		return func() {
			how(workers[0])
			workers = workers[1:]
			add()
		}
	}
	crash := replace(func(w *exec.Cmd) { require.NoError(t, w.Process.Kill()) })
	freeze := func() { // It wakes to find that others have its partitions.
		frozen := workers[0].Process
		require.NoError(t, frozen.Signal(syscall.SIGSTOP))
		time.Sleep(9 * time.Second)
		require.NoError(t, frozen.Signal(syscall.SIGCONT))
	}
	faults := []func(){crash, func() { b.script("stop", "start") }, crash, freeze, replace(b.stopWorker), func() { b.script("kill", "start") }, crash, add}

	var got []string
	seen, judged, alerts, reader := make([]int, len(texts)), 0, map[string]int{}, kafkatest.NewReader(t, b.connection, verdictsTopic, deadTopic)
	reader.Visit = func(out *kgo.Record) {
		require.Equal(t, verdictsTopic, out.Topic, "%s", out.Headers)
		switch v := kafkatest.Parse(t, out); v.Kind {
		case "message":
			id, _ := strconv.Atoi(v.Key)
			require.Equal(t, v.Key, string(v.ID))
			seen[id], judged = seen[id]+1, judged+1
		case "alert":
			alerts[v.Key+" "+v.Day]++
		default:
			got = append(got, fmt.Sprint(v.Key, v.Profile, v.Result))
		}
	}
	for range 3 {
		add()
	}
	producer := kafkatest.Client(t, b.connection...)
	for i, fault := range faults {
		part := func(all []*kgo.Record) []*kgo.Record { return all[i*len(all)/len(faults) : (i+1)*len(all)/len(faults)] }
		require.NoError(t, producer.ProduceSync(t.Context(), slices.Concat(part(calls), part(texts))...).FirstErr())
		reader.Until(func() bool { return judged >= (5*i+1)*len(texts)/(5*len(faults)) })
		t.Logf("fault %d comes with %d messages still to judge", i+1, (i+1)*len(texts)/len(faults)-judged)
		fault()
	}
	b.publishLaterCalls()
	reader.Until(func() bool { return len(got) > len(want)*4/5 })
	crash()
	reader.Until(func() bool { return judged >= len(texts) && len(got) >= len(want) })
	for _, w := range workers[:len(workers)-1] {
		b.stopWorker(w)
	}
	reader.Drain(8 * time.Second) // The last worker takes over every partition, and must have nothing to add.

	t.Logf("%d messages; %d call records, %d closing verdicts and %d alerts", len(texts), len(calls), len(got), len(alerts))
	assert.Equal(t, []int{1}, slices.Compact(seen))
	assert.True(t, slices.Equal(slices.Sorted(slices.Values(want)), slices.Sorted(slices.Values(got))), "%d closing verdicts, and cdr gives %d", len(got), len(want))
	assert.Equal(t, []int{1}, slices.Compact(slices.Collect(maps.Values(alerts))))
}

func TestRealBrokerWithTLSAndSASL(t *testing.T) {
	s, secured := newSecrets(t), "127.0.0.1:"+freePort(t)
	b := newBroker(t, func(listeners string) string {
		inline := func(path string) string {
			content, err := os.ReadFile(path)
			require.NoError(t, err)
			return strings.ReplaceAll(string(content), "\n", `\n`)
		}
		return strings.Join([]string{
			"listeners=" + listeners + ",SASL_SSL://" + secured, "sasl.enabled.mechanisms=SCRAM-SHA-512",
			"listener.security.protocol.map=PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT,SASL_SSL:SASL_SSL",
			"listener.name.sasl_ssl.scram-sha-512.sasl.jaas.config=org.apache.kafka.common.security.scram.ScramLoginModule required;",
			"listener.name.sasl_ssl.ssl.client.auth=required", "ssl.keystore.type=PEM", "ssl.truststore.type=PEM", "ssl.keystore.key=" + inline(s.key),
			"ssl.keystore.certificate.chain=" + inline(s.certificate), "ssl.truststore.certificates=" + inline(s.certificate), "",
		}, "\n")
	})
	users, err := kadm.NewClient(kafkatest.Client(t, b.connection...)).AlterUserSCRAMs(t.Context(), nil,
		[]kadm.UpsertSCRAM{{User: kafkaUser, Mechanism: kadm.ScramSha512, Iterations: 4096, Password: kafkaPassword}})
	require.NoError(t, err)
	require.NoError(t, users.Error())
	checkSecuredStart(t, secured, s)
}

// BenchmarkKafka gives whole processes' processor time for one input, start-up included.
func BenchmarkKafka(b *testing.B) {
	kafka, texts := newBroker(b, nil), messageRecords(b)
	traffic, err := simulate.New(simulate.Options{Seed: 1, Honest: *messageCount / 5, Fraud: *messageCount / 1000, Days: 1})
	require.NoError(b, err)
	calls, monitored := kafkatest.Calls(b, recordsTopic, traffic)
	require.NoError(b, kafkatest.Client(b, kafka.connection...).ProduceSync(b.Context(), slices.Concat(texts, calls)...).FirstErr())
	kafka.publishLaterCalls()
	report := func(b *testing.B, cmd *exec.Cmd, inputs int) {
		b.ReportMetric(float64(cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime())/float64(inputs), "ns/op")
		b.ReportMetric(float64(inputs)/b.Elapsed().Seconds(), "inputs/s")
	}
	var file bytes.Buffer
	for _, r := range texts {
		file.Write(append(r.Value, '\n'))
	}
	path := filepath.Join(b.TempDir(), "messages.jsonl")
	require.NoError(b, os.WriteFile(path, file.Bytes(), 0o600))
	b.Run("sms", func(b *testing.B) {
		cmd := exec.Command(kafka.binary, "sms", "--json", "--input", path)
		require.NoError(b, cmd.Run())
		report(b, cmd, len(texts))
	})
	work := func(flag, topic string, inputs, verdicts int) {
		b.Run(flag, func(b *testing.B) {
			out := "out" + strconv.FormatInt(time.Now().UnixNano(), 10)
			_, err := kadm.NewClient(kafkatest.Client(b, kafka.connection...)).CreateTopic(b.Context(), 6, 1, nil, out)
			require.NoError(b, err)
			worker, reader := kafka.startWorker("--"+flag, topic, "--verdicts", out, "--group", out, "--monitor", "0"), kafkatest.NewReader(b, kafka.connection, out)
			left := verdicts
			reader.Visit = func(r *kgo.Record) {
				if !bytes.HasPrefix(r.Value, []byte(`{"kind":"alert"`)) {
					left--
				}
			}
			reader.Until(func() bool { return left <= 0 })
			b.ReportMetric(fixture.PeakMB(worker.Process.Pid), "peak-MB")
			b.Logf("%d inputs, %d verdicts", inputs, verdicts)
			kafka.stopWorker(worker)
			report(b, worker, inputs)
		})
	}
	work("messages", messagesTopic, len(texts), len(texts))
	work("records", recordsTopic, len(calls), len(dayVerdicts(b, traffic, monitored)))
}
