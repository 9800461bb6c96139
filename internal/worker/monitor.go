package worker

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/VictoriaMetrics/metrics"
	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kgo"
)

// monitor counts only what has been committed.
type monitor struct {
	Config
	client            *kgo.Client
	set               *metrics.Set
	aborted, restarts *metrics.Counter
	latency, working  *metrics.PrometheusHistogram
	// lastBeat counts from began, on the monotonic clock.
	began    time.Time
	lastBeat atomic.Int64
	// failing is set from a session's failure until one works, since joining again and again is no progress.
	failing atomic.Bool
}

func newMonitor(client *kgo.Client, c Config) *monitor {
	set, seconds := metrics.NewSet(), []float64{0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 15, 60, 300, 3600}
	return &monitor{
		Config: c, client: client, set: set, began: time.Now(),
		aborted: set.NewCounter("dialsieve_aborted_transactions_total"), restarts: set.NewCounter("dialsieve_rejoins_total"),
		latency: set.NewPrometheusHistogramExt("dialsieve_latency_seconds", seconds), working: set.NewPrometheusHistogramExt("dialsieve_transaction_seconds", seconds),
	}
}

// beat says that the worker is not stuck.
func (m *monitor) beat() {
	if !m.failing.Load() {
		m.lastBeat.Store(int64(time.Since(m.began)))
	}
}

func (m *monitor) failed() {
	m.restarts.Inc()
	m.failing.Store(true)
}

func (m *monitor) recovered() {
	m.failing.Store(false)
	m.beat()
}

func (m *monitor) count(records []*kgo.Record, outputs []output, took time.Duration) {
	if m.Monitor == nil {
		return
	}
	read, sent, now := map[string]int{}, map[tally]int{}, time.Now()
	for _, in := range records {
		if in.Attrs.IsControl() {
			continue
		}
		if read[in.Topic]++; in.Timestamp.Unix() > 0 {
			m.latency.Update(max(0, now.Sub(in.Timestamp).Seconds()))
		}
	}
	for i := range outputs {
		sent[outputs[i].tally]++
	}
	for topic, n := range read {
		m.set.GetOrCreateCounter(fmt.Sprintf("dialsieve_records_total{topic=%q}", topic)).Add(n)
	}
	for t, n := range sent {
		name := fmt.Sprintf("dialsieve_verdicts_total{kind=%q,model=%q,label=%q,action=%q}", t.kind, t.model, t.label, t.action)
		if t.from != "" {
			name = fmt.Sprintf("dialsieve_dead_letters_total{topic=%q}", t.from)
		}
		m.set.GetOrCreateCounter(name).Add(n)
	}
	m.working.Update(took.Seconds())
}

// serve does nothing without a listener.
func (m *monitor) serve(listener net.Listener) (stop func()) {
	if listener == nil {
		return func() {}
	}
	const patience = 2 * time.Second
	routes := http.NewServeMux()
	routes.HandleFunc("GET /healthz", func(w http.ResponseWriter, r *http.Request) {
		ctx, cancel := context.WithTimeout(r.Context(), patience)
		defer cancel()
		if err := m.health(ctx); err != nil {
			http.Error(w, err.Error(), http.StatusServiceUnavailable)
			return
		}
		_, _ = io.WriteString(w, "ok\n")
	})
	routes.HandleFunc("GET /metrics", func(w http.ResponseWriter, r *http.Request) {
		ctx, cancel := context.WithTimeout(r.Context(), patience)
		defer cancel()
		w.Header().Set("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
		m.set.WritePrometheus(w)
		m.writeLag(ctx, w)
		metrics.WriteProcessMetrics(w)
	})
	server := &http.Server{Handler: routes, ReadHeaderTimeout: 10 * time.Second, WriteTimeout: 30 * time.Second, IdleTimeout: 2 * time.Minute}
	go func() {
		if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			m.Log.Error("monitoring has stopped", "cause", err)
		}
	}()
	m.Log.Info("monitoring", "address", listener.Addr().String())
	return func() { _ = server.Close() }
}

func (m *monitor) health(ctx context.Context) error {
	if stuck := time.Since(m.began) - time.Duration(m.lastBeat.Load()); stuck > 3*m.Timeout {
		return fmt.Errorf("no progress for %v", stuck.Round(time.Second))
	}
	if err := m.client.Ping(ctx); err != nil {
		return fmt.Errorf("no broker answers: %w", err)
	}
	return checkTopics(ctx, kadm.NewClient(m.client), m.Topics)
}

// writeLag asks Kafka, so that it is right while the worker is stuck. It writes none that Kafka does not tell.
func (m *monitor) writeLag(ctx context.Context, w io.Writer) {
	admin := kadm.NewClient(m.client)
	committed, err := admin.FetchOffsets(ctx, m.Group)
	if err != nil {
		return
	}
	starts, _ := admin.ListStartOffsets(ctx, m.Topics.inputs()...)
	ends, _ := admin.ListEndOffsets(ctx, m.Topics.inputs()...)
	ends.Each(func(end kadm.ListedOffset) {
		done, _ := committed.Lookup(end.Topic, end.Partition)
		if start, ok := starts.Lookup(end.Topic, end.Partition); ok && errors.Join(start.Err, end.Err, done.Err) == nil {
			name := fmt.Sprintf(`dialsieve_lag{topic=%q,partition="%d"}`, end.Topic, end.Partition)
			metrics.WriteGaugeUint64(w, name, uint64(max(0, end.Offset-max(done.At, start.Offset))))
		}
	})
}
