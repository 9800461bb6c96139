// Package wordtable maps words to values, faster than a map does for the short ones that most text has.
package wordtable

import (
	"encoding/binary"
	"math/bits"
	"math/rand/v2"
)

// Table is filled once, and may then be read concurrently.
type Table[T int32 | float32] struct {
	// A word of up to seven bytes is its own key, so one load finds it.
	short  []slot[T]
	factor uint64
	shift  int
	long   map[string]T
	size   int
}

type slot[T int32 | float32] struct {
	key   uint64
	value T
}

const longestShort = 7

// New returns a table with room for at most n words.
func New[T int32 | float32](n int) *Table[T] {
	width := bits.Len(uint(n)) + 1
	// A random factor keeps any one list of words from crowding together.
	return &Table[T]{short: make([]slot[T], 1<<width), factor: rand.Uint64() | 1, shift: 64 - width, long: map[string]T{}}
}

// keyOf packs a short word and its length. It is never 0.
func keyOf(word string) uint64 {
	n := len(word)
	key := uint64(n+1) << 56
	switch {
	case n >= 4:
		key |= uint64(binary.LittleEndian.Uint32([]byte(word[:4]))) | uint64(binary.LittleEndian.Uint32([]byte(word[n-4:])))<<(8*(n-4)&63)
	case n > 0:
		key |= uint64(word[0]) | uint64(word[n/2])<<8 | uint64(word[n-1])<<16
	}
	return key
}

// find returns the slot that has the key, or the empty one where it belongs.
func (t *Table[T]) find(key uint64) *slot[T] {
	for at := (key ^ key>>29) * t.factor >> (t.shift & 63); ; at++ {
		if s := &t.short[at&uint64(len(t.short)-1)]; s.key == key || s.key == 0 {
			return s
		}
	}
}

// Get returns a word's value, if it has one.
func (t *Table[T]) Get(word string) (value T, ok bool) {
	if len(word) > longestShort {
		value, ok = t.long[word]
		return value, ok
	}
	s := t.find(keyOf(word))
	return s.value, s.key != 0
}

// Add gives a new word its value. It reports false, and changes nothing, for one that is there.
func (t *Table[T]) Add(word string, value T) bool {
	if _, ok := t.Get(word); ok {
		return false
	}
	if t.size++; len(word) > longestShort {
		t.long[word] = value
	} else {
		*t.find(keyOf(word)) = slot[T]{keyOf(word), value}
	}
	return true
}

// Len returns the number of words.
func (t *Table[T]) Len() int { return t.size }
