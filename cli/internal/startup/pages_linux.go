package startup

import (
	"runtime"
	"syscall"
)

// useHugePages spares a page fault for each 4 KiB of the next size bytes of heap, which is a fifth of a short run.
// The runtime has no such setting, but it reuses the addresses of a freed block, and their advice with them.
// The block is never touched, so it takes no memory. The collector must be off.
func useHugePages(size int) {
	if syscall.Madvise(make([]byte, size), syscall.MADV_HUGEPAGE) == nil {
		runtime.GC()
	}
}
