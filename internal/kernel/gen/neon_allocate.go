package main

import (
	"log"
	"slices"
)

// registerFile is the registers of one kind, numbered from 0.
type registerFile struct {
	prefix string
	size   int
}

var (
	vectorFile = registerFile{"V", 32}
	// The linker, the platform and the runtime reserve some of those from R16 up.
	integerFile = registerFile{"R", 16}
)

// virtual is an arm64 register that has no number yet. Its address is its identity.
type virtual struct{ file registerFile }

func (v *virtual) Asm() string { return v.file.prefix + "?" }

func newVector() vec { return &virtual{vectorFile} }

// allocate gives each register the lowest number that is free from its first use to its last. It never spills.
func (f *neonFunction) allocate() map[register]int {
	last := f.lastUses()
	numbers := map[register]int{}
	freeFrom := map[registerFile][]int{vectorFile: make([]int, vectorFile.size), integerFile: make([]int, integerFile.size)}
	for now, in := range f.code {
		for _, r := range in.registers {
			if _, ok := numbers[r]; ok {
				continue
			}
			file := r.(*virtual).file
			number := slices.IndexFunc(freeFrom[file], func(from int) bool { return from <= now })
			if number < 0 {
				log.Fatalf("%s needs more than %d %s registers", f.name, file.size, file.prefix)
			}
			numbers[r], freeFrom[file][number] = number, last[r]+1
		}
	}
	return numbers
}

// lastUses keeps a register that enters a loop until the loop's end, since the next turn needs it.
func (f *neonFunction) lastUses() map[register]int {
	first, last := map[register]int{}, map[register]int{}
	for now, in := range f.code {
		for _, r := range in.registers {
			if _, ok := first[r]; !ok {
				first[r] = now
			}
			last[r] = now
		}
		if top, ok := f.labels[in.target]; ok && top < now {
			for r := range first {
				if first[r] < top && last[r] > top {
					last[r] = now
				}
			}
		}
	}
	return last
}
