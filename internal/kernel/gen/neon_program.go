package main

import (
	"fmt"
	"strings"

	"github.com/mmcloughlin/avo/gotypes"
)

// neonProgram collects arm64 functions, and prints them. The embedded one is being written.
type neonProgram struct {
	*neonFunction
	functions []*neonFunction
}

type neonFunction struct {
	name      string
	signature *gotypes.Signature
	code      []instruction
	// labels gives the index in code of each label so far.
	labels map[string]int
}

type instruction struct {
	registers []register
	// text is given the number that each register was allocated.
	text func(numbers []any) string
	// target is the label that the instruction may jump to.
	target string
}

func (p *neonProgram) function(name, signature string) {
	parsed, err := gotypes.ParseSignature(signature)
	check(err)
	p.neonFunction = &neonFunction{name: name, signature: parsed, labels: map[string]int{}}
	p.functions = append(p.functions, p.neonFunction)
}

func (f *neonFunction) append(in instruction) { f.code = append(f.code, in) }

// emit takes a format with a %d for each register.
func (f *neonFunction) emit(format string, registers ...register) { f.branch(format, "", registers...) }

func (f *neonFunction) branch(format, target string, registers ...register) {
	f.append(instruction{registers, func(numbers []any) string { return fmt.Sprintf(format, numbers...) + target }, target})
}

func (f *neonFunction) label(name string) {
	f.labels[name] = len(f.code)
	f.emit(name + ":")
}

func (f *neonFunction) newLabel() string { return fmt.Sprint("skip", len(f.labels)) }

func (p *neonProgram) assembly() string {
	var out strings.Builder
	for _, f := range p.functions {
		fmt.Fprintf(&out, "\n// func %s%s\nTEXT ·%s(SB), NOSPLIT, $0-%d\n", f.name, f.signature, f.name, f.signature.Bytes())
		allocated := f.allocate()
		for _, in := range f.code {
			var numbers []any
			for _, r := range in.registers {
				numbers = append(numbers, allocated[r])
			}
			line := in.text(numbers)
			if !strings.HasSuffix(line, ":") {
				line = "\t" + line
			}
			fmt.Fprintln(&out, line)
		}
	}
	return out.String()
}

func (p *neonProgram) stubs() string {
	var out strings.Builder
	for _, f := range p.functions {
		fmt.Fprintf(&out, "\n//go:noescape\nfunc %s%s\n", f.name, f.signature)
	}
	return out.String()
}
