package startup

import (
	"runtime"
	"syscall"
)

// hugeHeap is how much of the heap may lie in huge pages.
const hugeHeap = 128 << 20

// useHugePages spares a page fault for each 4 KiB of heap, which is a fifth of a short run.
// The runtime has no such setting, but it reuses the addresses of a freed block, and their advice with them.
// The block is never touched, so it takes no memory.
func useHugePages() {
	if syscall.Madvise(make([]byte, hugeHeap), syscall.MADV_HUGEPAGE) == nil {
		runtime.GC()
	}
}
