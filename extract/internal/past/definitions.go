package past

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/hc/hc/extract/internal/hint"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/schema"
)

// definition is a global, or a member of a class.
type definition struct {
	world.Place
	class, name, kind string
}

// definitionsOf lists a file's definitions in a fixed order. Imports are none, and neither are a function's variables.
func definitionsOf(f *world.File) (all []definition) {
	if f == nil || f.File == nil {
		return nil
	}
	for _, symbol := range f.Module.Symbols {
		if i := slices.IndexFunc(symbol.Bindings, func(b syntax.ID) bool { return f.Kind(b) != syntax.Alias }); i >= 0 {
			all = append(all, define(f.At(lastDefinition(f, symbol.Bindings[i:])), "", symbol.Name))
		}
	}
	for _, scope := range f.Scopes {
		if scope.Kind != python.ClassScope {
			continue
		}
		members := f.ClassAt(scope.Node).Own()
		for _, name := range slices.Sorted(maps.Keys(members)) {
			if member := members[name]; member.Symbol != nil {
				all = append(all, define(f.At(lastDefinition(f, member.Symbol.Bindings)), scope.Qualname, name))
			} else if len(member.Writes) > 0 {
				all = append(all, define(f.At(member.Node()), scope.Qualname, name))
			}
		}
	}
	return all
}

// lastDefinition passes over a function's overloads.
func lastDefinition(f *world.File, bindings []syntax.ID) syntax.ID {
	if world.IsOverload(f, bindings[0]) {
		return bindings[len(bindings)-1]
	}
	return bindings[0]
}

func define(at world.Place, class, name string) definition {
	kinds := [2]string{"variable", "attribute"}
	if kind := at.File.Kind(at.Node); kind == syntax.FunctionDef {
		kinds = [2]string{"function", "method"}
	} else if kind == syntax.ClassDef {
		kinds = [2]string{"class", "class"}
	}
	return definition{at, class, name, kinds[min(len(class), 1)]}
}

func (d definition) function() *world.Function {
	if d.File == nil || d.File.Kind(d.Node) != syntax.FunctionDef {
		return nil
	}
	return d.File.FunctionAt(d.Node)
}

// text returns the definition without its name, which a rename leaves as it was.
func (d definition) text() string {
	node := d.Node
	if !world.IsDefinition(d.Place) {
		node = d.File.Parent(node)
	}
	return strings.ReplaceAll(d.File.Text(node), d.name, "")
}

// parameters spells what a call must fit: names, kinds, and which have defaults.
func (d definition) parameters() string {
	fn := d.function()
	if fn == nil {
		return ""
	}
	var words []string
	for i, param := range fn.Params {
		word := param.Name
		switch {
		case param.Kind == syntax.ParamVarArgs:
			word = "*" + word
		case param.Kind == syntax.ParamVarKeywords:
			word = "**" + word
		case !param.Required:
			word += "=..."
		}
		if param.Kind == syntax.ParamKeywordOnly && (i == 0 || fn.Params[i-1].Kind < syntax.ParamVarArgs) {
			words = append(words, "*")
		}
		if words = append(words, word); param.Kind == syntax.ParamPositionalOnly && (i == len(fn.Params)-1 || fn.Params[i+1].Kind != param.Kind) {
			words = append(words, "/")
		}
	}
	return "(" + strings.Join(words, ", ") + ")"
}

func (d definition) isCoroutine() bool {
	fn := d.function()
	return fn != nil && d.File.Has(d.Node, syntax.FlagAsync) && len(fn.Body().Yields) == 0
}

func changeOf(what schema.ChangeKind, old, now definition) *Change {
	either := cmp.Or(old, now)
	c := &Change{At: now.Place, Old: old.function(), Change: schema.Change{
		What: what, Kind: either.kind, Class: either.class, Name: either.name, Signature: now.parameters(), OldSignature: old.parameters(),
		IsTest: either.isTest(),
	}}
	if old.File != nil {
		c.OldLine = old.Line()
	}
	if now.File != nil {
		c.Line = now.Line()
	}
	if what == schema.Renamed {
		c.NewName = now.name
	}
	return c
}

func compare(olds, news []definition) (changes []*Change) {
	type key struct{ class, name string }
	added := map[key]definition{}
	for _, d := range news {
		added[key{d.class, d.name}] = d
	}
	var removed []definition
	allSkipped := sync.OnceValue(func() bool {
		old, now := olds[0].File, news[0].File
		return skipsIn(now, now.Root) > skipsIn(old, old.Root)
	})
	for _, old := range olds {
		now, kept := added[key{old.class, old.name}]
		delete(added, key{old.class, old.name})
		if !kept {
			removed = append(removed, old)
		} else if old.function() != nil && now.function() != nil {
			if now.isCoroutine() && !old.isCoroutine() {
				changes = append(changes, changeOf(schema.MadeAsync, old, now))
			}
			if now.parameters() != old.parameters() {
				changes = append(changes, changeOf(schema.NewSignature, old, now))
			}
			if python.BecameStub(old.File.Tree, old.Node, now.File.Tree, now.Node) {
				changes = append(changes, changeOf(schema.Stubbed, old, now))
			}
			if now.isTest() && (now.skips() > old.skips() || allSkipped()) {
				changes = append(changes, changeOf(schema.Skipped, old, now))
			}
		}
	}
	// Only a definition of the same kind in the same class can be the new name of one.
	candidates := map[key][]definition{}
	for _, d := range news {
		if _, isNew := added[key{d.class, d.name}]; isNew {
			candidates[key{d.class, d.kind}] = append(candidates[key{d.class, d.kind}], d)
		}
	}
	for _, old := range removed {
		group := key{old.class, old.kind}
		if i := successor(old, candidates[group]); i >= 0 {
			now := candidates[group][i]
			changes, candidates[group] = append(changes, changeOf(schema.Renamed, old, now)), slices.Delete(candidates[group], i, i+1)
			delete(added, key{now.class, now.name})
		} else {
			changes = append(changes, changeOf(schema.Removed, old, definition{}))
		}
	}
	for _, d := range news {
		if _, isNew := added[key{d.class, d.name}]; isNew {
			changes = append(changes, changeOf(schema.Added, definition{}, d))
		}
	}
	return changes
}

// More new definitions than this in one class or module are a rewrite, in which renames are not sought.
const mostCandidates = 200

// successor returns the index of the definition that one was renamed to, or -1: the one with the same text, or else a like name.
func successor(old definition, candidates []definition) int {
	if len(candidates) > mostCandidates {
		return -1
	}
	var alike, names []string
	text := old.text()
	for _, d := range candidates {
		if names = append(names, d.name); d.text() == text {
			alike = append(alike, d.name)
		}
	}
	if len(alike) > 0 {
		return slices.Index(names, hint.Nearest(old.name, alike))
	}
	return slices.Index(names, hint.Best(old.name, names))
}
