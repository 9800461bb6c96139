package dialsieve_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/dialsieve/dialsieve/detector"
	"github.com/dialsieve/dialsieve/detector/detectortest"
	"github.com/dialsieve/dialsieve/features"
	"github.com/dialsieve/dialsieve/internal/fixture"
	"github.com/dialsieve/dialsieve/internal/kernel"
	"github.com/dialsieve/dialsieve/models"
	_ "github.com/dialsieve/dialsieve/models/all"
	_ "github.com/dialsieve/dialsieve/models/kosms"
	_ "github.com/dialsieve/dialsieve/models/zhsms"
	"github.com/dialsieve/dialsieve/registry"
	"github.com/dialsieve/dialsieve/registry/registrytest"
	"github.com/dialsieve/dialsieve/session"
)

func checkGoldens(t *testing.T, options ...detector.Option) {
	for _, key := range registry.Default.Keys() {
		t.Run(key.String(), func(t *testing.T) {
			detectortest.Golden(t, filepath.Join("testdata", "golden", key.String()), options...)
		})
	}
}

func TestGoldens(t *testing.T) {
	t.Run(kernel.Name(), func(t *testing.T) { checkGoldens(t) })
	t.Setenv(detectortest.UpdateVariable, "") // Only the native engine writes them.
	t.Run("int8", func(t *testing.T) { checkGoldens(t, detector.WithEngine(models.Int8{})) })
	t.Run("onnx", func(t *testing.T) { checkGoldens(t, detector.WithEngine(onnxPool(t))) })
}

func onnxPool(t *testing.T) *session.Pool {
	if os.Getenv(session.LibraryVariable) == "" {
		t.Skip("this needs the path of ONNX Runtime in " + session.LibraryVariable)
	}
	pool, err := session.New(session.Options{})
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, pool.Close()) })
	return pool
}

// Nothing in testdata/format1 is ever written again: it stands for what users have stored.
func TestABundleAndGoldensOfFormat1StillOpenAndAgree(t *testing.T) {
	t.Setenv(detectortest.UpdateVariable, "")
	stored := new(registry.Registry)
	require.NoError(t, models.Load(t.Context(), stored, os.DirFS("testdata/format1/bundles")))
	require.Len(t, stored.Keys(), 3)
	for _, key := range stored.Keys() {
		detectortest.Golden(t, filepath.Join("testdata", "format1", "golden", key.String()), detector.WithRegistry(stored))
	}
}

func TestEveryEmbeddedModelKeepsTheContract(t *testing.T) {
	for _, key := range registry.Default.Keys() {
		sample := registry.Input{Text: fixture.Calls["ko"].Scam + fixture.Calls["zh"].Honest + " and then we went home to have a cup of tea"}
		if key.Modality == registry.CDR {
			sample = registry.Input{Profile: &features.Profile{Calls: 30, Outgoing: 20, Peers: 12}}
		}
		registrytest.Model(t, key, sample)
	}
}
