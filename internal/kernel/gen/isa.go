package main

import (
	"fmt"
	"strings"
)

// isa writes one instruction set's kernels, and its entry in the table of sets.
type isa struct {
	machine
	name  string
	lanes int
	// tileVectors[r-1] is the width of the widest tile of r rows. It must fit the registers, and not grow with r.
	tileVectors []int
	// fields is the body of the entry.
	fields strings.Builder
}

func (s *isa) bytes() int { return 4 * s.lanes }

// commonKernels writes those that every set has.
func (s *isa) commonKernels() {
	s.vectorKernels()
	s.activationKernels()
	s.cellKernels()
}

func (s *isa) entry() string {
	return fmt.Sprintf("\nvar set%s = set{\nname: %q,\nlanes: %d,\n%s}\n", s.name, s.name, s.lanes, s.fields.String())
}
