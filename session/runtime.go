//go:build cgo

package session

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"runtime"
	"strconv"
	"strings"
	"sync"

	ort "github.com/yalue/onnxruntime_go"

	"github.com/dialsieve/dialsieve/internal/onnx"
)

// environment guards the binding's globals, which have no lock of their own.
var environment sync.Mutex

func startRuntime(o Options) (opener, error) {
	if err := loadLibrary(cmp.Or(o.Library, os.Getenv(LibraryVariable), systemLibrary())); err != nil {
		return nil, fmt.Errorf("%w: %w", ErrUnavailable, err)
	}
	if o.Provider == CUDA {
		for _, device := range o.Devices {
			if err := tryDevice(o, device); err != nil {
				return nil, fmt.Errorf("%w on CUDA device %d: install the GPU build of ONNX Runtime, with the NVIDIA driver, CUDA and cuDNN that it asks for (%s said: %w)",
					ErrUnavailable, device, ort.GetVersion(), err)
			}
		}
	}
	return func(graph *onnx.Classifier, device int) (session, error) { return openSession(graph, o, device) }, nil
}

func systemLibrary() string {
	switch runtime.GOOS {
	case "windows":
		return "onnxruntime.dll"
	case "darwin":
		return "libonnxruntime.dylib"
	}
	return "libonnxruntime.so.1"
}

// loadLibrary leaves an environment that is already there as it is. Nothing here ever destroys one.
func loadLibrary(path string) error {
	environment.Lock()
	defer environment.Unlock()
	if ort.IsInitialized() {
		return nil
	}
	// Microsoft's builds report to Microsoft as they start, which only this variable prevents.
	const noTelemetry = "ORT_DISABLE_TELEMETRY"
	if err := os.Setenv(noTelemetry, "1"); err != nil {
		return err
	}
	ort.SetSharedLibraryPath(path)
	err := ort.InitializeEnvironment(ort.WithLogLevelFatal())
	switch {
	case err == nil:
		return ort.DisableTelemetry()
	case strings.HasSuffix(err.Error(), "ORT API base: 2"): // This is all that the binding says of it.
		return fmt.Errorf("%s is too old: install version 1.24 or later", path)
	}
	return fmt.Errorf("install version 1.24 or later, and set %s to the path of its shared library (%w)", LibraryVariable, errors.Unwrap(err))
}

// tryDevice opens a graph of one operator, since a provider touches its device no sooner.
func tryDevice(o Options, device int) error {
	var g onnx.Graph
	in := onnx.Port{Name: "in", Type: onnx.Float32, Dims: []onnx.Dim{onnx.Batch}}
	out := onnx.Port{Name: "out", Type: onnx.Float32, Dims: in.Dims}
	g.Output(out, g.Op("Relu", g.Input(in)))
	s, err := openSession(&onnx.Classifier{File: g.File("trial"), Inputs: []onnx.Port{in}, Outputs: []onnx.Port{out}}, o, device)
	if err != nil {
		return err
	}
	return s.Close()
}

func configure(options *ort.SessionOptions, o Options, device int) error {
	err := errors.Join(
		options.SetIntraOpNumThreads(o.Threads),
		options.SetInterOpNumThreads(1),
		options.SetLogSeverityLevel(ort.LoggingLevelFatal),
		// A pattern is kept for every shape seen, and batches come in thousands of shapes.
		options.SetMemPattern(false),
		// Spinning threads would take the cores from the other workers.
		options.AddSessionConfigEntry("session.intra_op.allow_spinning", "0"),
	)
	if err != nil || o.Provider != CUDA {
		return err
	}
	cuda, err := ort.NewCUDAProviderOptions()
	if err != nil {
		return err
	}
	defer cuda.Destroy() //nolint:errcheck // It fails only when repeated.
	if err := cuda.Update(cudaSettings(device)); err != nil {
		return err
	}
	return options.AppendExecutionProviderCUDA(cuda)
}

func cudaSettings(device int) map[string]string {
	return map[string]string{
		"device_id": strconv.Itoa(device),
		// TF32 keeps only three digits, so scores would differ from the CPU's.
		"use_tf32": "0",
		// The default times every algorithm anew for each shape.
		"cudnn_conv_algo_search": "HEURISTIC",
	}
}
