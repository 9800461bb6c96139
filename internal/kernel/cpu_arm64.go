//go:build !purego

package kernel

// accelerated needs no check, since Go requires NEON of every arm64 processor.
func accelerated() []*set { return []*set{&setNEON} }
