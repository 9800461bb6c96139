package models

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"

	"github.com/nlpodyssey/safetensors"
	"github.com/x448/float16"

	"github.com/dialsieve/dialsieve/internal/nn"
)

func shapeOf(w *nn.Param) []uint64 { return []uint64{uint64(w.Rows), uint64(w.Cols)} }

// encodeWeights stores a tensor as float16 where that loses nothing.
func encodeWeights(params []*nn.Param) ([]byte, error) {
	views := map[string]safetensors.TensorView{}
	for _, w := range params {
		kind := safetensors.F16
		if slices.ContainsFunc(w.Data, func(v float32) bool { return float16.Fromfloat32(v).Float32() != v }) {
			kind = safetensors.F32
		}
		data := make([]byte, 0, len(w.Data)*int(kind.Size()))
		for _, v := range w.Data {
			if kind == safetensors.F16 {
				data = binary.LittleEndian.AppendUint16(data, float16.Fromfloat32(v).Bits())
			} else {
				data = binary.LittleEndian.AppendUint32(data, math.Float32bits(v))
			}
		}
		var err error
		if views[w.Name], err = safetensors.NewTensorView(kind, shapeOf(w), data); err != nil {
			return nil, err
		}
	}
	return safetensors.Serialize(views, nil)
}

// decodeWeights takes memory for a parameter only once the file is seen to hold it.
func decodeWeights(params []*nn.Param, file []byte) error {
	tensors, err := safetensors.Deserialize(file)
	if err != nil {
		return err
	}
	if tensors.Len() != len(params) {
		return fmt.Errorf("it has %d tensors, and the architecture has %d", tensors.Len(), len(params))
	}
	for _, w := range params {
		view, ok := tensors.Tensor(w.Name)
		if !ok {
			return fmt.Errorf("tensor %s is missing", w.Name)
		}
		if !slices.Equal(view.Shape(), shapeOf(w)) {
			return fmt.Errorf("tensor %s has shape %v, and the manifest and vocabulary call for %v", w.Name, view.Shape(), shapeOf(w))
		}
		if w.Data, err = decodeTensor(view); err != nil {
			return fmt.Errorf("tensor %s %w", w.Name, err)
		}
	}
	return nil
}

func decodeTensor(view safetensors.TensorView) ([]float32, error) {
	data, kind := view.Data(), view.DType()
	if kind != safetensors.F16 && kind != safetensors.F32 {
		return nil, fmt.Errorf("is %s: it must be F16 or F32", kind)
	}
	values := make([]float32, len(data)/int(kind.Size()))
	for i := range values {
		if kind == safetensors.F16 {
			values[i] = float16.Frombits(binary.LittleEndian.Uint16(data[2*i:])).Float32()
		} else {
			values[i] = math.Float32frombits(binary.LittleEndian.Uint32(data[4*i:]))
		}
		if !(math.Abs(float64(values[i])) <= math.MaxFloat32) {
			return nil, fmt.Errorf("holds %v", values[i])
		}
	}
	return values, nil
}
