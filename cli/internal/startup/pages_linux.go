package startup

import (
	"bytes"
	"os"
	"runtime"
	"strconv"
	"strings"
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

// ReleaseStartupCode unmaps the program's read-only pages, many of which only start-up reads.
// They stay in the page cache, and those that are used again come back from there.
func ReleaseStartupCode() {
	program, err := os.Executable()
	if err != nil {
		return
	}
	mappings, _ := os.ReadFile("/proc/self/smaps")
	for _, each := range unchangedMappings(mappings, program) {
		_, _, _ = syscall.Syscall(syscall.SYS_MADVISE, each.start, each.end-each.start, syscall.MADV_DONTNEED)
	}
}

type mapping struct{ start, end uintptr }

// unchangedMappings returns the read-only mappings of a file that hold no private page.
// One that the loader or a debugger wrote to would lose those writes.
func unchangedMappings(smaps []byte, file string) (found []mapping) {
	var current mapping
	for line := range bytes.Lines(smaps) {
		if size, ok := bytes.CutPrefix(line, []byte("Anonymous:")); ok {
			if current != (mapping{}) && string(bytes.TrimSpace(size)) == "0 kB" {
				found = append(found, current)
			}
			current = mapping{}
		} else if bytes.HasSuffix(line, []byte(" "+file+"\n")) {
			current = readOnlyMapping(string(line))
		}
	}
	return found
}

func readOnlyMapping(header string) mapping {
	addresses, rest, _ := strings.Cut(header, " ")
	from, to, _ := strings.Cut(addresses, "-")
	start, startErr := strconv.ParseUint(from, 16, 64)
	end, endErr := strconv.ParseUint(to, 16, 64)
	if startErr != nil || endErr != nil || !strings.HasPrefix(rest, "r-") {
		return mapping{}
	}
	return mapping{uintptr(start), uintptr(end)}
}
