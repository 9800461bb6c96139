package session

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"time"
)

// LibraryVariable is the environment variable that gives ONNX Runtime's path where Options does not.
const LibraryVariable = "DIALSIEVE_ONNXRUNTIME"

// Provider is the hardware that a pool runs on.
type Provider string

// The providers.
const (
	CPU  Provider = "cpu"
	CUDA Provider = "cuda"
)

// Options configures a [Pool]. Zero values are the defaults.
type Options struct {
	// Library is the path of ONNX Runtime's shared library, 1.24 or later. It defaults to
	// LibraryVariable, then to the system's. One that the process has already loaded stands.
	Library string
	// Provider defaults to CPU.
	Provider Provider
	// Devices numbers the GPUs for CUDA. It defaults to the first.
	Devices []int

	// Workers is how many batches run at once on each device. It defaults to
	// GOMAXPROCS / Threads on the CPU, and to 2 on a GPU.
	Workers int
	// Threads is how many cores share one batch. It defaults to 1, which gives the most throughput.
	Threads int
	// MaxBatch is the most windows of text in a batch: 64.
	MaxBatch int
	// MaxWait is how long a free worker may wait for a batch to fill while another is busy. It defaults to
	// 1 ms on a GPU, and on the CPU to no time at all, as does a negative one. An idle pool never waits.
	MaxWait time.Duration
	// MaxQueue is the most requests that wait for a worker: 4096. More get ErrQueueFull.
	MaxQueue int
}

func (o Options) complete() (Options, error) {
	if min(o.Workers, o.Threads, o.MaxBatch, o.MaxQueue) < 0 {
		return o, errors.New("the workers, threads, batch size and queue size cannot be negative")
	}
	o.Threads, o.MaxBatch, o.MaxQueue = cmp.Or(o.Threads, 1), cmp.Or(o.MaxBatch, 64), cmp.Or(o.MaxQueue, 4096)
	switch o.Provider = cmp.Or(o.Provider, CPU); o.Provider {
	case CPU:
		if len(o.Devices) > 0 {
			return o, errors.New("devices are GPUs, so they need the CUDA provider")
		}
		o.Workers = cmp.Or(o.Workers, max(1, runtime.GOMAXPROCS(0)/o.Threads))
	case CUDA:
		o.Workers, o.MaxWait = cmp.Or(o.Workers, 2), cmp.Or(o.MaxWait, time.Millisecond)
	default:
		return o, fmt.Errorf("unknown provider %q: choose %s or %s", o.Provider, CPU, CUDA)
	}
	if o.Devices = slices.Compact(slices.Sorted(slices.Values(o.Devices))); len(o.Devices) == 0 {
		o.Devices = []int{0}
	}
	if o.Devices[0] < 0 {
		return o, fmt.Errorf("there is no device %d: GPUs are numbered from 0", o.Devices[0])
	}
	return o, nil
}
