package models

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dialsieve/dialsieve/internal/fixture"
	"github.com/dialsieve/dialsieve/internal/onnx"
	"github.com/dialsieve/dialsieve/registry"
)

func TestABadBundleLeavesTheOldOnesServing(t *testing.T) {
	italian := func(seed uint64) *Model {
		m := randomModel(t, seed)
		m.manifest.Language = "it"
		return m
	}
	for want, spoil := range map[string]func(dir string) error{
		"second: not a model bundle": func(dir string) error { return os.Remove(filepath.Join(dir, ManifestFile)) },
		"second: damaged bundle":     func(dir string) error { return os.Truncate(filepath.Join(dir, ManifestFile), 40) },
		"two of the models":          func(dir string) error { return randomModel(t, 5).Save(dir, "") },
		"needs an engine": func(dir string) error {
			return os.CopyFS(dir+"-onnx", os.DirFS(fixture.Foreign{Type: onnx.Int64, Columns: 2}.Bundle(t, nil)))
		},
		"no thresholds": func(dir string) error {
			m := italian(5)
			m.manifest.Labels, m.manifest.Thresholds = []string{"sport", "news"}, registry.Thresholds{}
			return m.Save(dir, "")
		},
		"NaN as a probability": func(dir string) error {
			m := italian(5)
			m.manifest.Calibration.Scale = 1e308
			m.network.Params()[len(m.network.Params())-1].Data[0] = 1e30
			return m.Save(dir, "")
		},
	} {
		dir, r := t.TempDir(), new(registry.Registry)
		require.NoError(t, randomModel(t, 1).Save(filepath.Join(dir, "first"), ""))
		require.NoError(t, italian(2).Save(filepath.Join(dir, "second"), ""))
		require.NoError(t, os.Mkdir(filepath.Join(dir, ".hidden"), 0o700))
		require.NoError(t, os.WriteFile(filepath.Join(dir, "README"), nil, 0o600))
		require.NoError(t, Load(t.Context(), r, os.DirFS(dir)))
		require.Len(t, r.Keys(), 2)
		old, err := r.Model(r.Keys()[0])
		require.NoError(t, err)

		require.NoError(t, randomModel(t, 3).Save(filepath.Join(dir, "first"), ""))
		require.NoError(t, spoil(filepath.Join(dir, "second")))
		assert.ErrorContains(t, Load(t.Context(), r, os.DirFS(dir)), want)
		now, err := r.Model(r.Keys()[0])
		require.NoError(t, err)
		assert.Same(t, old, now, want)
	}
	assert.ErrorContains(t, Load(t.Context(), new(registry.Registry), os.DirFS(t.TempDir())), "has neither")
	err := Load(t.Context(), new(registry.Registry), os.DirFS("nowhere"))
	assert.ErrorIs(t, err, os.ErrNotExist)
	assert.ErrorContains(t, err, "nowhere")
}

func TestOtherWeightsUnderTheSameVersionCanBeRolledBack(t *testing.T) {
	dir, r, first := t.TempDir(), new(registry.Registry), randomModel(t, 1)
	for _, m := range []*Model{first, randomModel(t, 2), randomModel(t, 2)} {
		require.NoError(t, m.Save(dir, ""))
		require.NoError(t, Load(t.Context(), r, os.DirFS(dir)))
	}
	require.NoError(t, r.Rollback(first.Info().Key))
	now, err := r.Model(first.Info().Key)
	require.NoError(t, err)
	assert.Equal(t, score(t, first, "hola casa"), score(t, now.(*Model), "hola casa"))
}
