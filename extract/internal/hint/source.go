package hint

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/infer"
	"github.com/hc/hc/extract/internal/library"
	"github.com/hc/hc/extract/internal/signature"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/extract/stdlib"
	"github.com/hc/hc/schema"
)

// Position gives a place for people: its file is relative to the project, or to the folder of installed packages.
// The line is 0 for a whole file, and in the standard library, whose source is not at hand.
func Position(w *world.World, place world.Place) (file string, line int) {
	f := place.File
	switch {
	case f == nil:
		return "", 0
	case f.Origin == schema.InStdlib:
		return f.Name + " (standard library)", 0
	case place.Node != syntax.None:
		line = place.Line()
	}
	roots := []string{w.Project.Root}
	if f.Origin == schema.Installed && f.Runtime.Env != nil {
		roots = f.Runtime.Env.SitePaths
	}
	for _, root := range roots {
		if rest, ok := strings.CutPrefix(f.Path, root+string(filepath.Separator)); ok {
			return filepath.ToSlash(rest), line
		}
	}
	return filepath.ToSlash(f.Path), line
}

// Location is Position as `file:line`; it is "" in a file that was not parsed.
func Location(w *world.World, place world.Place) string {
	switch file, line := Position(w, place); {
	case file == "" || place.File.File == nil:
		return ""
	case line == 0:
		return file
	default:
		return place.File.Notebook.Place(line).Describe(file, line)
	}
}

// Version names the installed library, or the Python, that a module belongs to; "" for the project's own.
func Version(r *world.Runtime, origin schema.Origin, module string) string {
	top, _, _ := strings.Cut(module, ".")
	switch {
	case origin == schema.InStdlib && r.Minor != 0:
		return fmt.Sprintf("Python 3.%d", r.Minor)
	case origin == schema.Installed && r.Env != nil:
		if owner, ok := r.Env.Owner(top); ok {
			return owner.Name + " " + owner.Version
		}
	}
	return ""
}

// InOtherPythons says which versions have a module of the standard library, or a name in it; "" if none does.
func InOtherPythons(r *world.Runtime, module, qualname string) string {
	switch first, last, ok := stdlib.Versions(module, qualname); {
	case !ok || r.Minor == 0:
		return ""
	case r.Minor > last:
		return fmt.Sprintf("Removed in Python 3.%d.", last+1)
	case r.Minor < first:
		return fmt.Sprintf("Added in Python 3.%d.", first)
	default:
		return ""
	}
}

// ImportLine returns an import that would give a file a name, or "".
// member is the attribute that is read from the name, if any. isUsed says that the name is more than passed on: a bare
// `result` or `c` is a variable that was never set, whichever module has one too.
func ImportLine(w *world.World, from *world.File, name, member string, isUsed bool) string {
	mayBeImported := len(name) > 1 && (isUsed || name != strings.ToLower(name))
	if module := library.Known().ImportedAs[name]; module != "" && len(w.TopLevel(from, strings.Split(module, ".")[0])) > 0 {
		return "import " + module + " as " + name
	}
	if modules := w.TopLevel(from, name); len(modules) > 0 && !modules[0].IsNamespace() && modules[0].File() != from && !strings.HasPrefix(name, "_") {
		if e := infer.New(w); e.World.ModuleHas(modules[0], name) && !e.World.ModuleHas(modules[0], member) {
			return "from " + name + " import " + name
		}
		return "import " + name
	}
	var candidates []*world.File
	for _, f := range w.ProjectFilesWith(python.Defined, name) {
		if symbol := f.Module.Own(name); f != from && symbol != nil && len(symbol.Bindings) > 0 {
			candidates = append(candidates, f)
		}
	}
	binding := func(f *world.File) syntax.ID { return f.Module.Own(name).Bindings[0] }
	if i := slices.IndexFunc(candidates, func(f *world.File) bool {
		return f.Kind(binding(f)) != syntax.Alias && (mayBeImported || world.IsDefinition(f.At(binding(f))))
	}); i >= 0 {
		return "from " + candidates[i].Name + " import " + name
	}
	// The way in which the project imports it elsewhere.
	for _, f := range candidates {
		if statement := f.Parent(binding(f)); f.Kind(statement) == syntax.Import && len(w.Sources(f, binding(f))) > 0 {
			return "import " + f.Text(binding(f))
		} else if f.Kind(statement) == syntax.ImportFrom && f.Op(statement) == 0 && slices.ContainsFunc(w.Sources(f, statement), func(m *world.Module) bool {
			return w.ModuleHas(m, f.Text(f.Kid(binding(f), 0)))
		}) {
			return "from " + f.Text(f.Kid(statement, 0)) + " import " + f.Text(binding(f))
		}
	}
	if !mayBeImported {
		return ""
	}
	if modules := stdlib.Exporters(name, from.Runtime.Minor); len(modules) > 0 {
		return "from " + modules[0] + " import " + name
	}
	for _, top := range w.UsedPackages(from.Runtime) {
		if modules := w.TopLevel(from, top); len(modules) > 0 && w.ModuleHas(modules[0], name) {
			return "from " + top + " import " + name
		}
	}
	return ""
}

