package models

import (
	"context"

	"github.com/dialsieve/dialsieve/internal/nn"
	"github.com/dialsieve/dialsieve/registry"
)

// Int8 is a [registry.Engine] that runs bundles natively, with their larger products in 8 bits. That makes large
// networks two to three times as fast, and moves their scores a little. Without AVX-512 VNNI it changes nothing.
type Int8 struct{}

// Load implements [registry.Engine].
func (Int8) Load(_ context.Context, model registry.Model) (registry.Model, error) {
	if m, ok := model.(*Model); ok && m.network != nil {
		return m.quantized(), nil
	}
	return model, nil
}

const int8Engine = "int8"

func (m *Model) quantize() *Model { return m.On(&native{nn.Quantize(m.network), int8Engine}) }
