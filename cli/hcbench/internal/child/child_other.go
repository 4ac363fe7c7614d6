//go:build !unix

package child

import (
	"os"
	"os/exec"
)

func cancelDescendantsToo(*exec.Cmd) {}

func peakBytes(*os.ProcessState) int64 { return 0 }
