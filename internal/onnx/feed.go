package onnx

import (
	"encoding/binary"
	"fmt"
	"math"
)

// AppendInput appends the tensor that one of the Inputs takes for a batch of windows, and returns its shape.
func (c *Classifier) AppendInput(data []byte, input Port, windows [][]int32) ([]byte, []int64) {
	if input.Name == c.Lengths {
		for _, ids := range windows {
			data = input.Type.appendValue(data, len(ids))
		}
		return data, []int64{int64(len(windows))}
	}
	length := c.FixedLength
	for _, ids := range windows {
		length = max(length, len(ids))
	}
	isIDs, isMask := input.Name == c.IDs, input.Name == c.Mask
	for _, ids := range windows {
		for at := range length {
			value := 0
			switch {
			case c.Values:
				data = binary.NativeEndian.AppendUint32(data, uint32(ids[at]))
				continue
			case isIDs && at < len(ids):
				value = int(ids[at])
			case isIDs:
				value = c.PaddingID
			case isMask && at < len(ids):
				value = 1
			}
			data = input.Type.appendValue(data, value)
		}
	}
	return data, []int64{int64(len(windows)), int64(length)}
}

func (t Type) appendValue(data []byte, value int) []byte {
	switch t {
	case Float32:
		return binary.NativeEndian.AppendUint32(data, math.Float32bits(float32(value)))
	case Int32:
		return binary.NativeEndian.AppendUint32(data, uint32(value))
	}
	return binary.NativeEndian.AppendUint64(data, uint64(value))
}

// AppendRow appends one window's logits and any attention score, given the data of each of the Outputs.
func (c *Classifier) AppendRow(dst []float32, outputs [][]float32, row int) ([]float32, error) {
	width, first := c.Outputs[0].Dims[1].Size, len(dst)
	values := outputs[0][row*width:][:width]
	switch {
	case width == 1 && c.Logits != "":
		dst = append(dst, 0)
	case width == 1:
		dst = append(dst, 1-values[0])
	}
	dst = append(dst, values...)
	if c.Probabilities != "" {
		for i, p := range dst[first:] {
			if p < -1e-4 || p > 1+1e-4 {
				return nil, fmt.Errorf(`output %q gave %v, which is no probability: name it as "logits"`, c.Probabilities, values)
			}
			dst[first+i] = float32(math.Log(max(float64(p), 1e-30)))
		}
	}
	if c.Attends {
		dst = append(dst, outputs[1][row])
	}
	return dst, nil
}
