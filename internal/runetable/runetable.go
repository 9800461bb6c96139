// Package runetable keeps the answers of a function of characters, since Unicode's own tables are slow to search.
package runetable

import (
	"sync/atomic"
	"unicode"
)

const pageSize = 128

// Table works out a page of characters at its first use. It is safe for concurrent use.
type Table[T comparable] struct {
	// Of must always give a character the same answer.
	Of    func(rune) T
	pages [(unicode.MaxRune + 1) / pageSize]atomic.Pointer[[pageSize]T]
}

// At returns Of(r), for a valid character.
func (t *Table[T]) At(r rune) T {
	page := t.pages[uint32(r)/pageSize].Load()
	if page == nil {
		page = t.fill(r &^ (pageSize - 1))
	}
	return page[uint32(r)%pageSize]
}

func (t *Table[T]) fill(first rune) *[pageSize]T {
	page := new([pageSize]T)
	for i := range page {
		page[i] = t.Of(first + rune(i))
	}
	t.pages[first/pageSize].Store(page)
	return page
}
