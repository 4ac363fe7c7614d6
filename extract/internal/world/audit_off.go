//go:build !audit

package world

func (*File) audit() {}
