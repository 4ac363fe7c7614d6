// Package disk reads folders and small text files. It never blocks on a FIFO or device.
package disk

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Kind is the type of a folder entry.
type Kind uint8

// The kinds of entry. Special covers FIFOs, sockets, devices and dangling links.
const (
	Missing Kind = iota
	Regular
	Directory
	Link
	Special
)

// Entry is one name in a folder.
type Entry struct {
	Name string
	Kind Kind
}

// Folder is a listing, sorted by name. Look-ups are case-sensitive on every file system.
type Folder struct {
	Path    string
	Entries []Entry
	// Unlisted is set if the folder is missing or could not be read.
	Unlisted bool
	// View is what listed it, and so what its files are read through.
	View *View
}

// List reads a folder without a stat per entry. On error the listing is empty.
func List(dir string) (Folder, error) {
	entries, err := readEntries(dir)
	if err != nil {
		return Folder{Path: dir, Unlisted: true}, err
	}
	slices.SortFunc(entries, func(a, b Entry) int { return strings.Compare(a.Name, b.Name) })
	return Folder{Path: dir, Entries: entries}, nil
}

// From returns the entries whose names start with prefix.
func (f Folder) From(prefix string) []Entry {
	start, _ := f.search(prefix)
	end := start
	for end < len(f.Entries) && strings.HasPrefix(f.Entries[end].Name, prefix) {
		end++
	}
	return f.Entries[start:end]
}

func (f Folder) search(name string) (int, bool) {
	return slices.BinarySearchFunc(f.Entries, name, func(e Entry, name string) int {
		return strings.Compare(e.Name, name)
	})
}

// Kind tells what name is, following a link.
func (f Folder) Kind(name string) Kind {
	i, found := f.search(name)
	if !found {
		return Missing
	}
	if kind := f.Entries[i].Kind; kind != Link {
		return kind
	}
	if kind := KindOf(f.Join(name)); kind != Missing {
		return kind
	}
	return Special
}

// Has reports whether the folder holds any of the names, of whatever kind.
func (f Folder) Has(names ...string) bool {
	for _, name := range names {
		if _, found := f.search(name); found {
			return true
		}
	}
	return false
}

// Join returns the path of an entry. It skips the cleaning that filepath.Join does.
func (f Folder) Join(name string) string {
	if f.Path != "" && f.Path[len(f.Path)-1] == filepath.Separator {
		return f.Path + name
	}
	return f.Path + string(filepath.Separator) + name
}

// KindOf tells what a path is, following links.
func KindOf(path string) Kind {
	info, err := os.Stat(path)
	if err != nil {
		return Missing
	}
	return kindOfMode(info.Mode())
}

func kindOfMode(mode fs.FileMode) Kind {
	switch {
	case mode.IsRegular():
		return Regular
	case mode.IsDir():
		return Directory
	case mode&fs.ModeSymlink != 0:
		return Link
	}
	return Special
}

func readEntriesPortably(dir string) ([]Entry, error) {
	found, err := os.ReadDir(dir)
	entries := make([]Entry, len(found))
	for i, entry := range found {
		entries[i] = Entry{entry.Name(), kindOfMode(entry.Type())}
	}
	return entries, err
}
