package onnx

import "fmt"

// Type is a tensor's element type, numbered as in ONNX.
type Type int

// The types that dialsieve reads and writes.
const (
	Float32 Type = 1
	Int32   Type = 6
	Int64   Type = 7
)

// Size returns the bytes in one element, or 0 for any other type.
func (t Type) Size() int {
	switch t {
	case Float32, Int32:
		return 4
	case Int64:
		return 8
	}
	return 0
}

// Dim is a fixed size, or with a Size of 0 a dynamic one.
type Dim struct {
	Size int
	Name string
}

func (d Dim) String() string {
	if d.Size == 0 {
		return "dynamic"
	}
	return fmt.Sprint(d.Size)
}

// The dynamic dimensions of an export.
var (
	Batch  = Dim{Name: "batch"}
	Length = Dim{Name: "length"}
)

// Port is one of a graph's inputs or outputs.
type Port struct {
	Name string
	Type Type
	Dims []Dim
}

func (p Port) encode() message {
	var shape message
	for _, d := range p.Dims {
		if d.Size == 0 {
			shape = shape.with(shapeDim, message{}.withText(dimName, d.Name))
		} else {
			shape = shape.with(shapeDim, message{}.withInt(dimSize, d.Size))
		}
	}
	tensor := message{}.withInt(typeElement, int(p.Type)).with(typeShape, shape)
	return message{}.withText(valueName, p.Name).with(valueType, message{}.with(typeTensor, tensor))
}

func decodePort(m message) Port {
	tensor := m.first(valueType).body.first(typeTensor).body
	p := Port{Name: m.text(valueName), Type: Type(tensor.first(typeElement).value)}
	for _, d := range tensor.first(typeShape).body.all(shapeDim) {
		p.Dims = append(p.Dims, Dim{max(0, d.body.first(dimSize).value), d.body.text(dimName)})
	}
	return p
}
