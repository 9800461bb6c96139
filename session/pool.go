// Package session runs models in ONNX Runtime, on the CPU or on CUDA GPUs, and batches
// concurrent requests. It is the only package that needs cgo.
//
//	pool, err := session.New(session.Options{})
//	defer pool.Close()
//	d := detector.New(detector.WithEngine(pool))
package session

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/dialsieve/dialsieve/internal/onnx"
)

// Errors match these with errors.Is.
var (
	ErrClosed    = errors.New("the session pool is closed")
	ErrQueueFull = errors.New("the session pool's queue is full")
	// ErrUnavailable means that ONNX Runtime, or the provider asked for, cannot be used. The message says what to install.
	ErrUnavailable = errors.New("ONNX Runtime is unavailable")
)

// session is one graph on one device. It is safe for concurrent use, and its windows may differ in length.
type session interface {
	Run(ctx context.Context, dst []float32, windows [][]int32) ([]float32, error)
	Close() error
}

type opener func(graph *onnx.Classifier, device int) (session, error)

// Pool is a registry.Engine. It is safe for concurrent use, and Detectors may share it.
type Pool struct {
	options Options
	open    opener
	// alive ends at Close. busy counts the workers and the loads.
	alive  context.Context
	end    context.CancelFunc
	busy   sync.WaitGroup
	closed func() error
	// loaded maps a weak pointer to each *models.Model to its *network.
	loaded sync.Map
	spare  sync.Pool // of *request

	mutex sync.Mutex
	work  sync.Cond
	timer *time.Timer
	queue []*request
	stats Stats
}

// Stats is a pool's state, and its counts since it began. A long text is several requests.
type Stats struct {
	Workers, Models int
	// Queued counts requests, and Running batches.
	Queued, Running int
	// Every request ends as one of these. Failed includes those that Close cut off.
	Completed, Cancelled, Rejected, Failed int64
	// Windows over Batches is the mean size of a batch.
	Batches, Windows int64
}

// New starts a pool. It loads ONNX Runtime unless the process already has, and checks the provider and devices.
func New(o Options) (*Pool, error) {
	o, err := o.complete()
	if err != nil {
		return nil, err
	}
	open, err := startRuntime(o)
	if err != nil {
		return nil, err
	}
	return start(o, open), nil
}

func start(o Options, open opener) *Pool {
	p := &Pool{options: o, open: open, stats: Stats{Workers: o.Workers * len(o.Devices)}}
	p.alive, p.end = context.WithCancel(context.Background())
	p.closed = sync.OnceValue(p.close)
	p.spare.New = func() any { return &request{done: make(chan error, 1)} }
	p.work.L = &p.mutex
	p.timer = time.AfterFunc(0, func() {
		p.mutex.Lock()
		defer p.mutex.Unlock()
		p.work.Signal()
	})
	for worker := range p.stats.Workers {
		p.busy.Go(func() { p.serve(worker % len(o.Devices)) })
	}
	return p
}

// Stats returns a snapshot.
func (p *Pool) Stats() Stats {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	stats := p.stats
	stats.Queued = len(p.queue)
	return stats
}

// Close answers unfinished requests with [ErrClosed], and frees the sessions. It may be
// repeated. ONNX Runtime stays loaded, for the host and for other pools.
func (p *Pool) Close() error { return p.closed() }

func (p *Pool) close() (err error) {
	p.mutex.Lock()
	p.end()
	p.timer.Stop()
	for _, r := range p.queue {
		p.answer(r, ErrClosed)
	}
	p.queue = nil
	p.work.Broadcast()
	p.mutex.Unlock()

	p.busy.Wait()
	for _, n := range p.loaded.Range {
		err = errors.Join(err, n.(*network).close())
	}
	p.loaded.Clear()
	return err
}
