package supply

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/index"
	"github.com/hc/hc/extract/internal/library"
	"github.com/hc/hc/extract/internal/memo"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/types"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/schema"
)

// namer finds the code that asks a library to put a name on a model, such as `related_name="books"`.
// The same word anywhere else, as in `order_by("books")`, is only a use.
type namer struct {
	Finder
	// base is the library's class that all models inherit from.
	base *world.Class
	*library.Naming
}

// A request is a string or keyword that asks for the names that fit a pattern.
type request struct {
	at      world.Place
	pattern string
}

// A computedRequest asks for a name that is not spelt out there. carriers holds the variables, attributes and
// functions through which one can arrive.
type computedRequest struct {
	request
	carriers []string
	// locals holds those that are a function's own variables, and so carry nothing in another file.
	locals []string
}

type requestKey struct {
	group *index.Group
	word  string
}

type namerCells struct {
	spelt    memo.Table[requestKey, memo.Cell[[]request]]
	computed memo.Cell[[]computedRequest]
	migrated memo.Table[string, bool]
}

// requestFor returns the code that asks for a name on a model, or nowhere.
func (n namer) requestFor(model *world.Class, name string, groups []*index.Group) world.Place {
	fits := func(r request) bool {
		return n.fitsTemplate(r.pattern, name, model, groups) && n.mayAimAt(r.at, model, groups)
	}
	for _, group := range groups {
		for _, word := range slices.Concat([]string{name}, n.Templates, n.Wildcards) {
			all := n.spelt(group, word)
			if i := slices.IndexFunc(all, fits); i >= 0 {
				return all[i].at
			}
		}
	}
	for _, r := range n.computed() {
		if strings.Trim(r.pattern, "*_") != "" && fits(r.request) {
			return r.at
		}
	}
	return world.Place{}
}

func (n namer) mayAimAt(at world.Place, model *world.Class, groups []*index.Group) bool {
	f := at.File
	if n.isMigration(f) {
		// A migration works on models as they once were, unless it imports the real one.
		return f.Kind(at.Node) == syntax.Keyword && f.Module.Own(model.Name) != nil
	}
	if keyword := f.Parent(at.Node); f.Kind(keyword) == syntax.Keyword && n.isRelation(f.At(f.Parent(keyword))) {
		return n.mayPointAt(f.At(f.Parent(keyword)), model, groups)
	}
	return true
}

func (n namer) isMigration(f *world.File) bool {
	return filepath.Base(filepath.Dir(f.Path)) == n.Migrations
}

// spelt returns the requests that a group of files makes with a word.
func (n namer) spelt(group *index.Group, word string) []request {
	return memo.List(n.Stack, memo.In[namerCells](&n.base.Supplied).spelt.Get(requestKey{group, word}, nil), func() (found []request) {
		for _, role := range []python.Role{python.Quoted, python.Keyworded} {
			for _, f := range n.World.FilesWith([]*index.Group{group}, n.base.File.Runtime, role, word) {
				for i := range f.Scan() {
					if node := syntax.ID(i); spellsAs(f, node, role, word) && n.asks(f, node) {
						found = append(found, request{f.At(node), n.patternOf(f, node, word)})
					}
				}
			}
		}
		return found
	})
}

func spellsAs(f *world.File, node syntax.ID, role python.Role, word string) bool {
	if role == python.Keyworded {
		return f.Kind(node) == syntax.Keyword && f.Text(f.Kid(node, 0)) == word
	}
	if f.Kind(node) != syntax.Str || !strings.Contains(f.Text(node), word) {
		return false
	}
	text, _ := f.StringValue(node)
	return word[0] == '%' || slices.Contains(strings.FieldsFunc(text, isSeparator), word)
}

func isSeparator(r rune) bool { return strings.ContainsRune(" \t\r\n,.;()'\"`\\", r) }

// patternOf fills the first template in a string with {class}, and the others with `*`.
func (n namer) patternOf(f *world.File, node syntax.ID, word string) string {
	if word[0] != '%' {
		return word
	}
	text, _ := f.StringValue(node)
	for _, template := range n.Templates {
		if !strings.Contains(text, "{class}") {
			text = strings.Replace(text, template, "{class}", 1)
		}
	}
	for _, template := range slices.Concat(n.Templates, n.Wildcards) {
		text = strings.ReplaceAll(text, template, "*")
	}
	return text
}

