package train

import (
	"math"
	"math/rand/v2"
	"slices"
)

// splicer cuts and joins calls into stretches of at most one span, so that
// neither a call's length, its opening nor its place among others gives its label.
type splicer struct {
	*corpus
	calls, normal, others []example
	rng                   *rand.Rand
	// greeting is about as many tokens as one has.
	longest, greeting int
}

func newSplicer(c *corpus, calls []example, rng *rand.Rand) *splicer {
	return &splicer{c, calls, c.normalOf(calls), slices.DeleteFunc(slices.Clone(calls), c.isNormal), rng, c.reading.Window * c.reading.Span, max(8, c.reading.MinTokens/2)}
}

// all gives a stretch of each call, and a few more of a long one.
func (s *splicer) all() (stretches []example) {
	for _, call := range s.calls {
		for range int(math.Sqrt(float64(max(1, 2*len(call.ids)/s.longest)))) {
			stretches = append(stretches, example{ids: s.join(s.cut(call)), credits: call.credits, taught: call.taught, weight: call.weight})
		}
	}
	return stretches
}

func (s *splicer) chance(p float64) bool { return s.rng.Float64() < p }

func (s *splicer) pick(calls []example) example { return calls[s.rng.IntN(len(calls))] }

// between favours the short end: each doubling is as likely as another.
func (s *splicer) between(least, most int) int {
	least = min(least, most)
	return int(float64(least) * math.Pow(float64(most+1)/float64(least), s.rng.Float64()))
}

// cut takes a whole call, its start or a part of it. Any few words of a normal call are
// normal, but other labels need more than a greeting to show.
func (s *splicer) cut(call example) []int32 {
	ids := call.ids
	if len(call.respoken) > 0 && s.chance(0.4) {
		ids = call.respoken
	}
	if len(ids) > 4*s.greeting && s.chance(0.4) {
		ids = ids[1+s.rng.IntN(s.greeting):]
	}
	length := min(len(ids), s.longest)
	if s.chance(0.65) {
		shortest := 2 * s.greeting
		if s.isNormal(call) {
			shortest = s.greeting
		}
		length = s.between(shortest, length)
	}
	if s.chance(0.5) {
		ids = ids[s.rng.IntN(len(ids)-length+1):]
	}
	ids = s.mingle(ids[:length], s.isNormal(call))
	return ids[:min(len(ids), s.longest)]
}

// mingle may lend a stretch another call's greeting, and a few phrases from calls
// of the other kind, so that no one phrase decides.
func (s *splicer) mingle(ids []int32, normal bool) []int32 {
	const mostBorrowed = 0.2
	phrase := func(from []int32, longest int) []int32 { return from[:min(len(from), 1+s.rng.IntN(longest))] }
	if s.chance(0.25) {
		ids = slices.Concat(phrase(s.pick(s.calls).ids, s.greeting), ids)
	}
	lenders := s.normal
	if normal {
		lenders = s.others
	}
	for n := int(mostBorrowed * s.rng.Float64() * float64(len(ids)/s.greeting)); n > 0 && len(lenders) > 0; n-- {
		from, at := s.pick(lenders).ids, s.rng.IntN(len(ids)+1)
		ids = slices.Concat(ids[:at], phrase(from[s.rng.IntN(len(from)):], 2*s.greeting), ids[at:])
	}
	return ids
}

// join may set parts of normal calls before and after a stretch.
func (s *splicer) join(ids []int32) []int32 {
	for joining := s.chance(0.5); joining && len(s.normal) > 0 && len(ids) < s.longest; joining = s.chance(0.7) {
		other := s.cut(s.pick(s.normal))
		if other = other[:min(len(other), s.longest-len(ids))]; s.chance(0.5) {
			ids = slices.Concat(other, ids)
		} else {
			ids = slices.Concat(ids, other)
		}
	}
	return ids
}
