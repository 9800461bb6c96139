package session

import (
	"flag"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/dialsieve/dialsieve/internal/fixture"
	"github.com/dialsieve/dialsieve/models"
	_ "github.com/dialsieve/dialsieve/models/all"
	"github.com/dialsieve/dialsieve/registry"
)

var provider = flag.String("provider", string(CPU), "the provider that the tests run on: cpu or cuda")

func needLibrary(t testing.TB) {
	if os.Getenv(LibraryVariable) == "" || !withCgo {
		t.Skip("this needs cgo, and the path of ONNX Runtime in " + LibraryVariable)
	}
}

func realPool(t testing.TB, o Options) *Pool {
	needLibrary(t)
	o.Provider = Provider(*provider)
	pool, err := New(o)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, pool.Close()) })
	return pool
}

func englishModel(t testing.TB) *models.Model {
	model, err := registry.Default.Model(registry.Key{Language: "en", Modality: registry.SMS})
	require.NoError(t, err)
	return model.(*models.Model)
}

// englishTexts are from one word to several windows long.
func englishTexts(t testing.TB) []string {
	words := strings.Fields("your account is locked verify at http://pay.example.com see you at home tonight ok sale 40% off now code 481516 prize")
	rng, texts := rand.New(rand.NewPCG(1, 1)), make([]string, 400)
	for i := range texts {
		for range 1 + rng.IntN([]int{8, 30, 30, 40, 300}[i%5]) {
			texts[i] += words[rng.IntN(len(words))] + " "
		}
	}
	return fixture.Texts(t, texts)
}
