package session

import (
	"context"
	"runtime"
	"slices"
	"time"
)

// batch is requests for one network that run together.
type batch struct {
	requests []*request
	// wanted counts the requests whose callers still wait.
	wanted int
	stop   context.CancelFunc
}

// serve is a worker. device is a place in the list of devices.
func (p *Pool) serve(device int) {
	var (
		b       batch
		windows [][]int32
		outputs []float32
	)
	for ctx := p.take(&b); ctx != nil; ctx = p.take(&b) {
		windows = windows[:0]
		for _, r := range b.requests {
			windows = slices.AppendSeq(windows, slices.Chunk(r.ids, r.length))
		}
		var err error
		outputs, err = b.requests[0].network.sessions[device].Run(ctx, outputs[:0], windows)
		p.finish(&b, outputs, len(outputs)/len(windows), p.blame(err))
		// The callers just woken are queued behind this goroutine, which would keep them waiting through its next call into C.
		runtime.Gosched()
	}
}

// take waits until a batch is due, fills b and returns its context. It returns nil after Close.
func (p *Pool) take(b *batch) (ctx context.Context) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	for p.alive.Err() == nil && !p.due() {
		p.work.Wait()
	}
	if p.alive.Err() != nil {
		return nil
	}

	oldest, windows := p.queue[0], 0
	b.requests = b.requests[:0]
	p.queue = slices.DeleteFunc(p.queue, func(r *request) bool {
		if !oldest.canShare(r) || windows+r.windows() > r.network.maxBatch {
			return false
		}
		r.batch, b.requests, windows = b, append(b.requests, r), windows+r.windows()
		return true
	})
	if len(p.queue) > 0 {
		p.work.Signal()
	}
	oldest.network.running.Add(1)
	p.stats.Running++
	p.stats.Batches++
	p.stats.Windows += int64(windows)
	b.wanted = len(b.requests)
	ctx, b.stop = context.WithCancel(p.alive)
	return ctx
}

// due reports whether the oldest request should run now. If it should later, it sets the timer.
func (p *Pool) due() bool {
	if len(p.queue) == 0 {
		return false
	}
	left := p.options.MaxWait - time.Since(p.queue[0].queued)
	if p.stats.Running == 0 || left <= 0 || p.full() {
		return true
	}
	p.timer.Reset(left)
	return false
}

// full reports whether the queue is as long as the oldest request's batch can be.
func (p *Pool) full() bool {
	return len(p.queue)-1+p.queue[0].windows() >= p.queue[0].network.maxBatch
}

// canShare keeps padding down: lengths in a batch are within a quarter of the oldest's, give or take a few tokens.
func (r *request) canShare(other *request) bool {
	const slack = 4
	short, long := min(r.length, other.length), max(r.length, other.length)
	return r.network == other.network && (short == long || (r.network.mixesLengths && long <= short+short/4+slack))
}

func (p *Pool) finish(b *batch, outputs []float32, width int, err error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	b.stop()
	b.requests[0].network.running.Done()
	p.stats.Running--
	for _, r := range b.requests {
		if n := r.windows() * width; err == nil {
			r.outputs, outputs = append(r.outputs, outputs[:n]...), outputs[n:]
		}
		p.answer(r, err)
	}
}
