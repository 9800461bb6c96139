package worker

import (
	"bytes"
	"fmt"
	"log/slog"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/dialsieve/dialsieve/detector"
	"github.com/dialsieve/dialsieve/features/simulate"
	"github.com/dialsieve/dialsieve/features/tracker"
	"github.com/dialsieve/dialsieve/internal/kafkatest"
	"github.com/dialsieve/dialsieve/internal/wire"
	_ "github.com/dialsieve/dialsieve/models/all"
)

var topics = Topics{Messages: "messages", Transcripts: "transcripts", Records: "records", Verdicts: "verdicts", DeadLetters: "dead"}

func usualConfig() Config {
	return Config{
		Group: "group", Topics: topics, Timeout: 6 * time.Second, Detector: detector.New(), Late: time.Hour,
		Tracking: tracker.Options{Zone: time.UTC, Directions: tracker.Both}, Log: slog.New(slog.DiscardHandler),
	}
}

// bench is one partition's log and committed offset, without Kafka.
type bench struct {
	*partition
	t          *testing.T
	w          *worker
	log        []*kgo.Record
	offset     int64
	checkpoint string
	sent       []string
}

func newBench(t *testing.T, log []*kgo.Record) *bench {
	for i, in := range log {
		in.Offset = int64(i)
	}
	b := &bench{t: t, log: log, w: &worker{Config: usualConfig(), largestOutput: 1e6, callerModel: "a"}}
	b.crash()
	return b
}

func (b *bench) crash() {
	b.partition = &partition{worker: b.w, next: b.offset, stored: b.checkpoint}
	from, err := b.resume(0, int64(len(b.log)))
	require.NoError(b.t, err)
	for _, in := range b.log[from:b.offset] {
		require.NoError(b.t, b.retake(b.t.Context(), in))
	}
}

func (b *bench) transact(records, callers int, commit bool) {
	for _, in := range b.log[b.offset:min(len(b.log), int(b.offset)+records)] {
		require.NoError(b.t, b.take(b.t.Context(), in))
	}
	m, err := b.plan(b.t.Context(), callers)
	if require.NoError(b.t, err); !commit {
		return
	}
	for _, o := range m.outputs {
		if o.topic == topics.DeadLetters {
			o.value = o.headers[0].Value
		}
		b.sent = append(b.sent, fmt.Sprintf("%s %s", o.key, o.value))
	}
	b.offset, b.checkpoint = m.next, m.after.String()
	m.committed()
}

func (b *bench) finish() []string {
	b.transact(len(b.log), len(b.log), true)
	b.closeBefore(b.overdue(time.Now().Add(b.Late)))
	b.transact(0, len(b.log), true)
	return slices.Sorted(slices.Values(b.sent))
}

func count(lines []string, part string) int {
	return len(slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return !strings.Contains(line, part) }))
}

func TestAbortsAndCrashesChangeNothingThatIsCommitted(t *testing.T) {
	for seed := range uint64(4) {
		traffic, err := simulate.New(simulate.Options{Seed: seed, Honest: 40, Fraud: 10, Days: 4})
		require.NoError(t, err)
		log, _ := kafkatest.Calls(t, topics.Records, traffic)
		rng := rand.New(rand.NewPCG(seed, 0))
		for range len(log) / 20 { // Some come again, in time or late.
			at := rng.IntN(len(log))
			again := *log[at]
			if rng.IntN(2) == 0 { // These would lengthen their calls, but are refused for their time.
				again.Value, again.Timestamp = bytes.Replace(again.Value, []byte(`"seconds":`), []byte(`"seconds":1`), 1), time.Unix(1, 0)
			}
			log = slices.Insert(log, min(len(log), at+rng.IntN(200)), &again)
		}
		want, b := newBench(t, log).finish(), newBench(t, log)
		for _, kind := range []string{`"kind":"alert"`, `"kind":"day"`, "is late", "after its record"} {
			require.Positive(t, count(want, kind), kind)
		}
		for b.offset < int64(len(log)) {
			if b.transact(rng.IntN(60), 1+rng.IntN(9), rng.IntN(3) > 0); rng.IntN(5) == 0 {
				b.crash()
			}
		}
		require.Equal(t, want, b.finish())
		assert.Empty(t, slices.DeleteFunc(slices.Collect(maps.Values(b.days)), func(d *day) bool { return len(d.callers) == 0 }))
	}
}

const number = "+12025550100"

func callAt(t *testing.T, start string, change func(*wire.Record)) *kgo.Record {
	r := wire.Record{Caller: number, Callee: "+12025550199", Start: start, Seconds: 44}
	if change != nil {
		change(&r)
	}
	return kafkatest.JSON(t, topics.Records, number, r)
}

func dialling(t *testing.T, day string, calls int) (log []*kgo.Record) {
	for i := range calls {
		log = append(log, callAt(t, fmt.Sprintf("%sT10:%02d:00Z", day, i), func(r *wire.Record) { r.Callee = fmt.Sprint("+12025550", 101+i) }))
	}
	return log
}

func TestADayTakesRecordsUntilItsAllowanceRunsOut(t *testing.T) {
	b := newBench(t, []*kgo.Record{
		callAt(t, "2026-03-02T10:00:00Z", nil), callAt(t, "2026-03-03T00:59:59Z", nil), callAt(t, "2026-03-02T11:00:00Z", nil),
		callAt(t, "2099-01-01T00:00:00Z", nil), callAt(t, "2026-03-02T12:00:00Z", nil),
		callAt(t, "2026-03-03T01:00:00Z", nil), callAt(t, "2026-03-02T13:00:00Z", nil),
	})
	b.transact(5, 9, true)
	assert.Equal(t, []string{number + " the call starts more than a day after its record was published"}, b.sent)
	b.transact(2, 9, true)
	require.Len(t, b.sent, 3)
	assert.Equal(t, number+" the record is late: 2026-03-02 has closed", b.sent[1])
	assert.Regexp(t, `"kind":"day".*"day":"2026-03-02".*"calls":3,`, b.sent[2])
	assert.Zero(t, b.overdue(time.Now()), "it has not been quiet")
}

