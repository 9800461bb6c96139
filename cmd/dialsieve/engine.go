package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/dialsieve/dialsieve/detector"
	"github.com/dialsieve/dialsieve/models"
	"github.com/dialsieve/dialsieve/registry"
	"github.com/dialsieve/dialsieve/session"
)

// engineFlags chooses what runs the networks.
type engineFlags struct {
	name    string
	options session.Options
	running registry.Engine
	pool    *session.Pool
}

func (f *engineFlags) add(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.name, "engine", "", "native, int8 for native in 8 bits, onnx for ONNX Runtime on the CPU, or cuda (default: native, or onnx for an ONNX file's bundle)")
	flags.IntSliceVar(&f.options.Devices, "devices", nil, "the GPUs for --engine cuda, such as 0,1 (default 0)")
	flags.StringVar(&f.options.Library, "onnxruntime", "", "the `PATH` of ONNX Runtime's shared library (default: $"+session.LibraryVariable+")")
}

// start returns the options that put a Detector on the engine.
func (f *engineFlags) start(needed bool) (_ []detector.Option, err error) {
	switch {
	case len(f.options.Devices) > 0 && f.name != "cuda":
		return nil, errors.New("--devices needs --engine cuda")
	case (f.name == "native" || f.name == "int8") && needed:
		return nil, errors.New("the model is an ONNX file, so it needs --engine onnx or cuda")
	case f.name == "native", f.name == "" && !needed:
		return nil, nil
	case f.name == "int8":
		f.running = models.Int8{}
		return []detector.Option{detector.WithEngine(f.running)}, nil
	case f.name == "cuda":
		f.options.Provider = session.CUDA
	case f.name != "onnx" && f.name != "":
		return nil, fmt.Errorf("unknown engine %q: choose native, int8, onnx or cuda", f.name)
	}
	if f.pool, err = session.New(f.options); err != nil {
		return nil, err
	}
	f.running = f.pool
	return []detector.Option{detector.WithEngine(f.running)}, nil
}

// load returns one model on the engine.
func (f *engineFlags) load(ctx context.Context, model *models.Model) (registry.Model, error) {
	if _, err := f.start(model.NeedsEngine()); err != nil || f.running == nil {
		return model, err
	}
	return f.running.Load(ctx, model)
}

func (f *engineFlags) close() {
	if f.pool != nil {
		_ = f.pool.Close() // The verdicts are out, and the process is about to end.
	}
}
