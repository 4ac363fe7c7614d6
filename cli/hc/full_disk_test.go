//go:build unix

package main

import (
	"os"
	"strconv"
	"syscall"
)

// sizeLimit names a variable that gives the test's hc a full disk: no file may grow past so many bytes.
const sizeLimit = "TEST_FILE_SIZE_LIMIT"

func init() {
	if size, err := strconv.ParseUint(os.Getenv(sizeLimit), 10, 64); err == nil {
		must(syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: size, Max: size}))
	}
}
