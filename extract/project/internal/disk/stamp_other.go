//go:build !unix

package disk

func stampOf(string) (stamp, bool) { return stamp{}, false }
