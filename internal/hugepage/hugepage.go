// Package hugepage allocates large arrays where they cost fewer page faults and address lookups.
package hugepage

import "unsafe"

// Make is make for a slice.
func Make[T any](n int) []T {
	values := make([]T, n)
	if size := n * int(unsafe.Sizeof(values[0])); size >= 4<<20 {
		advise(unsafe.Slice((*byte)(unsafe.Pointer(&values[0])), size))
	}
	return values
}
