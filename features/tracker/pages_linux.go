package tracker

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// preferHugePages saves a page fault for every 128 entries.
func preferHugePages(slab []chunk) {
	if size := len(slab) * int(unsafe.Sizeof(slab[0])); size >= 4<<20 {
		_ = unix.Madvise(unsafe.Slice((*byte)(unsafe.Pointer(&slab[0])), size), unix.MADV_HUGEPAGE) // It is only advice.
	}
}
