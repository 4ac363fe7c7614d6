//go:build !linux

package child

func forgetOwnPeak() {}
