package models

import (
	"context"

	"github.com/dialsieve/dialsieve/features"
	"github.com/dialsieve/dialsieve/internal/nn"
	"github.com/dialsieve/dialsieve/registry"
)

func (m *Model) scoreProfile(ctx context.Context, profile *features.Profile) (p registry.Probabilities, err error) {
	if profile == nil || !m.manifest.Inputs.Judges(profile) {
		return p, registry.ErrTooLittle
	}
	r := m.resume(&progress{})
	defer r.release()
	if r.fresh, err = m.manifest.Inputs.Append(r.fresh[:0], profile); err != nil {
		return p, err
	}
	r.ids = nn.AppendValues(r.ids, r.fresh)
	clear(r.fresh) // The paper's inputs spell out the number.
	r.windows = append(r.windows[:0], r.ids)
	if err := r.run(ctx); err != nil {
		return p, err
	}
	for i, label := range m.manifest.Labels {
		*field(&p, label) = r.standing[i]
	}
	return p, nil
}
