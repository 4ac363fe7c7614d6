//go:build !linux

package disk

func trustedDevice(string) (device uint64, ok bool) { return 0, false }
