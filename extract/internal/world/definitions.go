package world

import (
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/python"
)

// LongestReexport also ends import cycles.
const LongestReexport = 8

// mostDefinitions bounds the bindings that one name is followed to.
const mostDefinitions = 24

func (w *World) GlobalDefinitions(f *File, name string, hops int) []Place {
	if f == nil || f.File == nil || hops > LongestReexport {
		return nil
	}
	if symbol := f.Module.Own(name); symbol != nil {
		return w.BindingsOf(f, symbol, hops)
	}
	for _, star := range w.StarsFor(f, name) {
		if source := w.SourceOfStar(f, star, name); source != nil {
			return w.GlobalDefinitions(source.File(), name, hops+1)
		}
	}
	return nil
}

func (w *World) BindingsOf(f *File, symbol *python.Symbol, hops int) []Place {
	var places []Place
	for _, binding := range symbol.Bindings {
		var behind []Place
		if statement := f.Parent(binding); f.Kind(statement) == syntax.ImportFrom && len(places) < mostDefinitions {
			for _, source := range w.Sources(f, statement) {
				if source.File() != f {
					behind = append(behind, w.GlobalDefinitions(source.File(), f.Text(f.Kid(binding, 0)), hops+1)...)
				}
			}
		}
		if len(behind) == 0 {
			behind = []Place{{f, binding}}
		}
		places = append(places, behind...)
	}
	return places
}

// MemberDefinitions follows a module's member through imports to the bindings behind it.
func (w *World) MemberDefinitions(m *Module, name string) []Place {
	if places := w.GlobalDefinitions(m.File(), name, 0); len(places) > 0 {
		return places
	}
	return w.GlobalDefinitions(w.Twin(m.File()), name, 0)
}