// asks follows a string or a keyword outwards, and reports whether it ends in a request.
func (n namer) asks(f *world.File, node syntax.ID) bool {
	for {
		parent := f.Parent(node)
		switch f.Kind(parent) {
		case syntax.Tuple, syntax.List, syntax.Set, syntax.Dict, syntax.DictComp, syntax.ListComp, syntax.GeneratorExp, syntax.IfExp, syntax.BoolOp, syntax.BinOp,
			syntax.Starred, syntax.DoubleStarred, syntax.Attribute:
		case syntax.Pair, syntax.Keyword:
			if key := f.Kid(parent, 0); key != node && n.receives(f, key) {
				return true
			}
		case syntax.Subscript:
			return f.Has(parent, syntax.FlagStore) && n.receives(f, f.Kid(parent, 0))
		case syntax.Call:
			if f.Kid(parent, 0) != node && !slices.Contains([]string{"dict", "OrderedDict", "get", "pop", "getattr", "format"}, python.CalleeName(f.Tree, parent)) {
				return n.takes(f, parent, node)
			}
		case syntax.Assign, syntax.AnnAssign, syntax.AugAssign, syntax.For, syntax.CompFor, syntax.Param:
			asked := false
			f.Walk(f.Kid(parent, 0), func(target syntax.ID) bool {
				asked = asked || n.receives(f, target)
				return true
			})
			return asked
		case syntax.Return:
			return n.receives(f, f.Kid(f.ScopeAt(parent).Node, 0))
		default:
			return false
		}
		node = parent
	}
}

// receives reports whether what is kept under a variable, keyword or key is asked for as a name.
func (n namer) receives(f *world.File, holder syntax.ID) bool {
	name := wordOf(f, holder)
	return name != "" && (slices.Contains(n.Keywords, name) || f.Origin == schema.InProject &&
		slices.ContainsFunc(n.computed(), func(r computedRequest) bool {
			return slices.Contains(r.carriers, name) && (r.at.File == f || !slices.Contains(r.locals, name))
		}))
}

func wordOf(f *world.File, node syntax.ID) string {
	if f.Kind(node) == syntax.Ident {
		return f.Text(node)
	}
	if text, ok := f.StringValue(node); ok {
		return text
	}
	return python.LastName(f.Tree, node)
}

// takes reports whether a call makes a name of one of its arguments.
func (n namer) takes(f *world.File, call, argument syntax.ID) bool {
	callee, name := f.Kid(call, 0), python.CalleeName(f.Tree, call)
	positional := f.Kind(argument) != syntax.Keyword && f.Kind(argument) != syntax.DoubleStarred
	switch {
	case slices.Contains(n.Labels, name):
		return !positional
	case slices.Contains(n.Calls, name), positional && f.Kid(call, n.Positions[name]) == argument, n.receives(f, callee):
		return true
	case slices.Contains([]string{"append", "extend", "add", "update", "setdefault"}, name):
		return n.receives(f, f.Kid(callee, 0)) || name == "setdefault" && n.receives(f, f.Kid(call, 1))
	case f.Origin != schema.InProject || n.isMigration(f):
		return false
	case positional && n.isRelation(f.At(call)):
		return argument != f.Kid(call, 1)
	}
	// What a plugin of the library does with a string is not known: `register(Book, manager_name="history")`.
	if f.Kind(argument) == syntax.Keyword {
		argument = f.Kid(argument, 1)
	}
	top := world.TopOf(n.base.File.Name)
	isPlugin := func(home *world.File) bool {
		return home.Origin == schema.Installed && world.TopOf(home.Name) != top && home.Mentions(top)
	}
	scope := f.ScopeAt(call)
	inModel := scope.Kind == python.ClassScope && n.Classes.Inherits(f.ClassAt(scope.Node), n.base)
	return f.Kind(argument) == syntax.Str && n.Value(f, callee).Some(func(t *types.Type) bool {
		return t.Func != nil && isPlugin(t.Func.File) || inModel && (!t.IsKnown() || t.Class != nil && isPlugin(t.Class.File))
	})
}

// computed returns the project's requests whose names are not spelt out.
func (n namer) computed() []computedRequest {
	return memo.List(n.Stack, &memo.In[namerCells](&n.base.Supplied).computed, func() (found []computedRequest) {
		var files []*world.File
		for role, words := range map[python.Role][]string{python.Keyworded: n.Keywords, python.Quoted: n.Keywords, python.Spread: n.Labels, python.Called: n.Calls} {
			for _, word := range words {
				files = append(files, n.World.ProjectFilesWith(role, word)...)
			}
		}
		slices.SortFunc(files, func(a, b *world.File) int { return strings.Compare(a.Path, b.Path) })
		for _, f := range slices.DeleteFunc(slices.Compact(files), n.isMigration) {
			for i := range f.Scan() {
				if value := n.computedName(f, syntax.ID(i)); value != syntax.None && (f.Kind(value) != syntax.Str || strings.ContainsAny(f.Text(value), " \n")) {
					found = append(found, traceRequest(f, value)...)
				}
			}
		}
		return found
	})
}

