package world

import (
	"slices"

	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/python"
)

// ManyStars is the number of star imports from which a file's are indexed, and not tried one by one.
const ManyStars = 8

// Visited is the files that a search through star imports has entered. None is entered twice: there may be
// exponentially many ways to one. The zero value is ready.
type Visited struct {
	few  []*File
	more map[*File]bool
}

// Enter reports whether a file is new, which it no longer is afterwards.
func (v *Visited) Enter(f *File) bool {
	const scanned = 16
	switch {
	case slices.Contains(v.few, f) || v.more[f]:
		return false
	case len(v.few) < scanned:
		v.few = append(v.few, f)
	case v.more == nil:
		v.more = map[*File]bool{f: true}
	default:
		v.more[f] = true
	}
	return true
}

// VisitedOnly returns the start of a search from a file.
func VisitedOnly(f *File) *Visited { return &Visited{few: []*File{f}} }

// FileHas reports whether a file spells out a top-level name, or gets it by a star import.
func (w *World) FileHas(f *File, name string) bool { return w.fileHas(f, name, nil) }

func (w *World) fileHas(f *File, name string, visited *Visited) bool {
	if f == nil || f.File == nil {
		return false
	}
	if symbol := f.Module.Own(name); symbol != nil && len(symbol.Bindings) > 0 {
		return !f.stubOnly[name]
	}
	for _, star := range w.StarsFor(f, name) {
		if visited == nil {
			visited = VisitedOnly(f)
		}
		if w.sourceOfStar(f, star, name, visited) != nil {
			return true
		}
	}
	return !f.Stub && slices.ContainsFunc(f.Writes().ByName[name], func(w python.Write) bool { return w.Object == syntax.None })
}

// SourceOfStar returns the module from which a star import brings a name, or nil.
func (w *World) SourceOfStar(f *File, star syntax.ID, name string) *Module {
	return w.sourceOfStar(f, star, name, VisitedOnly(f))
}

func (w *World) sourceOfStar(f *File, star syntax.ID, name string, visited *Visited) *Module {
	for _, m := range w.Sources(f, star) {
		source := m.File()
		if source == nil || source.File == nil || !visited.Enter(source) {
			continue
		}
		if listed := ExportsOf(source); listed.names[name] || listed.Admits(name) && (w.fileHas(source, name, visited) || m.Child(name) != nil) {
			return m
		}
	}
	return nil
}

// StarSource returns the module from which one of a file's star imports brings a name, or nil.
func (w *World) StarSource(f *File, name string) *Module {
	if len(f.Module.Stars) == 0 {
		return nil
	}
	visited := VisitedOnly(f)
	// A later import replaces what an earlier one brought.
	for _, star := range slices.Backward(w.StarsFor(f, name)) {
		if source := w.sourceOfStar(f, star, name, visited); source != nil {
			return source
		}
	}
	return nil
}

// starIndex says which of a file's star imports to try for a name.
type starIndex struct {
	byName map[string][]syntax.ID
	// always holds those of packages, and of modules with star imports of their own.
	always []syntax.ID
}

// StarsFor returns, in order, the star imports of a file that may bring a name.
func (w *World) StarsFor(f *File, name string) []syntax.ID {
	if len(f.Module.Stars) < ManyStars {
		return f.Module.Stars
	}
	index := w.stars.Get(f, func() *starIndex { return w.indexStars(f) })
	if len(index.byName[name]) == 0 {
		return index.always
	}
	stars := slices.Concat(index.byName[name], index.always)
	slices.Sort(stars)
	return slices.Compact(stars)
}

func (w *World) indexStars(f *File) *starIndex {
	index := &starIndex{byName: map[string][]syntax.ID{}}
	for _, star := range f.Module.Stars {
		add := func(name string) { index.byName[name] = append(index.byName[name], star) }
		for _, m := range w.Sources(f, star) {
			switch source := m.File(); {
			case source == nil || source.File == nil:
			case len(source.Module.Stars) > 0 || m.mayHaveChildren():
				index.always = append(index.always, star)
			default:
				for _, symbol := range source.Module.Symbols {
					add(symbol.Name)
				}
				for name := range ExportsOf(source).names {
					add(name)
				}
				for name := range source.Writes().ByName {
					add(name)
				}
			}
		}
	}
	index.always = slices.Compact(index.always)
	return index
}

// FileNames returns a file's top-level names, with those that its star imports bring. The caller must not change them.
func (w *World) FileNames(f *File) []string {
	return *w.names.Get(f, func() *[]string { return new(slices.Clip(w.fileNames(f, map[*File][]string{}))) })
}

// fileNames keeps each file's names in known, where one that is still being listed has none.
func (w *World) fileNames(f *File, known map[*File][]string) []string {
	names, begun := known[f]
	if begun {
		return names
	}
	known[f] = nil
	seen := map[string]bool{}
	for _, symbol := range f.Module.Symbols {
		if !f.stubOnly[symbol.Name] {
			names, seen[symbol.Name] = append(names, symbol.Name), true
		}
	}
	for _, star := range f.Module.Stars {
		for _, m := range w.Sources(f, star) {
			source := m.File()
			if source == nil || source.File == nil {
				continue
			}
			for _, name := range w.fileNames(source, known) {
				if !seen[name] && ExportsOf(source).Admits(name) {
					names, seen[name] = append(names, name), true
				}
			}
		}
	}
	known[f] = names
	return names
}
