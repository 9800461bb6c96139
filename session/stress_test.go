package session

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dialsieve/dialsieve/registry"
)

var requests = flag.Int64("requests", 30000, "the size of the stress test")

// residentMB leaves out garbage, which may pile up to the size of any dictionary that is loaded. It is 0 where there is no /proc.
func residentMB() int {
	debug.FreeOSMemory()
	var size, resident int
	statm, _ := os.ReadFile("/proc/self/statm")
	_, _ = fmt.Sscan(string(statm), &size, &resident)
	return resident * os.Getpagesize() >> 20
}

func TestEveryRequestGetsOneAnswerThroughCancellingAndClose(t *testing.T) {
	needLibrary(t)
	native := englishModel(t)
	texts := englishTexts(t)
	want := judgeAll(t, native, texts, 1)
	goroutines := runtime.NumGoroutine()
	pool := realPool(t, Options{Workers: 2})
	model, err := pool.Load(t.Context(), native)
	require.NoError(t, err)

	var sent, right, cancelled, closed atomic.Int64
	var resident [10]int
	var callers sync.WaitGroup
	for caller := range uint64(64) {
		callers.Go(func() {
			rng := rand.New(rand.NewPCG(caller, 0))
			for open := true; open; {
				if n, tenth := sent.Add(1), *requests/10; n%tenth == 0 && n/tenth <= 10 {
					if resident[n/tenth-1] = residentMB(); n/tenth == 10 {
						assert.NoError(t, pool.Close())
					}
				}
				i, patience := rng.IntN(len(texts)), time.Hour
				if rng.IntN(4) == 0 {
					patience = time.Duration(rng.IntN(2000)) * time.Microsecond
				}
				ctx, cancel := context.WithTimeout(t.Context(), patience)
				got, err := model.Score(ctx, registry.Input{Text: texts[i]})
				switch cancel(); {
				case (err == nil || errors.Is(err, registry.ErrTooLittle)) && math.Abs(got.Fraud-want[i].Fraud) < 1e-4:
					right.Add(1)
				case errors.Is(err, context.DeadlineExceeded) && patience < time.Hour:
					cancelled.Add(1)
				case errors.Is(err, ErrClosed):
					closed.Add(1)
					open = false
				default:
					t.Errorf("text %d gave %v, %v", i, got, err)
					return
				}
			}
		})
	}
	callers.Wait()

	stats := pool.Stats()
	t.Logf("%d right, %d cancelled, %d closed; resident MB at each tenth: %v", right.Load(), cancelled.Load(), closed.Load(), resident)
	assert.Equal(t, sent.Load(), right.Load()+cancelled.Load()+closed.Load())
	assert.Equal(t, [3]int64{0, 0, closed.Load()}, [3]int64{int64(stats.Queued), int64(stats.Running), stats.Failed})
	assert.Positive(t, min(right.Load(), stats.Cancelled, closed.Load()))
	assert.LessOrEqual(t, resident[9], resident[4]+24)
	for range 500 {
		if runtime.NumGoroutine() > goroutines {
			time.Sleep(10 * time.Millisecond)
		}
	}
	assert.LessOrEqual(t, runtime.NumGoroutine(), goroutines)
}
