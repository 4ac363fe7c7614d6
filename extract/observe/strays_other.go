//go:build unix && !linux

package observe

import "syscall"

func dieWithParent(*syscall.SysProcAttr) {}

func (*Process) killMarked(int) {}
