package nn

import "github.com/dialsieve/dialsieve/internal/kernel"

// embedding maps each token id to its row of a table.
type embedding struct {
	table *Param // tokens x size
}

// Embedding returns the layer that starts a text network.
func Embedding(name string, tokens, size int) Layer {
	table := newParam(name+".weight", tokens, size, 0.05)
	table.Lookup = true
	return &embedding{table}
}

func (l *embedding) Params() []*Param { return []*Param{l.table} }

func (l *embedding) Forward(p *Pass, x *Tensor) *Tensor {
	y := p.tensor(x.starts, l.table.Cols)
	for i, id := range x.ids {
		copy(y.Row(i), l.table.Row(int(id)))
	}
	if y.constant = l.table.Frozen; p.training() {
		p.record(func() {
			if !y.constant {
				p.terms = append(p.terms, term{param: l.table, ids: x.ids, dy: p.Grad(y)})
			}
		})
	}
	return y
}

func (l *embedding) Export(x Symbol) Symbol {
	return x.is(x.graph.Op("Gather", x.matrix(l.table), x.name)).named("btc")
}

// positions adds to each step the embedding of its place.
type positions struct{ Layer }

// Positions returns a layer for sequences of at most the given length.
func Positions(name string, longest, size int) Layer {
	return positions{Embedding(name, longest, size)}
}

func (l positions) Forward(p *Pass, x *Tensor) *Tensor {
	places := p.tensor(x.starts, 0)
	places.ids = p.ints.take(x.Rows)
	for s := range x.sequences() {
		first, length := x.span(s)
		for i := range length {
			places.ids[first+i] = int32(i)
		}
	}
	y := l.Layer.Forward(p, places)
	kernel.Add(y.Data, x.Data)
	if y.constant = y.constant && x.constant; p.training() {
		p.record(func() { kernel.Add(p.Grad(x).Data, p.Grad(y).Data) })
	}
	return y
}

func (l positions) Export(x Symbol) Symbol {
	return x.as("btc").then("Add", l.Layer.Export(x.is(x.places())).name)
}
