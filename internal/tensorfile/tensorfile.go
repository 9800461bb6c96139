// Package tensorfile reads and writes weights as safetensors.
package tensorfile

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/nlpodyssey/safetensors"
	"github.com/x448/float16"
)

// File is one whose header has been checked against its size. No tensor has been read.
type File struct {
	data    *io.SectionReader
	tensors map[string]*safetensors.TensorInfo
}

// Open reads the header alone, which the library cannot do.
func Open(r io.ReaderAt, size int64) (*File, error) {
	const longestHeader = 16 << 20
	var length int64
	err := binary.Read(io.NewSectionReader(r, 0, size), binary.LittleEndian, &length)
	if err != nil || length < 2 || length > min(longestHeader, size-8) {
		return nil, errors.New("it is truncated, or is not a safetensors file")
	}
	var header safetensors.Metadata
	if err := json.NewDecoder(io.NewSectionReader(r, 8, length)).Decode(&header); err != nil {
		return nil, fmt.Errorf("its header is damaged: %w", err)
	}
	f, end := &File{io.NewSectionReader(r, 8+length, size-8-length), header.Tensors()}, uint64(0)
	for name, t := range f.tensors {
		bytes := float64(t.DType.Size())
		for _, n := range t.Shape {
			bytes *= float64(n)
		}
		if from, to := t.DataOffsets[0], t.DataOffsets[1]; to < from || float64(to-from) != bytes {
			return nil, fmt.Errorf("tensor %s does not have the bytes that its shape calls for", name)
		}
		end = max(end, t.DataOffsets[1])
	}
	if end != uint64(f.data.Size()) {
		return nil, fmt.Errorf("it is truncated or damaged: it has %d bytes of tensors, and its header lists %d", f.data.Size(), end)
	}
	return f, nil
}

// Len returns the number of tensors.
func (f *File) Len() int { return len(f.tensors) }

// Has reports whether there is a tensor of that name.
func (f *File) Has(name string) bool { return f.tensors[name] != nil }

// Check reports whether a tensor is there, with this shape, in a type that Read takes.
func (f *File) Check(name string, shape ...int) error {
	switch t := f.tensors[name]; {
	case t == nil:
		return fmt.Errorf("tensor %s is missing", name)
	case !slices.EqualFunc(t.Shape, shape, func(a uint64, b int) bool { return a == uint64(b) }):
		return fmt.Errorf("tensor %s has shape %v, and the sizes call for %v", name, t.Shape, shape)
	case t.DType != safetensors.F32 && t.DType != safetensors.F16 && t.DType != safetensors.BF16:
		return fmt.Errorf("tensor %s is %s: it must be F32, F16 or BF16", name, t.DType)
	}
	return nil
}

// Read takes memory for a tensor only once it has passed Check.
func (f *File) Read(name string, shape ...int) ([]float32, error) {
	if err := f.Check(name, shape...); err != nil {
		return nil, err
	}
	t := f.tensors[name]
	at, size := int64(t.DataOffsets[0]), int(t.DType.Size())
	values := make([]float32, int(t.DataOffsets[1]-t.DataOffsets[0])/size)
	buffer := make([]byte, size*min(len(values), 1<<16))
	for part := range slices.Chunk(values, 1<<16) {
		data := buffer[:size*len(part)]
		if _, err := f.data.ReadAt(data, at); err != nil {
			return nil, fmt.Errorf("tensor %s: %w", name, err)
		}
		at += int64(len(data))
		for i := range part {
			switch t.DType {
			case safetensors.F16:
				part[i] = float16.Frombits(binary.LittleEndian.Uint16(data[2*i:])).Float32()
			case safetensors.BF16:
				part[i] = math.Float32frombits(uint32(binary.LittleEndian.Uint16(data[2*i:])) << 16)
			default:
				part[i] = math.Float32frombits(binary.LittleEndian.Uint32(data[4*i:]))
			}
			if !(math.Abs(float64(part[i])) <= math.MaxFloat32) {
				return nil, fmt.Errorf("tensor %s holds %v", name, part[i])
			}
		}
	}
	return values, nil
}

// Tensor is one to be written.
type Tensor struct {
	Shape  []uint64
	Values []float32
}

// Encode stores a tensor as float16 where that loses nothing.
func Encode(tensors map[string]Tensor) ([]byte, error) {
	views := map[string]safetensors.TensorView{}
	for name, t := range tensors {
		kind := safetensors.F16
		if slices.ContainsFunc(t.Values, func(v float32) bool { return float16.Fromfloat32(v).Float32() != v }) {
			kind = safetensors.F32
		}
		data := make([]byte, 0, len(t.Values)*int(kind.Size()))
		for _, v := range t.Values {
			if kind == safetensors.F16 {
				data = binary.LittleEndian.AppendUint16(data, float16.Fromfloat32(v).Bits())
			} else {
				data = binary.LittleEndian.AppendUint32(data, math.Float32bits(v))
			}
		}
		var err error
		if views[name], err = safetensors.NewTensorView(kind, t.Shape, data); err != nil {
			return nil, err
		}
	}
	return safetensors.Serialize(views, nil)
}