// computedName returns the expression from which a node takes a name, or None.
func (n namer) computedName(f *world.File, node syntax.ID) syntax.ID {
	switch f.Kind(node) {
	case syntax.Keyword, syntax.Pair:
		if slices.Contains(n.Keywords, wordOf(f, f.Kid(node, 0))) {
			return f.Kid(node, 1)
		}
	case syntax.Subscript:
		if slices.Contains(n.Keywords, wordOf(f, f.Kid(node, 1))) && f.Has(node, syntax.FlagStore) {
			return python.AssignedValue(f.Tree, node)
		}
	case syntax.DoubleStarred:
		if slices.Contains(n.Labels, python.CalleeName(f.Tree, f.Parent(node))) {
			return f.Kid(node, 0)
		}
	case syntax.Call:
		if slices.Contains(n.Calls, python.CalleeName(f.Tree, node)) {
			return f.Kid(node, 1)
		}
	default:
	}
	return syntax.None
}

// traceRequest goes back from an expression through its file's assignments, and returns a request for each
// pattern that it meets. The first has the carriers.
func traceRequest(f *world.File, value syntax.ID) []computedRequest {
	found := []computedRequest{{request: request{f.At(value), "*"}}}
	carry := func(name string) bool {
		found[0].locals = slices.DeleteFunc(found[0].locals, func(local string) bool { return local == name })
		fresh := name != "self" && name != "cls" && !slices.Contains(found[0].carriers, name)
		if fresh {
			found[0].carriers = append(found[0].carriers, name)
		}
		return fresh
	}
	var visit func(node syntax.ID) bool
	visit = func(node syntax.ID) bool {
		if pattern := python.NamePattern(f.Tree, node); pattern != "*" && strings.Contains(pattern, "*") && f.Kind(node) != syntax.Str {
			found = append(found, computedRequest{request: request{f.At(node), pattern}})
		}
		switch f.Kind(node) {
		case syntax.Str, syntax.FString:
			// SQL labels its columns with AS.
			words := strings.FieldsFunc(f.Text(node), isSeparator)
			for i := 1; i < len(words); i++ {
				if strings.EqualFold(words[i-1], "as") {
					found = append(found, computedRequest{request: request{f.At(node), words[i]}})
				}
			}
		case syntax.Pair:
			f.Walk(f.Kid(node, 0), visit)
			return false
		case syntax.Call:
			// What a class is given, as in `Sum("price")`, is no name.
			return !python.LooksLikeClass(python.CalleeName(f.Tree, node)) || python.CalleeName(f.Tree, node) == "OrderedDict"
		case syntax.Attribute:
			if !python.IsCallee(f.Tree, node) || f.Text(f.Kid(node, 0)) == "self" {
				carry(python.LastName(f.Tree, node))
			}
		case syntax.Name:
			symbol := f.ScopeAt(node).Lookup(f.Spelling(node))
			if symbol == nil && python.IsCallee(f.Tree, node) || slices.Contains(found[0].locals, f.Text(node)) || !carry(f.Text(node)) || symbol == nil {
				break
			}
			if isOwnVariable(f, symbol) {
				found[0].locals = append(found[0].locals, symbol.Name)
			}
			for _, source := range feedersOf(f, symbol) {
				if f.Kind(source) == syntax.Ident {
					carry(f.Text(source))
				} else {
					f.Walk(source, visit)
				}
			}
		default:
		}
		return true
	}
	f.Walk(value, visit)
	return found
}

// isOwnVariable reports whether a function binds a name, and only by assignment or in a loop.
func isOwnVariable(f *world.File, symbol *python.Symbol) bool {
	return symbol.Scope.Frame().Kind == python.FunctionScope && !slices.ContainsFunc(symbol.Bindings, func(binding syntax.ID) bool { return f.Kind(binding) != syntax.Name })
}

// feedersOf returns what gives a variable its values and keys: expressions, and for a parameter the name that its callers use.
func feedersOf(f *world.File, symbol *python.Symbol) (sources []syntax.ID) {
	for _, binding := range symbol.Bindings {
		for f.Kind(f.Parent(binding)) == syntax.Tuple {
			binding = f.Parent(binding)
		}
		switch parent := f.Parent(binding); {
		case f.Kind(binding) == syntax.Param && f.Kind(symbol.Scope.Node) == syntax.FunctionDef:
			called := f.FunctionAt(symbol.Scope.Node).Place
			if fn := f.FunctionAt(called.Node); fn.Name == "__init__" && fn.Class != nil {
				called = fn.Class.Place
			}
			sources = append(sources, f.Kid(called.Node, 0))
		case f.Kind(parent) == syntax.For || f.Kind(parent) == syntax.CompFor:
			sources = append(sources, f.Kid(parent, 1))
		case python.AssignedValue(f.Tree, binding) != syntax.None:
			sources = append(sources, python.AssignedValue(f.Tree, binding))
		}
	}
	f.Walk(symbol.Scope.Node, func(node syntax.ID) bool {
		if f.Kind(node) == syntax.Subscript && f.Has(node, syntax.FlagStore) && f.Text(f.Kid(node, 0)) == symbol.Name {
			sources = append(sources, f.Kid(node, 1))
		}
		return true
	})
	return sources
}
