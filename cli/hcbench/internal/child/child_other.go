//go:build !unix

package child

import (
	"os"
	"os/exec"
)

func cancelDescendantsToo(*exec.Cmd) {}

// PeakBytes is not known here.
func PeakBytes(*os.ProcessState) int64 { return 0 }
