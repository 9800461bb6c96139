package nn

import "github.com/dialsieve/dialsieve/internal/onnx"

// Pick takes one of several streams of ids that share a sequence.
type Pick struct {
	weightless
	// The ids from From up to To are kept, and counted from 0.
	From, To int32
	// First and Last are put around them, so no sequence is left empty.
	First, Last int32
}

// Forward implements [Layer].
func (l Pick) Forward(p *Pass, x *Tensor) *Tensor {
	ids, starts := p.ids.take(x.Rows + 2*x.sequences())[:0], p.ints.take(len(x.starts))[:0]
	for s := range x.sequences() {
		starts, ids = append(starts, int32(len(ids))), append(ids, l.First)
		for _, id := range x.ids[x.starts[s]:x.starts[s+1]] {
			if l.From <= id && id < l.To {
				ids = append(ids, id-l.From)
			}
		}
		ids = append(ids, l.Last)
	}
	y := p.tensor(append(starts, int32(len(ids))), 0)
	y.ids = ids
	return y
}

// Export sorts the kept ids to the front, and cuts the batch to the most that any row keeps.
func (l Pick) Export(x Symbol) Symbol {
	const behindAll = 1 << 30
	g, first, last := x.graph, x.graph.Int(int(l.First)), x.graph.Int(int(l.Last))
	inRange := x.then("GreaterOrEqual", g.Int(int(l.From))).then("And", x.then("Less", g.Int(int(l.To))).name)
	kept := x.within().then("And", inRange.name)
	counts := g.OpWith("ReduceSum", []string{kept.with("Cast", onnx.Int("to", int(onnx.Int64))).name, g.Ints(1)}, onnx.Int("keepdims", 0))
	most := g.Op("Max", g.Op("ReduceMax", counts), g.Ints(1))
	places := g.Node("TopK", []string{kept.then("Where", x.places(), g.Int(behindAll)).name, most}, 2, onnx.Int("largest", 0))[1]

	y := x.is(g.OpWith("GatherElements", []string{x.name, places}, onnx.Int("axis", 1))).then("Sub", g.Int(int(l.From)))
	y.lengths = counts
	y = y.within().then("Where", y.name, last).then("Pad", g.Ints(0, 1, 0, 0), first).then("Pad", g.Ints(0, 0, 0, 1), last)
	y.lengths = g.Op("Add", counts, g.Int(2))
	return y
}
