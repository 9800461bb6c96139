package models

import (
	"context"
	"slices"
	"sync"

	"github.com/dialsieve/dialsieve/internal/kernel"
	"github.com/dialsieve/dialsieve/registry"
	"github.com/dialsieve/dialsieve/tokenize"
)

// progress is all that is kept of the text so far. Its size does not grow with the text.
type progress struct {
	// ids are the latest. The whole windows so far end at read.
	ids  []int32
	read int
	// outputs are the latest windows', up to a span of them.
	outputs []float32
	// standing has a probability for each label, over the spans so far.
	standing []float64
	spans    int
}

func (p *progress) set(from *progress) {
	*p = progress{append(p.ids[:0], from.ids...), from.read, append(p.outputs[:0], from.outputs...), append(p.standing[:0], from.standing...), from.spans}
}

// reader folds text into a progress. The rest is scratch space.
type reader struct {
	*Model
	progress
	tokens        tokenize.Tokens
	windows       [][]int32
	fresh, joined []float32
	probabilities []float64
}

var readerPool = sync.Pool{New: func() any { return new(reader) }}

func (m *Model) resume(from *progress) *reader {
	r := readerPool.Get().(*reader)
	r.Model = m
	r.set(from)
	return r
}

func (r *reader) release() {
	clear(r.ids) // Ids spell out the text, which is not ours to keep.
	r.Model = nil
	readerPool.Put(r)
}

func (r *reader) add(ctx context.Context, pieces ...string) error {
	for _, text := range pieces {
		r.tokenizer.Tokenize(&r.tokens, text)
	}
	r.ids = r.vocabulary.AppendIDs(r.ids, &r.tokens)
	r.tokens.Reset()
	r.windows, r.read = r.manifest.AppendWhole(r.windows[:0], r.ids, r.read)
	if err := r.run(ctx); err != nil {
		return err
	}
	if old := r.read - r.manifest.Window; old > 0 {
		r.ids, r.read = slices.Delete(r.ids, 0, old), r.read-old
	}
	return nil
}

// finish reads what is left over, and leaves the result in standing.
func (r *reader) finish(ctx context.Context) error {
	if len(r.ids) < max(1, r.manifest.MinTokens) {
		return registry.ErrTooLittle
	}
	if r.read < len(r.ids) {
		r.windows = append(r.windows[:0], r.manifest.Last(r.ids))
		if err := r.run(ctx); err != nil {
			return err
		}
	}
	if r.spans == 0 {
		r.judgeSpan()
	}
	return nil
}

func (r *reader) run(ctx context.Context) (err error) {
	const windowsAtOnce = 16
	width := r.manifest.outputs()
	for windows := range slices.Chunk(r.windows, windowsAtOnce) {
		if err := ctx.Err(); err != nil {
			return err
		}
		if r.fresh, err = r.runner.Run(ctx, r.fresh[:0], windows); err != nil {
			return err
		}
		for outputs := range slices.Chunk(r.fresh, width) {
			if r.outputs = append(r.outputs, outputs...); len(r.outputs) == width*r.manifest.Joined() {
				r.judgeSpan()
				r.outputs = slices.Delete(r.outputs, 0, width)
			}
		}
	}
	return nil
}

// judgeSpan keeps the span most like fraud or, where that is not a label, the mean of them all.
func (r *reader) judgeSpan() {
	labels, width := len(r.manifest.Labels), r.manifest.outputs()
	windows := len(r.outputs) / width
	r.joined = slices.Grow(r.joined[:0], labels+windows)[:labels+windows]
	r.manifest.Join(r.joined[:labels], r.joined[labels:], kernel.Matrix{Data: r.outputs, Rows: windows, Cols: width, Stride: width})
	r.probabilities = slices.Grow(r.probabilities[:0], labels)[:labels]
	r.manifest.Calibration.Apply(r.probabilities, r.joined[:labels])
	if weight := r.manifest.Calibration.PromoWeight; weight > 0 && r.promo >= 0 && r.fraud >= 0 {
		r.discountPromo(weight)
	}

	switch r.spans++; {
	case r.spans == 1, r.fraud >= 0 && !(r.probabilities[r.fraud] <= r.standing[r.fraud]):
		r.standing = append(r.standing[:0], r.probabilities...)
	case r.fraud < 0:
		for i, p := range r.probabilities {
			r.standing[i] += (p - r.standing[i]) / float64(r.spans)
		}
	}
}

func (r *reader) discountPromo(weight float64) {
	p := r.probabilities
	before, total := p[r.fraud], 1-(1-weight)*p[r.promo]
	after := min(1, before/total)
	for i := range p {
		p[i] *= (1 - after) / max(1-before, 1e-300)
	}
	p[r.fraud] = after
}
