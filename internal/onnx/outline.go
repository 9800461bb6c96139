package onnx

import (
	"errors"
	"fmt"
	"slices"

	"google.golang.org/protobuf/encoding/protowire"
)

// outline is what can be learned of a graph without running it.
type outline struct {
	inputs, outputs []Port
	// rows has each initializer's first dimension, and nodes the operator that gives each value.
	rows  map[string]int
	nodes map[string]node
}

type node struct {
	kind   string
	inputs []string
}

func readOutline(file []byte) (*outline, error) {
	graph := message(file).first(modelGraph).body
	_, whole := message(file).fields()
	fields, ok := graph.fields()
	if !whole || !ok || len(graph.all(graphOutput)) == 0 {
		return nil, errors.New("it is not a whole ONNX model")
	}
	o := &outline{rows: map[string]int{}, nodes: map[string]node{}}
	for _, f := range fields {
		switch f.number {
		case graphInput:
			o.inputs = append(o.inputs, decodePort(f.body))
		case graphOutput:
			o.outputs = append(o.outputs, decodePort(f.body))
		case graphNode:
			n := node{kind: f.body.text(nodeKind)}
			for _, input := range f.body.all(nodeInput) {
				n.inputs = append(n.inputs, string(input.body))
			}
			o.nodes[f.body.text(nodeOutput)] = n
		case graphInitializer:
			if len(f.body.all(tensorExternal)) > 0 {
				return nil, fmt.Errorf("it keeps its weights in another file (%q among them): save it as one file, without external data", f.body.text(tensorName))
			}
			o.rows[f.body.text(tensorName)] = firstDim(f.body.first(tensorDims))
		}
	}
	// Older writers list the initializers among the inputs.
	o.inputs = slices.DeleteFunc(o.inputs, func(p Port) bool { _, ok := o.rows[p.Name]; return ok })
	return o, nil
}

func firstDim(dims field) int {
	if packed, n := protowire.ConsumeVarint(dims.body); n > 0 {
		return int(packed)
	}
	return dims.value
}

// origin follows a value back through the operators that only pass it on.
func (o *outline) origin(value string) string {
	for range len(o.nodes) {
		n := o.nodes[value]
		if len(n.inputs) == 0 || !slices.Contains([]string{"Identity", "Cast", "Reshape", "Squeeze"}, n.kind) {
			break
		}
		value = n.inputs[0]
	}
	return value
}

// tableRows returns the size of the smallest table that an input indexes, or 0 if none is in sight.
func (o *outline) tableRows(input string) (rows int) {
	for _, n := range o.nodes {
		if n.kind == "Gather" && len(n.inputs) == 2 && o.origin(n.inputs[1]) == input {
			if found := o.rows[o.origin(n.inputs[0])]; found > 0 && (rows == 0 || found < rows) {
				rows = found
			}
		}
	}
	return rows
}

func findPort(ports []Port, name, kind string) (Port, error) {
	var names []string
	for _, p := range ports {
		if names = append(names, p.Name); p.Name == name {
			return p, nil
		}
	}
	return Port{}, fmt.Errorf("it has no %s %q: it has %q", kind, name, names)
}
