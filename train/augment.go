package train

import (
	"math/rand/v2"
	"slices"

	"github.com/dialsieve/dialsieve/tokenize"
)

const (
	// joinedRows is the share of rows that get a normal row before or after them, so
	// that harmless text neither hides fraud nor, by its length, suggests it.
	joinedRows = 0.3
	// hiddenTokens is the share of tokens that become the unknown one, so that no single
	// word decides and unknown words are no surprise.
	hiddenTokens = 0.15
)

// augment returns one epoch's varied copies of the examples.
func augment(examples []example, rng *rand.Rand) []example {
	normal := slices.DeleteFunc(slices.Clone(examples), func(e example) bool { return e.credits[normalClass] == 0 })
	varied := slices.Clone(examples)
	for i, e := range varied {
		parts := [2][]int32{e.ids}
		if len(normal) > 0 && rng.Float64() < joinedRows {
			parts = [2][]int32{e.ids, e.ids}
			parts[rng.IntN(2)] = normal[rng.IntN(len(normal))].ids
		}
		ids := slices.Concat(parts[:]...)
		for at := range ids {
			if rng.Float64() < hiddenTokens {
				ids[at] = tokenize.UnknownID
			}
		}
		varied[i].ids = ids
	}
	return varied
}
