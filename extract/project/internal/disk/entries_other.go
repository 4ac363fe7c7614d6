//go:build !linux

package disk

func readEntries(dir string) ([]Entry, error) { return readEntriesPortably(dir) }