func TestAWrongClockInABacklogClosesNoDay(t *testing.T) {
	early := callAt(t, "2026-03-03T09:00:00Z", nil)
	early.Timestamp = time.Date(2026, 3, 2, 10, 0, 0, 0, time.UTC)
	sent := newBench(t, []*kgo.Record{callAt(t, "2026-03-02T10:00:00Z", nil), early, callAt(t, "2026-03-02T11:00:00Z", nil)}).finish()
	assert.Zero(t, count(sent, "late"))
	assert.Equal(t, 1, count(sent, `"calls":2,`))
}

func TestDaysEndInTheZone(t *testing.T) {
	b := newBench(t, []*kgo.Record{callAt(t, "2026-03-02T17:00:00Z", nil), callAt(t, "2026-03-03 23:00:00", nil)})
	b.w.Tracking.Zone = time.FixedZone("east", 8*60*60)
	b.crash()
	sent := b.finish()
	require.Len(t, sent, 1)
	assert.Regexp(t, `"day":"2026-03-03".*"calls":2,`, sent[0])
	_, err := parseCheckpoint(b.checkpoint, usualConfig().Tracking)
	assert.ErrorContains(t, err, `zone "east"`)
}

func TestACallOverMidnightStaysOneThroughACrash(t *testing.T) {
	b := newBench(t, []*kgo.Record{
		callAt(t, "2026-03-02T13:00:00Z", func(r *wire.Record) { r.ID = "a" }),
		callAt(t, "2026-03-03T00:00:01Z", func(r *wire.Record) { r.Link, r.Leg, r.Callee, r.Seconds = "a", "branch", "201", 90 }),
		callAt(t, "2026-03-03T09:00:00Z", nil),
	})
	b.transact(3, 9, true)
	b.crash()
	sent := b.finish()
	assert.Equal(t, 2, count(sent, `"calls":1,`), sent)
	assert.Equal(t, 1, count(sent, `"mean_seconds":90,`))
}

func TestEachModelAlertsOnceADay(t *testing.T) {
	b := newBench(t, append(dialling(t, "2026-03-02", 50), dialling(t, "2026-03-03", 20)...))
	for _, step := range []struct {
		model           string
		records, alerts int
	}{{"a", 20, 1}, {"a", 10, 1}, {"b", 0, 1}, {"b", 10, 2}, {"b", 10, 2}, {"b", 20, 3}} {
		b.w.callerModel = step.model
		b.crash()
		b.transact(step.records, 9, true)
		assert.Equal(t, step.alerts, count(b.sent, `"kind":"alert"`), step)
	}
}

func TestACheckpointOfFormat1Opens(t *testing.T) {
	const stored = `{"dialsieve":1,"zone":"UTC","model":"cdr@1","model_since":2,"first_open":20515,"days":[{"day":20514,"from":3,"until":9,"done":4},{"day":20515,"from":7,"earlier":9}],"refused":[[4,6]]}`
	c, err := parseCheckpoint(stored, usualConfig().Tracking)
	require.NoError(t, err)
	assert.Equal(t, checkpoint{1, "UTC", "", "cdr@1", 2, 20515, []dayMark{{20514, 3, 9, 0, 4}, {20515, 7, 0, 9, 0}}, [][2]int64{{4, 6}}}, c)
	_, err = parseCheckpoint(`{"dialsieve":2,"days":1}`, usualConfig().Tracking)
	assert.ErrorContains(t, err, "format 2")
	assert.True(t, isFatal(err))
}

func TestALateLegStaysOutThroughACrash(t *testing.T) {
	b := newBench(t, []*kgo.Record{
		callAt(t, "2026-03-03T00:05:00Z", func(r *wire.Record) { r.Link, r.Leg = "a", "branch" }), callAt(t, "2026-03-03T09:00:00Z", nil),
		callAt(t, "2026-03-02T23:50:00Z", func(r *wire.Record) { r.ID = "a" }),
	})
	b.transact(3, 9, true)
	b.crash()
	sent := b.finish()
	assert.Equal(t, []int{1, 1}, []int{count(sent, "is late"), count(sent, `"calls":2,`)}, sent)
}

func TestAFullPartitionRecoversWhenADayCloses(t *testing.T) {
	for _, crashes := range []bool{false, true} {
		b := newBench(t, slices.Concat(dialling(t, "2026-03-02", 20), []*kgo.Record{callAt(t, "2026-03-03T00:10:00Z", nil)},
			dialling(t, "2026-03-02", 50)[20:], dialling(t, "2026-03-03", 13)))
		b.w.Tracking.MaxBytes = 30 * 64
		b.crash()
		for _, records := range []int{40, 14, 10} {
			if b.transact(records, 9, true); crashes {
				b.crash()
			}
		}
		sent := slices.DeleteFunc(b.finish(), func(line string) bool { return strings.Contains(line, `"kind":"alert"`) })
		// Of 64 records, 29 and 11 are taken.
		assert.Equal(t, []int{1, 1, 24}, []int{count(sent, `"calls":29,`), count(sent, `"calls":11,`), count(sent, "memory is full") + count(sent, "is late")}, sent)
	}
}
