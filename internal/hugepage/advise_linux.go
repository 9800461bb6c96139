package hugepage

import (
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

func advise(memory []byte) {
	toPage := -int(uintptr(unsafe.Pointer(&memory[0]))) & (os.Getpagesize() - 1)
	_ = unix.Madvise(memory[toPage:], unix.MADV_HUGEPAGE) // It is only advice.
}
