//go:build unix && !linux

package observe

import "syscall"

func dieWithParent(*syscall.SysProcAttr) {}

func killMarked(string, int) {}
