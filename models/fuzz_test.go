package models

import (
	"encoding/json"
	"math/rand/v2"
	"os"
	"regexp"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/require"

	"github.com/dialsieve/dialsieve/features"
	"github.com/dialsieve/dialsieve/internal/fixture"
	"github.com/dialsieve/dialsieve/internal/fuzzing"
	"github.com/dialsieve/dialsieve/internal/nn"
	"github.com/dialsieve/dialsieve/internal/onnx"
	"github.com/dialsieve/dialsieve/models/arch"
	"github.com/dialsieve/dialsieve/registry"
)

// addBundle leaves the checksums out, so that a mutation gets past them.
func addBundle(f *testing.F, dir string) {
	folder := os.DirFS(dir)
	s, err := readManifest(folder)
	require.NoError(f, err)
	vocabulary, _ := s.Vocabulary.read(folder) // A CDR model has none.
	weights, err := s.Weights.read(folder)
	require.NoError(f, err)
	s.Vocabulary, s.Weights = storedFile{Name: "v"}, storedFile{Name: "w"}
	manifest, err := json.Marshal(s)
	require.NoError(f, err)
	f.Add(regexp.MustCompile(`(\.\d\d)\d+`).ReplaceAll(manifest, []byte("$1")), vocabulary, weights)
}

func savedWith(t testing.TB, spec arch.Spec) (dir string) {
	m := randomModel(t, 1)
	network, err := spec.Build(m.vocabulary.Len(), 2)
	require.NoError(t, err)
	nn.Randomize(network, rand.New(rand.NewPCG(1, 1)))
	m.network, m.manifest.Architecture, dir = network, spec, t.TempDir()
	require.NoError(t, m.Save(dir, ""))
	return dir
}

func FuzzOpen(f *testing.F) {
	for _, name := range []string{"es-sms", "es-call", "cdr"} {
		addBundle(f, "../testdata/format1/bundles/"+name)
	}
	addBundle(f, fixture.Foreign{Type: onnx.Int64, Columns: 2, HasMask: true}.Bundle(f, nil))
	addBundle(f, savedWith(f, arch.Spec{Name: "lmhacl", Sizes: arch.Sizes{"embedding": 2, "units": 1, "feedforward": 2, "heads": 1, "widths": 2}}))
	addBundle(f, savedWith(f, arch.Spec{Name: "textcnn", Sizes: arch.Sizes{"embedding": 1, "filters": 1, "widths": 2}}))
	f.Fuzz(func(t *testing.T, manifest, vocabulary, weights []byte) {
		fuzzing.Bounded(t, 16<<20+200*(len(manifest)+len(vocabulary)+len(weights)), func() {
			m, err := Open(fstest.MapFS{ManifestFile: {Data: manifest}, "v": {Data: vocabulary}, "w": {Data: weights}})
			if err != nil || !m.manifest.JudgesFraud() {
				return
			}
			in := registry.Input{Text: "hola, verifique hoy su cuenta en http://a.example y pague 20 € ahora", Profile: &features.Profile{Calls: 9, Peers: 3}}
			_, _ = m.Score(t.Context(), in)
			_, _ = m.Graph()
			_ = m.try(t.Context())
		})
	})
}

func TestASmallBundleCannotTakeMuchMemory(t *testing.T) {
	m := randomModel(t, 1)
	m.manifest.Buckets, m.vocabulary = 20000, m.vocabulary.WithBuckets(20000)
	m.manifest.Architecture = arch.Spec{Name: "cnn", Sizes: arch.Sizes{"embedding": 1, "filters": 400, "width": 3}}
	network, err := m.manifest.Architecture.Build(m.vocabulary.Len(), 2)
	require.NoError(t, err)
	nn.Randomize(network, rand.New(rand.NewPCG(1, 1)))
	m.network = network
	dir := t.TempDir()
	require.NoError(t, m.Save(dir, ""))
	fuzzing.Bounded(t, 4<<20, func() {
		_, err := Open(os.DirFS(dir))
		require.NoError(t, err)
	})
}
