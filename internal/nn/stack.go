package nn

// Stack is a deep [Sequence] of blocks that keep their input's shape. Where no gradient is needed,
// each block uses the scratch space of the one before. Frozen blocks come first, and have no dropout.
type Stack []Layer

// Params implements [Layer].
func (s Stack) Params() []*Param { return paramsOf(s...) }

// Export implements [Layer].
func (s Stack) Export(x Symbol) Symbol { return Sequence(s).Export(x) }

// Forward implements [Layer].
func (s Stack) Forward(p *Pass, x *Tensor) *Tensor {
	seeds, plain := p.seeds, 0
	for plain < len(s) && (!p.training() || s[plain].Params()[0].Frozen) {
		plain++
	}
	if plain > 0 {
		y := p.tensor(x.starts, x.Cols)
		mark := p.floats
		p.seeds = nil
		for _, block := range s[:plain] {
			copy(y.Data, block.Forward(p, x).Data)
			p.floats.rewind(mark)
			x = y
		}
		p.seeds = seeds
	}
	return Sequence(s[plain:]).Forward(p, x)
}
