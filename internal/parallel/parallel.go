// Package parallel spreads independent tasks over the cores.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// Workers is the number of tasks that run at once.
func Workers() int { return runtime.GOMAXPROCS(0) }

// For runs task for 0 to n-1, in no fixed order, and waits for all of them.
func For(n int, task func(i int)) { ForOn(Workers(), n, task) }

// ForOn is For on so many goroutines.
func ForOn(workers, n int, task func(i int)) {
	var next atomic.Int64
	work := func() {
		for i := next.Add(1) - 1; i < int64(n); i = next.Add(1) - 1 {
			task(int(i))
		}
	}
	var helpers sync.WaitGroup
	for range min(n, workers) - 1 {
		helpers.Go(work)
	}
	work()
	helpers.Wait()
}
