// Package fuzzing holds what every fuzz target demands of a parser.
package fuzzing

import (
	"runtime/metrics"
	"testing"
	"time"
)

// Bounded runs parse, and fails if that takes over ten seconds or allocates more than the given bytes in all.
func Bounded(t *testing.T, mostBytes int, parse func()) {
	t.Helper()
	allocated := func() uint64 {
		sample := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
		metrics.Read(sample)
		return sample[0].Value.Uint64()
	}
	// Only a panic can end a test whose own goroutine hangs.
	watchdog := time.AfterFunc(10*time.Second, func() { panic(t.Name() + " hangs") })
	defer watchdog.Stop()
	before := allocated()
	parse()
	if used := allocated() - before; used > uint64(mostBytes) {
		t.Fatalf("it allocated %d bytes, and may allocate %d", used, mostBytes)
	}
}
