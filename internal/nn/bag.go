package nn

import (
	"math"

	"github.com/dialsieve/dialsieve/internal/kernel"
	"github.com/dialsieve/dialsieve/internal/onnx"
)

// Bag is a linear model on the TF-IDF of every run of ids up to some length. Runs share buckets by their hashes.
type Bag struct {
	table, rarity *Param // buckets x outputs, and buckets x 1
	longest, bits int
}

// NewBag returns one with 2^bits buckets, which reads ids and sums each sequence up.
func NewBag(name string, bits, longest, outputs int) *Bag {
	l := &Bag{newParam(name+".weight", 1<<bits, outputs, 0), newParam(name+".rarity", 1<<bits, 1, 0), longest, bits}
	l.table.Lookup, l.rarity.Frozen, l.rarity.centre = true, true, 1
	return l
}

// Params implements [Layer].
func (l *Bag) Params() []*Param { return []*Param{l.table, l.rarity} }

const (
	// runFactor is odd, and small enough that ONNX's 64-bit products do not overflow.
	runFactor = 0x278dde6d
	// bagFloor, added to the squared length, keeps a few common runs from counting as much as a text.
	bagFloor = 100
)

// appendBuckets appends those of the runs of each length that end at each id.
func (l *Bag) appendBuckets(dst, ids []int32) []int32 {
	var hashes [LongestRun + 1]uint32
	for _, id := range ids {
		for n := l.longest; n > 0; n-- {
			hashes[n] = (hashes[n-1] + uint32(id) + uint32(n)) * runFactor
			dst = append(dst, int32(hashes[n]>>(32-l.bits)))
		}
	}
	return dst
}

// LongestRun is the most that a Bag takes.
const LongestRun = 8

// Count sets the inverse document frequencies. A run that is in fewer than least sequences is left out.
func (l *Bag) Count(sequences [][]int32, least int) {
	counts, lastIn := make([]int, l.rarity.Rows), make([]int, l.rarity.Rows)
	var buckets []int32
	for i, ids := range sequences {
		buckets = l.appendBuckets(buckets[:0], ids)
		for _, b := range buckets {
			if lastIn[b] != i+1 {
				lastIn[b], counts[b] = i+1, counts[b]+1
			}
		}
	}
	for b, count := range counts {
		if l.rarity.Data[b] = 0; count >= least {
			l.rarity.Data[b] = float32(1 + math.Log(float64(len(sequences))/float64(count)))
		}
	}
}

// Forward implements [Layer].
func (l *Bag) Forward(p *Pass, x *Tensor) *Tensor {
	y := p.summary(x, l.table.Cols)
	clear(y.Data)
	var kept []bagRow
	for s := range y.Rows {
		first, length := x.span(s)
		buckets, sum, squares := l.appendBuckets(p.ids.take(length * l.longest)[:0], x.ids[first:first+length]), y.Row(s), float32(bagFloor)
		for _, b := range buckets {
			rarity := l.rarity.Data[b]
			squares += rarity * rarity
			for i, weight := range l.table.Data[int(b)*len(sum):][:len(sum)] {
				sum[i] += rarity * weight
			}
		}
		scale := float32(1 / math.Sqrt(float64(squares)))
		if kernel.Scale(sum, scale); p.training() {
			kept = append(kept, bagRow{buckets, scale})
		}
	}
	if p.training() {
		l.record(p, y, kept)
	}
	return y
}

type bagRow struct {
	buckets []int32
	scale   float32
}

func (l *Bag) record(p *Pass, y *Tensor, rows []bagRow) {
	p.record(func() {
		for s, row := range rows {
			dy, slopes := p.matrix(len(row.buckets), y.Cols), p.Grad(y).Row(s)
			for at, b := range row.buckets {
				for i, slope := range slopes {
					dy.Data[at*y.Cols+i] = slope * row.scale * l.rarity.Data[b]
				}
			}
			p.terms = append(p.terms, term{param: l.table, ids: row.buckets, dy: dy})
		}
	})
}

// Export implements [Layer].
func (l *Bag) Export(x Symbol) Symbol {
	g, table, rarities := x.graph, x.matrix(l.table), x.matrix(l.rarity)
	before, mask := g.Int(0), x.named("btc").mask().name
	var sums, squares []string
	for n := 1; n <= l.longest; n++ {
		hashes := x.then("Add", before).then("Add", g.Int(n)).then("Mul", g.Int(runFactor)).then("Mod", g.Op("Mul", g.Int(1<<16), g.Int(1<<16)))
		before = hashes.then("Pad", g.Ints(0, 1, 0, 0)).then("Slice", g.Ints(0), g.Ints(-1), g.Ints(1)).name
		buckets := hashes.then("Div", g.Int(1<<(32-l.bits))).name
		rarity := g.Op("Mul", g.Op("Gather", rarities, buckets), mask)
		sums, squares = append(sums, g.Op("Mul", g.Op("Gather", table, buckets), rarity)), append(squares, g.Op("Mul", rarity, rarity))
	}
	total := func(parts []string) Symbol {
		return x.is(g.OpWith("ReduceSum", []string{g.Op("Sum", parts...), g.Ints(1)}, onnx.Int("keepdims", 0))).named("bc")
	}
	return total(sums).then("Div", total(squares).then("Add", g.Float(bagFloor)).then("Sqrt").name)
}
