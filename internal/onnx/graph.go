package onnx

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strings"

	"google.golang.org/protobuf/encoding/protowire"
)

// Opset 17 is the first with LayerNormalization, and IR version 8 goes with it.
const (
	Opset     = 17
	irVersion = 8
)

// Graph builds an ONNX graph. Values are known by their names. The zero value is empty.
type Graph struct {
	body   message
	values int
	// made lets equal nodes and constants be written once.
	made map[string][]string
}

// Attribute is an option of an operator.
type Attribute message

func attribute(name string, kind int) message {
	return message{}.withText(attributeName, name).withInt(attributeType, kind)
}

// Float returns an attribute of one float.
func Float(name string, value float32) Attribute {
	return protowire.AppendFixed32(protowire.AppendTag(attribute(name, 1), attributeFloat, protowire.Fixed32Type), math.Float32bits(value))
}

// Int returns an attribute of one integer.
func Int(name string, value int) Attribute {
	return Attribute(attribute(name, 2).withInt(attributeInt, value))
}

// String returns an attribute of text.
func String(name, value string) Attribute {
	return Attribute(attribute(name, 3).withText(attributeString, value))
}

// Ints returns an attribute of several integers.
func Ints(name string, values ...int) Attribute {
	m := attribute(name, 7)
	for _, value := range values {
		m = m.withInt(attributeInts, value)
	}
	return Attribute(m)
}

// Input declares one, and returns its name.
func (g *Graph) Input(p Port) string {
	g.body = g.body.with(graphInput, p.encode())
	return p.Name
}

// Output declares one that gives a value.
func (g *Graph) Output(p Port, value string) {
	node := message{}.withText(nodeKind, "Identity").withText(nodeInput, value).withText(nodeOutput, p.Name)
	g.body = g.body.with(graphNode, node).with(graphOutput, p.encode())
}

// Op adds an operator without attributes, and returns its output.
func (g *Graph) Op(kind string, inputs ...string) string { return g.OpWith(kind, inputs) }

// OpWith adds an operator with one output.
func (g *Graph) OpWith(kind string, inputs []string, attributes ...Attribute) string {
	return g.Node(kind, inputs, 1, attributes...)[0]
}

// Node adds an operator, and returns its outputs.
func (g *Graph) Node(kind string, inputs []string, outputs int, attributes ...Attribute) []string {
	node := message{}.withText(nodeKind, kind)
	for _, input := range inputs {
		node = node.withText(nodeInput, input)
	}
	for _, a := range attributes {
		node = node.with(nodeAttribute, a)
	}
	return g.add(graphNode, node, strings.ToLower(kind), nodeOutput, outputs)
}

// add names an item's outputs and appends it, unless an equal one is there.
func (g *Graph) add(list protowire.Number, item message, stem string, nameField protowire.Number, outputs int) []string {
	key := fmt.Sprint(list, outputs, string(item))
	if g.made == nil {
		g.made = map[string][]string{}
	}
	if g.made[key] == nil {
		for range outputs {
			g.values++
			name := fmt.Sprint(stem, "_", g.values)
			g.made[key], item = append(g.made[key], name), item.withText(nameField, name)
		}
		g.body = g.body.with(list, item)
	}
	return g.made[key]
}

func tensor(kind Type, dims []int, data []byte) message {
	var m message
	for _, size := range dims {
		m = m.withInt(tensorDims, size)
	}
	return m.withInt(tensorType, int(kind)).with(tensorData, data)
}

func littleEndian[T float32 | int64](values []T) []byte {
	data, _ := binary.Append(nil, binary.LittleEndian, values) // It fails only on types of no fixed size.
	return data
}

// Weights adds a tensor under a name that no other has.
func (g *Graph) Weights(name string, values []float32, dims ...int) string {
	g.body = g.body.with(graphInitializer, tensor(Float32, dims, littleEndian(values)).withText(tensorName, name))
	return name
}

func (g *Graph) constant(t message) string {
	return g.add(graphInitializer, t, "constant", tensorName, 1)[0]
}

// Float adds a scalar.
func (g *Graph) Float(value float32) string {
	return g.constant(tensor(Float32, nil, littleEndian([]float32{value})))
}

// Int adds a scalar.
func (g *Graph) Int(value int) string {
	return g.constant(tensor(Int64, nil, littleEndian([]int64{int64(value)})))
}

// Ints adds a vector.
func (g *Graph) Ints(values ...int) string {
	wide := make([]int64, len(values))
	for i, value := range values {
		wide[i] = int64(value)
	}
	return g.constant(tensor(Int64, []int{len(values)}, littleEndian(wide)))
}

// File returns the graph as an ONNX file.
func (g *Graph) File(name string) []byte {
	return message{}.withInt(modelIRVersion, irVersion).withText(modelProducer, "dialsieve").
		with(modelGraph, slices.Clip(g.body).withText(graphName, name)).with(modelOpset, message{}.withInt(opsetVersion, Opset))
}
