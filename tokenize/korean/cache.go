package korean

import (
	"hash/maphash"
	"sync/atomic"
	"unicode/utf8"

	"github.com/dialsieve/dialsieve/tokenize"
)

// plan is a word's analysis without its text. Each letter has two bits: whether
// a morpheme ends with it, and whether that one is kept.
type plan uint32

const (
	planLetters = 12
	planBits    = 2 * planLetters

	ends, kept plan = 1, 2
)

// add takes the number of letters up to a morpheme's end.
func (p *plan) add(letters int, keep bool) {
	if *p |= ends << (2 * (letters - 1)); keep {
		*p |= kept << (2 * (letters - 1))
	}
}

// apply appends the morphemes, and returns how many bytes they cover. If more of
// the word follows, the last morpheme may be cut short, so it is left for then.
func (p plan) apply(dst *tokenize.Tokens, word string, moreFollows bool) (start int) {
	for at, letter := range word {
		end := at + utf8.RuneLen(letter)
		if end == len(word) && moreFollows && start > 0 {
			break
		}
		if p&kept != 0 {
			dst.Append(word[start:end])
		}
		if p&ends != 0 || end == len(word) {
			start = end
		}
		p >>= 2
	}
	return start
}

// cache remembers plans in 2 MB, without locks. It holds no words, only 58 bits of each one's secret-keyed hash.
type cache struct {
	seed  maphash.Seed
	slots [1 << 18]atomic.Uint64
}

func newCache() *cache { return &cache{seed: maphash.MakeSeed()} }

func (c *cache) find(word string) (slot *atomic.Uint64, tag uint64) {
	hash := maphash.String(c.seed, word)
	return &c.slots[hash%uint64(len(c.slots))], hash >> planBits
}

func (c *cache) get(word string) (plan, bool) {
	slot, tag := c.find(word)
	entry := slot.Load()
	return plan(entry & (1<<planBits - 1)), entry>>planBits == tag
}

func (c *cache) put(word string, p plan) {
	slot, tag := c.find(word)
	slot.Store(tag<<planBits | uint64(p))
}
