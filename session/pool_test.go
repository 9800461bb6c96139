package session

import (
	"context"
	"errors"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dialsieve/dialsieve/internal/onnx"
)

// slow is a session that takes a second, and gives each window its first id.
type slow struct {
	mutex   sync.Mutex
	batches [][]int // the windows' lengths
	fail    error
}

func (s *slow) Close() error { return nil }

func (s *slow) Run(ctx context.Context, dst []float32, windows [][]int32) ([]float32, error) {
	var lengths []int
	for _, ids := range windows {
		dst, lengths = append(dst, float32(ids[0])), append(lengths, len(ids))
	}
	s.mutex.Lock()
	s.batches = append(s.batches, lengths)
	s.mutex.Unlock()
	select {
	case <-time.After(time.Second):
		return dst, s.fail
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// rig is a pool on a slow session, in fake time.
type rig struct {
	*network
	*slow
	t     *testing.T
	began time.Time
}

func withRig(t *testing.T, o Options, test func(t *testing.T, r rig)) {
	synctest.Test(t, func(t *testing.T) {
		o, err := o.complete()
		require.NoError(t, err)
		s, pool := new(slow), start(o, nil)
		test(t, rig{&network{pool: pool, sessions: []session{s}, maxBatch: o.MaxBatch, mixesLengths: true}, s, t, time.Now()})
		require.NoError(t, pool.Close())
	})
}

type answer struct {
	after time.Duration
	err   error
}

// send returns once the request is running, queued or answered.
func (r rig) send(ctx context.Context, length int) <-chan answer {
	done := make(chan answer, 1)
	go func() {
		out, err := r.network.Run(ctx, nil, [][]int32{slices.Repeat([]int32{int32(length)}, length)})
		if err == nil {
			assert.Equal(r.t, []float32{float32(length)}, out)
		}
		done <- answer{time.Since(r.began), err}
	}()
	synctest.Wait()
	return done
}

func TestSimilarLengthsShareABatchAndTheOldestGoesFirst(t *testing.T) {
	withRig(t, Options{Workers: 1, MaxBatch: 3}, func(t *testing.T, r rig) {
		for _, length := range []int{1, 100, 10, 110, 12, 11, 13} {
			r.send(t.Context(), length)
		}
		time.Sleep(time.Minute)
		synctest.Wait()
		assert.Equal(t, [][]int{{1}, {100, 110}, {10, 12, 11}, {13}}, r.batches)
		assert.Equal(t, Stats{Workers: 1, Completed: 7, Batches: 4, Windows: 7}, r.pool.Stats())
	})
}

func TestOnlyABusyPoolWaitsForABatchToFill(t *testing.T) {
	withRig(t, Options{Workers: 3, MaxBatch: 2, MaxWait: 100 * time.Millisecond}, func(t *testing.T, r rig) {
		idle, filling, filled, lonely := r.send(t.Context(), 5), r.send(t.Context(), 5), r.send(t.Context(), 5), r.send(t.Context(), 5)
		for _, prompt := range []<-chan answer{idle, filling, filled} {
			assert.Equal(t, answer{after: time.Second}, <-prompt)
		}
		assert.Equal(t, answer{after: 1100 * time.Millisecond}, <-lonely)
	})
}

func TestAFullQueueRefusesAndCancellingMakesRoom(t *testing.T) {
	withRig(t, Options{Workers: 1, MaxQueue: 1}, func(t *testing.T, r rig) {
		first, cancelFirst := context.WithCancel(t.Context())
		second, cancelSecond := context.WithCancel(t.Context())
		running, queued := r.send(first, 1), r.send(second, 2)
		assert.Equal(t, answer{err: ErrQueueFull}, <-r.send(t.Context(), 3))
		cancelSecond()
		assert.Equal(t, answer{err: context.Canceled}, <-queued)

		last := r.send(t.Context(), 4)
		cancelFirst()
		assert.Equal(t, answer{err: context.Canceled}, <-running)
		assert.Equal(t, answer{after: time.Second}, <-last, "a batch that nobody wants is stopped")
		assert.Equal(t, Stats{Workers: 1, Completed: 1, Cancelled: 2, Rejected: 1, Batches: 2, Windows: 2}, r.pool.Stats())
	})
}

func TestCancellingSparesTheRestOfTheBatch(t *testing.T) {
	withRig(t, Options{Workers: 1}, func(t *testing.T, r rig) {
		ctx, cancel := context.WithTimeout(t.Context(), 1500*time.Millisecond)
		defer cancel()
		_, impatient, patient := r.send(t.Context(), 1), r.send(ctx, 2), r.send(t.Context(), 3)
		assert.Equal(t, answer{1500 * time.Millisecond, context.DeadlineExceeded}, <-impatient)
		assert.Equal(t, answer{after: 2 * time.Second}, <-patient)
	})
}

func TestCloseWakesWaitersAndCanBeRepeated(t *testing.T) {
	withRig(t, Options{Workers: 1}, func(t *testing.T, r rig) {
		running, queued := r.send(t.Context(), 1), r.send(t.Context(), 2)
		require.NoError(t, r.pool.Close())
		for _, done := range []<-chan answer{running, queued, r.send(t.Context(), 3)} {
			assert.Equal(t, answer{err: ErrClosed}, <-done)
		}
		_, err := r.pool.Load(t.Context(), englishModel(t))
		assert.ErrorIs(t, err, ErrClosed)
	})
}

func TestAFailedBatchFailsItsRequests(t *testing.T) {
	withRig(t, Options{Workers: 1}, func(t *testing.T, r rig) {
		r.fail = errors.New("out of memory")
		assert.Equal(t, answer{time.Second, r.fail}, <-r.send(t.Context(), 1))
	})
}

func TestAModelLoadsOnceOnEveryDeviceAndAllOfThemWork(t *testing.T) {
	model := englishModel(t)
	synctest.Test(t, func(t *testing.T) {
		o, err := Options{Provider: CUDA, Devices: []int{3, 1}, Workers: 1, MaxBatch: 1}.complete()
		require.NoError(t, err)
		sessions := map[int]*slow{}
		pool := start(o, func(_ *onnx.Classifier, device int) (session, error) {
			assert.NotContains(t, sessions, device)
			sessions[device] = new(slow)
			return sessions[device], nil
		})
		impatient, cancel := context.WithTimeout(t.Context(), time.Millisecond)
		defer cancel()
		_, err = pool.Load(impatient, model)
		require.ErrorIs(t, err, context.DeadlineExceeded)
		_, err = pool.Load(t.Context(), model)
		require.NoError(t, err)

		n, err := pool.network(model)
		require.NoError(t, err)
		r := rig{network: n, t: t, began: time.Now()}
		for _, done := range []<-chan answer{r.send(t.Context(), 7), r.send(t.Context(), 7)} {
			assert.Equal(t, answer{after: time.Second}, <-done)
		}
		for _, device := range []int{1, 3} {
			assert.Equal(t, [][]int{{1}, {1}, {128}, {7}}, sessions[device].batches)
		}
		require.NoError(t, pool.Close())
	})
}

func TestBadOptionsAreRefused(t *testing.T) {
	for want, o := range map[string]Options{
		"negative":         {MaxBatch: -1},
		"unknown provider": {Provider: "tpu"},
		"need the CUDA":    {Devices: []int{0}},
		"no device -1":     {Provider: CUDA, Devices: []int{0, -1}},
	} {
		_, err := New(o)
		assert.ErrorContains(t, err, want)
	}
}