const longestAdvice = 300

// Advice returns what an installed package's own source says about a name that it no longer has, or "".
func Advice(w *world.World, r *world.Runtime, module, name string) string {
	for _, f := range w.PackageFilesWith(r, module, python.Quoted, name) {
		for i := range f.Scan() {
			node := syntax.ID(i)
			text, _ := f.StringValue(node)
			if text != name && text != module+":"+name && text != module+"."+name {
				continue
			}
			if advice := strings.Join(strings.Fields(adviceBeside(f, node)), " "); isAboutRemoval(advice) {
				runes := []rune(advice)
				return string(runes[:min(len(runes), longestAdvice)])
			}
		}
	}
	return ""
}

// adviceBeside returns the text that a table pairs with a key, or that a branch raises for it.
func adviceBeside(f *world.File, key syntax.ID) string {
	var around syntax.ID
	switch parent := f.Parent(key); f.Kind(parent) {
	case syntax.Pair, syntax.Tuple:
		if f.Kid(parent, 0) == key {
			around = f.Kid(parent, 1)
		}
	case syntax.Comparison:
		if branch := f.Parent(f.Parent(parent)); f.Kind(branch) == syntax.If && f.Kind(f.Kid(f.Kid(branch, 1), 0)) == syntax.Raise {
			around = f.Kid(f.Kid(branch, 1), 0)
		}
	default:
	}
	text := ""
	f.Walk(around, func(node syntax.ID) bool {
		if kind := f.Kind(node); text == "" && (kind == syntax.Str || kind == syntax.FString) {
			text = strings.ReplaceAll(python.NamePattern(f.Tree, node), "*", "…")
		}
		return text == ""
	})
	return text
}

func isAboutRemoval(text string) bool {
	lower := strings.ToLower(text)
	return strings.Contains(text, " ") && slices.ContainsFunc([]string{"use ", "instead", "removed", "moved", "deprecated", "renamed", "no longer"},
		func(word string) bool { return strings.Contains(lower, word) })
}

const longestSignature = 400

// Signature writes a signature out as its source has it.
func Signature(s signature.Signature, label string) string {
	var parts []string
	if s.Func != nil {
		parts = writtenParams(s.Func)
	} else {
		for _, param := range s.Params {
			if param.Kind == syntax.ParamKeywordOnly && !slices.Contains(parts, "*") {
				parts = append(parts, "*")
			}
			if parts = append(parts, param.Name); !param.Required {
				parts[len(parts)-1] += "=..."
			}
		}
	}
	text := []rune(strings.Join(strings.Fields(strings.Join(parts, ", ")), " "))
	if len(text) > longestSignature {
		text = append(text[:longestSignature], '…')
	}
	return strings.TrimSuffix(label, "()") + "(" + string(text) + ")"
}

func writtenParams(fn *world.Function) []string {
	f := fn.File
	var parts []string
	previous := syntax.OpNone
	for i, node := range python.Params(f.Tree, fn.Node) {
		kind, text := f.Op(node), f.Text(f.Kid(node, 0))
		if i == 0 && fn.Class != nil && (text == "self" || text == "cls") {
			continue
		}
		if previous == syntax.ParamPositionalOnly && kind != previous {
			parts = append(parts, "/")
		}
		switch {
		case kind == syntax.ParamKeywordOnly && previous < syntax.ParamVarArgs:
			parts = append(parts, "*")
		case kind == syntax.ParamVarArgs:
			text = "*" + text
		case kind == syntax.ParamVarKeywords:
			text = "**" + text
		}
		// Annotations that carry documentation would drown the rest.
		equals := "="
		if annotation := f.Text(f.Kid(node, 1)); annotation != "" && len(annotation) <= 40 {
			text, equals = text+": "+annotation, " = "
		}
		if value := f.Text(f.Kid(node, 2)); value != "" {
			text += equals + value
		}
		parts, previous = append(parts, text), kind
	}
	if previous == syntax.ParamPositionalOnly {
		parts = append(parts, "/")
	}
	return parts
}
