package registry

import (
	"context"
	"errors"
)

// Engine runs models somewhere other than on the caller's goroutine, such as in ONNX Runtime.
type Engine interface {
	// Load returns the model as this engine runs it, or unchanged if it has nothing to run.
	// It is called for every input, so only the first call for a model may be slow.
	Load(ctx context.Context, model Model) (Model, error)
}

// Batcher is an Engine that joins the work of concurrent callers.
type Batcher interface {
	// Callers is how many it takes to keep it busy.
	Callers() int
}

// EngineUser is a Model that may be unable to score by itself.
type EngineUser interface {
	NeedsEngine() bool
}

// ErrNeedsEngine means that a model is an ONNX file, and no engine was given to run it.
var ErrNeedsEngine = errors.New("the model is an ONNX file, so it needs an engine: pass a session.Pool to detector.WithEngine")
