package nn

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
	if p.training() {
		p.record(func() { p.terms = append(p.terms, term{param: l.table, ids: x.ids, dy: p.Grad(y)}) })
	}
	return y
}

func (l *embedding) Export(x Symbol) Symbol {
	return x.is(x.graph.Op("Gather", x.matrix(l.table), x.name)).named("btc")
}
