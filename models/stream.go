package models

import (
	"context"

	"github.com/dialsieve/dialsieve/registry"
)

// stream never changes once made.
type stream struct {
	model *Model
	progress
}

// Start implements [registry.Streamer].
func (m *Model) Start() registry.Stream { return &stream{model: m} }

func (s *stream) Append(ctx context.Context, pieces []string) (registry.Stream, error) {
	r := s.model.resume(&s.progress)
	defer r.release()
	if err := r.add(ctx, pieces...); err != nil {
		return nil, err
	}
	next := &stream{model: s.model}
	next.set(&r.progress)
	return next, nil
}

func (s *stream) Score(ctx context.Context) (registry.Probabilities, error) {
	return s.model.score(ctx, &s.progress)
}
