package dialsieve_test

import (
	"context"
	"os"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dialsieve/dialsieve/dataset"
	"github.com/dialsieve/dialsieve/detector"
	"github.com/dialsieve/dialsieve/internal/fixture"
	"github.com/dialsieve/dialsieve/models"
	"github.com/dialsieve/dialsieve/models/arch"
	"github.com/dialsieve/dialsieve/registry"
	"github.com/dialsieve/dialsieve/train"
)

var spanishCalls = registry.Key{Language: "es", Modality: registry.Call}

func savedCallModel(t *testing.T, seed uint64) (dir string) {
	s := train.Defaults(spanishCalls)
	s.Architecture, s.Seed, s.Epochs = arch.Spec{Name: "ngrams", Sizes: arch.Sizes{"bits": 12}}, seed, 1
	result, err := train.Train(t.Context(), fixture.Rows(seed, 200, dataset.Normal, dataset.Fraud), train.Options{Settings: s})
	require.NoError(t, err)
	dir = t.TempDir()
	require.NoError(t, result.Model.Save(dir, ""))
	return dir
}

func liveHeap() int {
	var stats runtime.MemStats
	for range 3 { // Pools and cleanups let go a cycle late.
		runtime.GC()
	}
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

// talk makes one live call, whose updates must all come from one model, and returns that.
func talk(ctx context.Context, t *testing.T, d *detector.Detector) string {
	const text = "hola su tarjeta está bloqueada en la aduana es urgente verifique ahora todo por favor "
	call, err := d.StartCall(ctx, detector.Call{Language: "es"})
	if !assert.NoError(t, err) {
		return ""
	}
	used := map[string]bool{}
	for range 3 {
		runtime.Gosched()
		update, err := call.Final(ctx, text+text+text)
		assert.NoError(t, err)
		used[update.Current.Model] = true
	}
	last := call.Close().Current.Model
	assert.Equal(t, map[string]bool{last: true}, used)
	return last
}

func swapUnderLoad(t *testing.T, engines ...registry.Engine) {
	ctx, served := t.Context(), new(registry.Registry)
	good, bad := []string{savedCallModel(t, 1), savedCallModel(t, 2)}, savedCallModel(t, 3)
	require.NoError(t, os.Truncate(bad+"/"+models.ManifestFile, 100))
	require.NoError(t, models.Load(ctx, served, os.DirFS(good[1]), engines...))
	options := []detector.Option{detector.WithRegistry(served)}
	for _, engine := range engines {
		options = append(options, detector.WithEngine(engine))
	}
	var (
		d        = detector.New(options...)
		callers  sync.WaitGroup
		done     atomic.Bool
		calls    atomic.Int64
		versions sync.Map
		early    int
	)
	for range 4 {
		callers.Go(func() {
			for !done.Load() {
				versions.Store(talk(ctx, t, d), true)
				calls.Add(1)
			}
		})
	}
	for swap := range 1000 {
		assert.NoError(t, models.Load(ctx, served, os.DirFS(good[swap%2]), engines...))
		switch {
		case swap == 100:
			early = liveHeap()
		case swap%10 == 3:
			assert.Error(t, models.Load(ctx, served, os.DirFS(bad), engines...))
		case swap%10 == 7:
			assert.NoError(t, served.Rollback(spanishCalls))
		}
	}
	late := liveHeap()
	done.Store(true)
	callers.Wait()
	seen := 0
	for range versions.Range {
		seen++
	}
	t.Logf("%d calls; the live heap went from %d to %d KiB", calls.Load(), early>>10, late>>10)
	assert.Equal(t, 2, seen)
	assert.Less(t, late-early, 8<<20, "a model is 64 KiB, so keeping them all would take over 50 MiB")
}

func TestAThousandSwapsUnderLoad(t *testing.T) {
	t.Run("native", func(t *testing.T) { swapUnderLoad(t) })
	t.Run("onnx", func(t *testing.T) {
		if testing.Short() {
			t.Skip("it opens a thousand sessions")
		}
		pool := onnxPool(t)
		swapUnderLoad(t, pool)
		assert.Eventually(t, func() bool { runtime.GC(); return pool.Stats().Models == 0 }, 10*time.Second, 10*time.Millisecond)
	})
}
