package train

import (
	"math/rand/v2"
	"slices"

	"github.com/dialsieve/dialsieve/tokenize"
)

const (
	// joinedRows is the share of messages that get normal ones before or after them, so
	// that harmless text neither hides fraud nor, by its length, suggests it.
	joinedRows = 0.4
	// hiddenTokens is the share of tokens that are taken as unknown, so that no single
	// word decides and unknown words are no surprise.
	hiddenTokens = 0.15
	// spelledTokens is the share that are spelled out in buckets, as words outside the vocabulary will be.
	spelledTokens = 0.15
)

// augment returns one epoch's varied copies of the examples.
func (c *corpus) augment(examples []example, rng *rand.Rand) []example {
	if c.inputs != nil {
		return c.jitter(examples, rng)
	}
	if c.reading.Attends() {
		stretches := newSplicer(c, examples, rng).all()
		for i, e := range stretches {
			stretches[i].ids = c.hide(e.ids, rng)
		}
		return stretches
	}
	varied, normal := slices.Clone(examples), c.normalOf(examples)
	for i, e := range varied {
		if len(normal) > 0 && rng.Float64() < joinedRows {
			e.ids = c.pad(e.ids, normal, rng)
		}
		varied[i].ids = c.hide(e.ids, rng)
	}
	return varied
}

// pad puts a message among others, within one window. BERT, for which length is costly, gets only one.
func (c *corpus) pad(ids []int32, normal []example, rng *rand.Rand) []int32 {
	const another = 0.7
	for more := true; more && len(ids) < c.reading.Window; more = !c.pretrained && rng.Float64() < another {
		other := normal[rng.IntN(len(normal))].ids
		if other = other[:min(len(other), c.reading.Window-len(ids))]; rng.IntN(2) == 0 {
			ids = slices.Concat(other, ids)
		} else {
			ids = slices.Concat(ids, other)
		}
	}
	return ids
}

func (c *corpus) normalOf(examples []example) []example {
	return slices.DeleteFunc(slices.Clone(examples), func(e example) bool { return !c.isNormal(e) })
}

// hide spells some words out, where there are buckets, and gives others the unknown id.
func (c *corpus) hide(ids []int32, rng *rand.Rand) []int32 {
	varied := make([]int32, 0, len(ids)+len(ids)/4)
	for _, id := range ids {
		switch chance := rng.Float64(); {
		case chance < c.hidden:
			varied = append(varied, tokenize.UnknownID)
		case chance < c.hidden+spelledTokens && c.hasBuckets() && int(id) < len(c.words):
			varied = c.vocabulary.AppendSpelling(varied, c.words[id])
		default:
			varied = append(varied, id)
		}
	}
	return varied
}
