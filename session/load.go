package session

import (
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
	"sync"
	"weak"

	"github.com/dialsieve/dialsieve/internal/onnx"
	"github.com/dialsieve/dialsieve/models"
	"github.com/dialsieve/dialsieve/registry"
)

// network is one model in a pool. Its other fields are set before ready is closed.
type network struct {
	pool  *Pool
	ready chan struct{}
	err   error
	// unwatch ends the wait for its model to become garbage, and running counts its batches.
	unwatch runtime.Cleanup
	running sync.WaitGroup
	// sessions has one for each device.
	sessions []session
	maxBatch int
	// mixesLengths means that padding changes no result.
	mixesLengths bool
}

// Load implements [registry.Engine]. The first call for a model opens it on every device and
// warms it up. It is freed once nothing uses the model, or at Close. A model that is not a bundle is returned as it is.
func (p *Pool) Load(ctx context.Context, model registry.Model) (registry.Model, error) {
	bundle, ok := model.(*models.Model)
	if !ok {
		return model, nil
	}
	n, err := p.network(bundle)
	if err != nil {
		return nil, err
	}
	select {
	case <-n.ready:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if n.err != nil {
		return nil, n.err
	}
	return bundle.On(n), nil
}

// Engine implements [models.Runner].
func (n *network) Engine() string {
	if n.pool.options.Provider == CUDA {
		return "cuda"
	}
	return "onnx"
}

// Callers implements [registry.Batcher].
func (p *Pool) Callers() int {
	return min(p.options.MaxQueue, 2*p.options.MaxBatch*p.options.Workers*len(p.options.Devices))
}

// network starts loading a model on a goroutine of its own, so that no one caller's context can spoil it.
func (p *Pool) network(model *models.Model) (*network, error) {
	key := weak.Make(model)
	if n, ok := p.loaded.Load(key); ok {
		return n.(*network), nil
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.alive.Err() != nil {
		return nil, ErrClosed
	}
	n := &network{pool: p, ready: make(chan struct{}), maxBatch: p.options.MaxBatch}
	if earlier, ok := p.loaded.LoadOrStore(key, n); ok {
		return earlier.(*network), nil
	}
	n.unwatch = runtime.AddCleanup(model, p.retire, key)
	p.busy.Go(func() {
		defer close(n.ready)
		if err := n.load(model); err != nil {
			n.err = p.blame(fmt.Errorf("loading %s into ONNX Runtime: %w", model.Info().Name, err))
		}
	})
	return n, nil
}

// retire frees the sessions of a model that was swapped out.
func (p *Pool) retire(key weak.Pointer[models.Model]) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.alive.Err() != nil {
		return
	}
	loaded, _ := p.loaded.LoadAndDelete(key)
	p.busy.Go(func() {
		n := loaded.(*network)
		<-n.ready
		n.running.Wait() // A batch may outlive its callers.
		_ = n.close()    // Nobody is left to tell.
		p.mutex.Lock()
		defer p.mutex.Unlock()
		if n.err == nil {
			p.stats.Models--
		}
	})
}

func (n *network) close() (err error) {
	n.unwatch.Stop()
	for _, s := range n.sessions {
		err = errors.Join(err, s.Close())
	}
	return err
}

// blame puts any failure after Close down to that.
func (p *Pool) blame(err error) error {
	if err != nil && p.alive.Err() != nil {
		return ErrClosed
	}
	return err
}

func (n *network) load(model *models.Model) error {
	graph, err := model.Graph()
	if err != nil {
		return err
	}
	p := n.pool
	if n.mixesLengths = graph.IgnoresPadding(); graph.OneAtATime {
		n.maxBatch = 1
	}
	for _, device := range p.options.Devices {
		s, err := p.open(graph, device)
		if err != nil {
			return err
		}
		n.sessions = append(n.sessions, s)
		if err := n.warmUp(s, graph.Demands); err != nil {
			return err
		}
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.stats.Models++
	return nil
}

// warmUp runs the shortest and longest windows, with the highest ids, so that a graph that cannot
// take them fails now. A graph whose results turn out to depend on their neighbours is never batched.
func (n *network) warmUp(s session, d onnx.Demands) error {
	ctx, longest := n.pool.alive, make([]int32, d.Window)
	if d.Values {
		_, err := s.Run(ctx, nil, [][]int32{longest})
		return err
	}
	for i := range longest {
		longest[i] = int32(d.Tokens - 1 - i%d.Tokens)
	}
	windows := [][]int32{longest[d.Window-1:], longest[:1], longest}
	var alone []float32
	for _, ids := range windows {
		var err error
		if alone, err = s.Run(ctx, alone, [][]int32{ids}); err != nil {
			return fmt.Errorf("a text of %d tokens fails: %w", len(ids), err)
		}
	}
	if n.maxBatch == 1 {
		return nil
	}
	if !n.mixesLengths {
		windows, alone = windows[:2], alone[:len(alone)/3*2]
	}
	together, err := s.Run(ctx, nil, windows)
	if err != nil || !slices.EqualFunc(alone, together, func(a, b float32) bool { return math.Abs(float64(a-b)) <= 1e-4*max(1, math.Abs(float64(a))) }) {
		n.maxBatch = 1
	}
	return ctx.Err()
}
