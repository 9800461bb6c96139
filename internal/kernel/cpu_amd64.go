//go:build !purego

package kernel

import "golang.org/x/sys/cpu"

// accelerated lists the sets that this processor runs, fastest first.
func accelerated() []*set {
	switch {
	case !cpu.X86.HasAVX2 || !cpu.X86.HasFMA:
		return nil
	case cpu.X86.HasAVX512F && cpu.X86.HasAVX512VL:
		return []*set{&setAVX512, &setAVX2}
	default:
		return []*set{&setAVX2}
	}
}
