package session

import (
	"context"
	"errors"
	"slices"
	"time"
)

// request is windows of one length. It has its own copy of them, because a batch may outlive a caller who gave up.
type request struct {
	network *network
	ids     []int32
	length  int
	queued  time.Time
	// batch is set once a worker has taken it. settled is set by its answer or its cancelling, whichever is first.
	batch   *batch
	settled bool
	outputs []float32
	done    chan error
}

func (r *request) windows() int { return len(r.ids) / r.length }

func (p *Pool) release(r *request) {
	clear(r.ids) // Ids spell out the text, which is not ours to keep.
	*r = request{ids: r.ids[:0], outputs: r.outputs[:0], done: r.done}
	p.spare.Put(r)
}

// Run implements models.Runner.
func (n *network) Run(ctx context.Context, dst []float32, windows [][]int32) (_ []float32, err error) {
	for part := range slices.Chunk(windows, n.maxBatch) {
		r := n.pool.spare.Get().(*request)
		r.network, r.length = n, len(part[0])
		for _, ids := range part {
			r.ids = append(r.ids, ids...)
		}
		if dst, err = n.pool.await(ctx, dst, r); err != nil {
			return nil, err
		}
	}
	return dst, nil
}

func (p *Pool) await(ctx context.Context, dst []float32, r *request) ([]float32, error) {
	p.enqueue(r)
	var err error
	select {
	case err = <-r.done:
	case <-ctx.Done():
		if p.cancel(r) {
			return nil, ctx.Err()
		}
		err = <-r.done
	}
	defer p.release(r)
	return append(dst, r.outputs...), err
}

func (p *Pool) enqueue(r *request) {
	r.queued = time.Now()
	p.mutex.Lock()
	defer p.mutex.Unlock()
	switch {
	case p.alive.Err() != nil:
		p.answer(r, ErrClosed)
	case len(p.queue) >= p.options.MaxQueue:
		p.answer(r, ErrQueueFull)
	default:
		// In between, a free worker is already waiting for the oldest request's time to be up.
		if p.queue = append(p.queue, r); len(p.queue) == 1 || p.full() {
			p.work.Signal()
		}
	}
}

// answer needs the mutex.
func (p *Pool) answer(r *request, err error) {
	if r.settled { // Its caller has gone.
		p.release(r)
		return
	}
	switch r.settled = true; {
	case err == nil:
		p.stats.Completed++
	case errors.Is(err, ErrQueueFull):
		p.stats.Rejected++
	default:
		p.stats.Failed++
	}
	r.done <- err
}

// cancel reports false if the answer came first. A batch that nobody waits for any more is stopped.
func (p *Pool) cancel(r *request) bool {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if r.settled {
		return false
	}
	r.settled = true
	p.stats.Cancelled++
	if r.batch == nil {
		at := slices.Index(p.queue, r)
		p.queue = slices.Delete(p.queue, at, at+1)
		p.release(r)
	} else if r.batch.wanted--; r.batch.wanted == 0 {
		r.batch.stop()
	}
	return true
}
