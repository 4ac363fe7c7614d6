package cache

import (
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"runtime/debug"

	"github.com/cespare/xxhash/v2"
)

// BuildIdentity tells this build of hc from every other without reading the whole executable.
func BuildIdentity() uint64 {
	// Unlike the executable's name, this is still the running program after an upgrade.
	file, err := os.Open("/proc/self/exe")
	if err != nil {
		path, _ := os.Executable()
		file, err = os.Open(path)
	}
	if err != nil {
		return rand.Uint64() // share with nobody
	}
	defer func() { _ = file.Close() }()

	head := make([]byte, 16<<10)
	n, _ := io.ReadFull(file, head)
	identity := goBuildID(head[:n])
	if identity == "" {
		stamp, ok := stampOfFile(file)
		if !ok {
			return rand.Uint64()
		}
		identity = fmt.Sprint(stamp)
	}
	if info, ok := debug.ReadBuildInfo(); ok {
		identity += info.Main.Version
	}
	return xxhash.Sum64String(identity)
}

// goBuildID finds the digest of the executable that the go command writes near its start: in an
// ELF note, or elsewhere at the head of the code. It is four hashes of 20 characters.
func goBuildID(head []byte) string {
	const length = 4*20 + 3
	for _, marker := range []string{"Go\x00\x00", "\xff Go build ID: \""} {
		if _, rest, ok := bytes.Cut(head, []byte(marker)); ok && len(rest) >= length &&
			rest[20] == '/' && rest[41] == '/' && rest[62] == '/' {
			return string(rest[:length])
		}
	}
	return ""
}
