package models

import (
	"context"
	"sync"

	"github.com/dialsieve/dialsieve/internal/nn"
	"github.com/dialsieve/dialsieve/registry"
)

// Runner computes a model's network. It is the part of a model that an engine replaces.
type Runner interface {
	// Run appends each window's outputs to dst. The windows are equally long, and are not kept.
	Run(ctx context.Context, dst []float32, windows [][]int32) ([]float32, error)
	// Engine names it.
	Engine() string
}

// On returns the model with its network run by r. While that is in use, so is m.
func (m *Model) On(r Runner) *Model {
	other := *m
	other.runner, other.origin = r, m
	return &other
}

// NeedsEngine implements [registry.EngineUser].
func (m *Model) NeedsEngine() bool { return m.runner == noRunner{} }

type noRunner struct{}

func (noRunner) Engine() string { return "" }

func (noRunner) Run(context.Context, []float32, [][]int32) ([]float32, error) {
	return nil, registry.ErrNeedsEngine
}

// native runs a network on the caller's goroutine.
type native struct {
	optimized nn.Layer
	name      string
}

func (n *native) Engine() string { return n.name }

func newNative(network nn.Layer) Runner {
	if network == nil {
		return noRunner{}
	}
	return &native{nn.Optimize(network), "native"}
}

var passPool = sync.Pool{New: func() any { return new(nn.Pass) }}

func (n *native) Run(_ context.Context, dst []float32, windows [][]int32) ([]float32, error) {
	pass := passPool.Get().(*nn.Pass)
	defer passPool.Put(pass)
	return append(dst, pass.Infer(n.optimized, windows).Data...), nil
}
