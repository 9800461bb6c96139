package nn

import (
	"strings"

	"github.com/dialsieve/dialsieve/internal/onnx"
)

// Symbol stands for a Tensor in an ONNX graph, where batches are padded to their longest sequence.
type Symbol struct {
	graph *onnx.Graph
	name  string
	// axes orders b for batch, t for time and c for columns. Operators differ in the order that they
	// want, so a value is transposed only when the next one asks. A summary has no t.
	axes string
	// lengths counts each sequence's steps. What lies beyond them is finite, and means nothing.
	lengths string
}

// Export adds a network to a graph with the inputs ids and lengths. It returns the output's name, batch first.
func Export(g *onnx.Graph, network Layer, ids, lengths string) string {
	y := network.Export(Symbol{g, ids, "bt", lengths})
	if len(y.axes) == 3 {
		y = y.as("btc")
	}
	return y.name
}

// is returns another value with x's axes and lengths.
func (x Symbol) is(name string) Symbol {
	x.name = name
	return x
}

// then applies an operator that keeps the axes.
func (x Symbol) then(kind string, operands ...string) Symbol {
	return x.is(x.graph.Op(kind, append([]string{x.name}, operands...)...))
}

func (x Symbol) with(kind string, attributes ...onnx.Attribute) Symbol {
	return x.is(x.graph.OpWith(kind, []string{x.name}, attributes...))
}

// named relabels the axes, after an operator that changed them.
func (x Symbol) named(axes string) Symbol {
	x.axes = axes
	return x
}

func (x Symbol) axis(name byte) int { return strings.IndexByte(x.axes, name) }

func (x Symbol) without(axis byte) Symbol {
	return x.named(strings.ReplaceAll(x.axes, string(axis), ""))
}

func (x Symbol) as(axes string) Symbol {
	if axes == x.axes {
		return x
	}
	order := make([]int, len(axes))
	for i, axis := range axes {
		order[i] = strings.IndexRune(x.axes, axis)
	}
	return x.with("Transpose", onnx.Ints("perm", order...)).named(axes)
}

func (x Symbol) columnsLast() Symbol { return x.as(x.without('c').axes + "c") }

// places counts the batch's steps from 0.
func (x Symbol) places() string {
	g := x.graph
	return g.Op("Range", g.Int(0), g.Op("Gather", g.Op("Shape", x.name), g.Int(x.axis('t'))), g.Int(1))
}

// within is true inside each sequence, and false beyond it.
func (x Symbol) within() Symbol {
	return x.is(x.places()).then("Less", x.graph.Op("Unsqueeze", x.lengths, x.graph.Ints(1))).named("bt")
}

// mask is 1 within each sequence and 0 beyond it, and broadcasts over the columns.
func (x Symbol) mask() Symbol {
	return x.within().with("Cast", onnx.Int("to", int(onnx.Float32))).then("Unsqueeze", x.graph.Ints(1)).named("bct").as(x.axes)
}

func (x Symbol) zeroPadded() Symbol { return x.then("Mul", x.mask().name) }

// lowPadding is what to add to x so that padding loses every maximum and has no share in a softmax.
func (x Symbol) lowPadding() Symbol {
	return x.mask().then("Sub", x.graph.Float(1)).then("Mul", x.graph.Float(1e9))
}

func (x Symbol) matrix(w *Param) string { return x.graph.Weights(w.Name, w.Packed(), w.Rows, w.Cols) }

func (x Symbol) vector(w *Param) string { return x.graph.Weights(w.Name, w.Data, len(w.Data)) }
