package disk

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
)

// View is the disk as one snapshot sees it: some files may be replaced, and what is read may be
// kept. It is safe for concurrent use. A nil *View is the disk itself.
type View struct {
	overlay map[string][]byte
	// edits holds, by folder, the entries that the overlay adds, and as Missing those that it removes.
	edits   map[string]map[string]Kind
	witness *Witness
}

// NewView lays files over the disk, by absolute path; nil content removes one. The witness may be nil.
func NewView(overlay map[string][]byte, witness *Witness) *View {
	if len(overlay) == 0 && witness == nil {
		return nil
	}
	v := &View{overlay: overlay, edits: map[string]map[string]Kind{}, witness: witness}
	for path, content := range overlay {
		if content == nil {
			v.edit(path, Missing)
		}
	}
	for path, content := range overlay {
		if content == nil {
			continue
		}
		v.edit(path, Regular)
		for dir := filepath.Dir(path); dir != filepath.Dir(dir) && v.KindOf(dir) != Directory; dir = filepath.Dir(dir) {
			v.edit(dir, Directory)
		}
	}
	return v
}

func (v *View) edit(path string, kind Kind) {
	dir := filepath.Dir(path)
	if v.edits[dir] == nil {
		v.edits[dir] = map[string]Kind{}
	}
	v.edits[dir][filepath.Base(path)] = kind
}

// KindOf tells what a path is, following links.
func (v *View) KindOf(path string) Kind {
	if v != nil {
		if kind, edited := v.edits[filepath.Dir(path)][filepath.Base(path)]; edited {
			return kind
		}
	}
	return KindOf(path)
}

// List reads a folder. On error the listing is empty.
func (v *View) List(dir string) (Folder, error) { return v.ListRemembered(dir, nil) }

// ListRemembered is List, but may take the listing from memory.
func (v *View) ListRemembered(dir string, memory *Memory) (folder Folder, err error) {
	if v == nil {
		return memory.List(dir)
	}
	if v.witness != nil {
		folder, err = v.witness.list(dir, memory)
	} else {
		folder, err = memory.List(dir)
	}
	folder.View = v
	edits := v.edits[dir]
	if len(edits) == 0 {
		return folder, err
	}
	folder.Entries = slices.DeleteFunc(slices.Clone(folder.Entries), func(entry Entry) bool {
		_, edited := edits[entry.Name]
		return edited
	})
	for name, kind := range edits {
		if kind != Missing {
			folder.Entries, folder.Unlisted, err = append(folder.Entries, Entry{name, kind}), false, nil
		}
	}
	slices.SortFunc(folder.Entries, func(a, b Entry) int { return strings.Compare(a.Name, b.Name) })
	return folder, err
}

// Read returns a regular file of at most 16 MiB, or a larger notebook. The caller must not change it.
func (v *View) Read(path string) ([]byte, error) {
	if v == nil {
		return read(path)
	}
	switch content, replaced := v.overlay[path]; {
	case replaced && content == nil:
		return nil, &fs.PathError{Op: "open", Path: path, Err: fs.ErrNotExist}
	case replaced:
		if err := checkSize(path, int64(len(content))); err != nil {
			return nil, err
		}
		return content, nil
	case v.witness != nil:
		return v.witness.read(path)
	}
	return read(path)
}

// ReadText is Read followed by Decode. Its errors give the cause without the path.
func (v *View) ReadText(path string) (string, error) {
	data, err := v.Read(path)
	return Decode(data), Cause(err)
}

// Holds reports whether the view has a file's content itself, so that the disk may now say otherwise.
func (v *View) Holds(path string) bool {
	if v == nil {
		return false
	}
	_, replaced := v.overlay[path]
	return replaced || v.witness != nil && v.witness.holds(path)
}

// Note tells the witness of a file that is about to be read by other means.
func (v *View) Note(path string) {
	if v != nil && v.witness != nil {
		v.witness.note(path)
	}
}
