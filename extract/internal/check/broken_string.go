package check

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/framework"
	"github.com/hc/hc/extract/internal/infer"
	"github.com/hc/hc/extract/internal/past"
	"github.com/hc/hc/extract/internal/supply"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/types"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/project"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/schema"
)

// This file looks at strings that name what a change took away: import paths, entry points and the names of routes.

var (
	// quotedPath is a whole string, or a line of one, such as "app.auth.Backend" or "serve = app.cli:main [extra]".
	quotedPath = regexp.MustCompile(`(?m)^\s*(?:[\w.-]+\s*=\s*)?([\w.]+[.:][\w.]+)\s*(?:\(\)|\[[^]]*\])?\s*$`)
	entryPoint = regexp.MustCompile(`^[^#;]*?=\s*["']?([\w.]+ *: *[\w.]+)`)
	importer   = regexp.MustCompile(`import|resolve_name|locate|symbol_by_name|load_(class|object)`)
	settings   = regexp.MustCompile(`settings|conf`)
)

// goneInStrings looks at the import paths that a file had in strings before the change. A new one is there on purpose.
func (o *observer) goneInStrings() {
	f := o.file
	if !o.Past.TookAny() {
		return
	}
	for i := range f.Scan() {
		node := syntax.ID(i)
		callee := python.CalleeName(f.Tree, f.Parent(node))
		if f.Kind(node) != syntax.Str || f.Kind(f.Parent(node)) == syntax.ExprStmt || callee == "patch" || callee == "setattr" || callee == "getLogger" {
			continue
		}
		text, _ := f.StringValue(node)
		for _, match := range quotedPath.FindAllStringSubmatch(text, -1) {
			path := match[1]
			change := o.goneOnPath(f, path)
			if change == nil || !o.Past.Had(f, path) {
				continue
			}
			o.fail(schema.MissBroken, node, change.Name, func(q *inquiry) {
				q.describeChange(change)
				q.Raises = "ImportError"
				q.findShim(change)
				// A task or a command may keep its old path as its name.
				if home := change.Home; home != nil && home != f && home.Mentions(path) {
					q.supply(supply.ByCode(schema.ByNamesake, home.Mention(change.Name)))
				}
				if !strings.Contains(path, ":") && !importer.MatchString(callee) && (!settings.MatchString(o.rel) || f.ScopeAt(node).Frame() != f.Module) {
					q.supply(supply.ByCode(schema.ByMention, f.At(node)))
				}
				q.findGuards(node, syntax.None, change.Name)
			})
		}
	}
}

// manifest looks at the entry points of a pyproject.toml or a setup.cfg.
func (o *observer) manifest(file project.File) {
	from := o.world.EmptyFileIn(filepath.Dir(file.Path))
	o.e = infer.New(o.world)
	for i, line := range strings.Split(o.world.Project.Text(file), "\n") {
		at := entryPoint.FindStringSubmatchIndex(line)
		if at == nil {
			continue
		}
		if change := o.goneOnPath(from, line[at[2]:at[3]]); change != nil {
			q := o.failInText(schema.MissBroken, change.Name, i+1, at[2]+1)
			q.describeChange(change)
			q.findShim(change)
		}
	}
}

// goneOnPath returns the change that leaves an import path with nothing to lead to, or nil.
func (o *observer) goneOnPath(from *world.File, path string) *past.Change {
	parts := strings.FieldsFunc(path, func(r rune) bool { return r == '.' || r == ':' || r == ' ' })
	for i, name := range parts {
		for _, change := range o.Past.Gone(name) {
			if change.Owner() == strings.Join(parts[:i], ".") && !o.isStillImported(from, change) {
				return change
			}
		}
	}
	return nil
}

// isStillImported reports whether an import, a base class or a module of the same name now gives what a change took away.
func (o *observer) isStillImported(from *world.File, change *past.Change) bool {
	if change.Class != "" {
		class := change.Home.ClassNamed(change.Class)
		return class == nil || o.e.Members.Has(types.OfClass(class), change.Name)
	}
	parts := strings.Split(change.Module, ".")
	modules, reached := o.world.Import(from, nil, parts)
	if reached < len(parts) {
		modules = nil
	}
	if change.Home != nil {
		modules = append(slices.Clip(modules), o.world.ModuleOf(change.Home))
	}
	return slices.ContainsFunc(modules, func(m *world.Module) bool {
		return m.Child(change.Name) != nil || o.e.Members.Has(types.OfModule(m), change.Name)
	})
}

// goneRoute returns the inquiry into a route's name that was defined before the change, or nil.
func (o *observer) goneRoute(use framework.Use, answer framework.Answer) func(*inquiry) {
	if o.Past.IsAbsent() {
		return nil
	}
	old, successor, at := framework.Of(o.world).Fate(use, framework.Of(o.Past.Before))
	if old.File == nil {
		return nil
	}
	return func(q *inquiry) {
		change := &past.Change{At: at, Change: schema.Change{What: schema.Removed, NewName: successor, File: o.Past.Rel(old.File)}}
		if successor != "" {
			change.What = schema.Renamed
		}
		q.describeChange(change)
		q.Raises = use.Raises
		// What was computed before did not have to give the name. What the change computes may.
		for _, opening := range answer.Openings {
			switch f := opening.At.File; {
			case f == nil || opening.Kind == schema.OpenUnplaced || !o.Past.Had(f, f.Text(opening.At.Node)):
				q.supply(supply.Supplier{Kind: schema.ByNamesake, Source: use.Name, At: opening.At})
			case successor == "" && o.Past.Touched(f):
				q.supply(supply.ByCode(schema.ByMention, opening.At))
			}
		}
	}
}
