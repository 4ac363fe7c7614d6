package child

import (
	"os"
	"runtime/debug"
)

// forgetOwnPeak shrinks this process and resets its high-water mark. Linux starts a child's peak
// at its parent's, which would hide the peak of a small child.
func forgetOwnPeak() {
	debug.FreeOSMemory()
	_ = os.WriteFile("/proc/self/clear_refs", []byte("5"), 0) // on failure a peak is overstated, never understated
}
