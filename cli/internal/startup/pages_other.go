//go:build !linux

package startup

func useHugePages() {}

// ReleaseStartupCode does nothing on this system.
func ReleaseStartupCode() {}
