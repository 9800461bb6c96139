//go:build cgo

package session

import (
	"context"
	"errors"
	"sync"

	ort "github.com/yalue/onnxruntime_go"

	"github.com/dialsieve/dialsieve/internal/onnx"
)

// runtimeSession is a session in ONNX Runtime.
type runtimeSession struct {
	graph   *onnx.Classifier
	session *ort.DynamicAdvancedSession
}

func openSession(graph *onnx.Classifier, o Options, device int) (session, error) {
	options, err := ort.NewSessionOptions()
	if err != nil {
		return nil, err
	}
	defer options.Destroy() //nolint:errcheck // It fails only when repeated.
	if err := configure(options, o, device); err != nil {
		return nil, err
	}
	s, err := ort.NewDynamicAdvancedSessionWithONNXData(graph.File, names(graph.Inputs), names(graph.Outputs), options)
	if err != nil {
		return nil, err
	}
	return &runtimeSession{graph, s}, nil
}

func names(ports []onnx.Port) (all []string) {
	for _, p := range ports {
		all = append(all, p.Name)
	}
	return all
}

func (s *runtimeSession) Close() error {
	if !ort.IsInitialized() {
		return errors.New("ONNX Runtime was unloaded before the pool was closed")
	}
	return s.session.Destroy()
}

// tensors is the memory of one run.
type tensors struct {
	inputs  []byte
	outputs [][]float32
	values  []ort.Value
}

var tensorsPool = sync.Pool{New: func() any { return new(tensors) }}

func (t *tensors) release() {
	for _, value := range t.values {
		_ = value.Destroy() // It never fails for a tensor.
	}
	clear(t.inputs)
	t.inputs, t.outputs, t.values = t.inputs[:0], t.outputs[:0], t.values[:0]
	tensorsPool.Put(t)
}

func (t *tensors) fill(graph *onnx.Classifier, windows [][]int32) error {
	for _, input := range graph.Inputs {
		const alignment = 8
		t.inputs = append(t.inputs, make([]byte, -len(t.inputs)&(alignment-1))...)
		start := len(t.inputs)
		var shape []int64
		t.inputs, shape = graph.AppendInput(t.inputs, input, windows)
		value, err := ort.NewCustomDataTensor(shape, t.inputs[start:], ort.TensorElementDataType(input.Type))
		if err != nil {
			return err
		}
		t.values = append(t.values, value)
	}
	for _, output := range graph.Outputs {
		value, err := ort.NewEmptyTensor[float32](ort.NewShape(int64(len(windows)), int64(output.Dims[1].Size)))
		if err != nil {
			return err
		}
		t.values, t.outputs = append(t.values, value), append(t.outputs, value.GetData())
	}
	return nil
}

func (s *runtimeSession) Run(ctx context.Context, dst []float32, windows [][]int32) ([]float32, error) {
	t := tensorsPool.Get().(*tensors)
	defer t.release()
	err := t.fill(s.graph, windows)
	if err == nil {
		err = s.run(ctx, t.values[:len(s.graph.Inputs)], t.values[len(s.graph.Inputs):])
	}
	for row := 0; err == nil && row < len(windows); row++ {
		dst, err = s.graph.AppendRow(dst, t.outputs, row)
	}
	return dst, err
}

// run stops at the next operator once the context ends.
func (s *runtimeSession) run(ctx context.Context, inputs, outputs []ort.Value) error {
	options, err := ort.NewRunOptions()
	if err != nil {
		return err
	}
	terminated := make(chan error, 1)
	keep := context.AfterFunc(ctx, func() { terminated <- options.Terminate() })
	err = s.session.RunWithOptions(inputs, outputs, options)
	if !keep() {
		err = errors.Join(err, <-terminated)
	}
	return errors.Join(err, options.Destroy())
}
