package past

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/infer"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/workers"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/notebook"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/schema"
)

// Edits lists the parts of some files, given from the root, whose syntax differs between two worlds.
func Edits(before, after *world.World, files []string) ([]schema.Edit, error) {
	edits, err := workers.Map(after.Workers, len(files), func(i int) string { return files[i] }, func(i int) []schema.Edit {
		path := filepath.Join(after.Project.Root, filepath.FromSlash(files[i]))
		old, now := parsed(before, path), parsed(after, path)
		switch {
		case old == nil && now != nil:
			return []schema.Edit{{File: files[i], Kind: schema.DefinesModule, What: "added"}}
		case old != nil && now == nil:
			return []schema.Edit{{File: files[i], Kind: schema.DefinesModule, What: "removed"}}
		case old == nil || old.Err != nil || now.Err != nil || notebook.IsName(path):
			return []schema.Edit{{File: files[i], Kind: schema.DefinesModule, What: "changed"}}
		}
		return differing(files[i], partsOf(before, old), partsOf(after, now))
	})
	return slices.Concat(edits...), err
}

func differing(file string, olds, news map[string]*part) (edits []schema.Edit) {
	all := maps.Clone(olds)
	maps.Copy(all, news)
	for _, name := range slices.Sorted(maps.Keys(all)) {
		edit := schema.Edit{File: file, Name: name, Kind: all[name].kind, Acts: all[name].acts}
		switch old, now := olds[name], news[name]; {
		case old == nil:
			edit.What = "added"
		case now == nil:
			edit.What = "removed"
		case !slices.Equal(old.onLoad, now.onLoad):
			edit.What, edit.Acts = "changed", old.acts || now.acts
		case !slices.Equal(old.later, now.later):
			edit.What, edit.Acts = "changed", false
		default:
			continue
		}
		edits = append(edits, edit)
	}
	return edits
}

// part is the syntax of a global, a method or a file's own code, without comments and layout.
type part struct {
	kind schema.DefinitionKind
	// onLoad is what importing the file runs, and later the rest.
	onLoad, later []byte
	acts          bool
}

type splitter struct {
	*world.File
	world *world.World
	parts map[string]*part
	// loaded holds the modules that the file imports as it loads, less those that change nothing by it.
	loaded map[string]bool
}

func partsOf(w *world.World, f *world.File) map[string]*part {
	s := &splitter{File: f, world: w, parts: map[string]*part{}, loaded: map[string]bool{}}
	top := s.part("", schema.DefinesModule)
	s.statements(f.Root, top, "", nil)
	top.onLoad = fmt.Append(top.onLoad, slices.Sorted(maps.Keys(s.loaded)))
	return s.parts
}

func (s *splitter) part(name string, kind schema.DefinitionKind) *part {
	if s.parts[name] == nil {
		s.parts[name] = &part{kind: kind}
	}
	return s.parts[name]
}

// statements splits a block of a module or class. under spells the conditions around it.
func (s *splitter) statements(block syntax.ID, owner *part, class string, under []byte) {
	own := func(name string, kind schema.DefinitionKind) *part {
		p := s.part(name, kind)
		p.onLoad = append(p.onLoad, under...)
		return p
	}
	for _, node := range s.Kids(block) {
		switch kind, name := s.Kind(node), s.Text(s.Kid(node, 0)); {
		case kind == syntax.FunctionDef && class != "":
			s.write(own(class+"."+name, schema.DefinesMethod), node)
		case kind == syntax.FunctionDef:
			s.write(own(name, schema.DefinesFunction), node)
		case kind == syntax.ClassDef && class == "":
			p := own(name, schema.DefinesClass)
			for _, kid := range s.Kids(node)[:4] {
				s.write(p, kid)
			}
			s.statements(s.Kid(node, 4), p, name, nil)
			p.acts = p.acts || s.isProcessed(node)
		case class == "" && python.SoleTarget(s.Tree, node) != syntax.None:
			s.write(own(name, schema.DefinesVariable), node)
		case class == "" && (kind == syntax.Import || kind == syntax.ImportFrom && !s.Has(node, syntax.FlagStar) && name != "__future__"):
			for _, alias := range s.Kids(node) {
				if s.Kind(alias) == syntax.Alias && s.Text(alias) != "TYPE_CHECKING" {
					s.imported(own(python.BoundName(s.Tree, alias), schema.DefinesImport), alias)
				}
			}
		case class == "" && s.isText(node) && !s.Mentions("__doc__"):
		case kind == syntax.If && python.IsMainGuard(s.Tree, s.Kid(node, 1)) && s.Kid(node, 2) == syntax.None && class == "":
			s.write(own("__main__", schema.DefinesFunction), node)
		case kind == syntax.If, kind == syntax.Try, kind == syntax.With:
			s.compound(node, owner, class, under)
		default:
			owner.onLoad = append(owner.onLoad, under...)
			s.write(owner, node)
		}
	}
}

// compound gives the heads of a statement to its owner, and splits its blocks.
func (s *splitter) compound(node syntax.ID, owner *part, class string, under []byte) {
	for slot, kid := range s.Kids(node) {
		switch kind := s.Kind(kid); {
		case kind == syntax.Block:
			s.statements(kid, owner, class, fmt.Appendf(slices.Clip(under), "%d.%d", s.Kind(node), slot))
		case kind == syntax.If, kind == syntax.Handler, kind == syntax.Group:
			s.compound(kid, owner, class, fmt.Appendf(slices.Clip(under), "%d.%d", s.Kind(node), slot))
		case kid != syntax.None:
			under = s.spell(slices.Clip(under), kid)
			if !python.IsForCheckers(s.Tree, s.Kid(node, 1)) {
				s.write(owner, kid)
			}
		}
	}
}

func (s *splitter) imported(p *part, alias syntax.ID) {
	statement, source := s.Parent(alias), alias
	p.onLoad = s.spell(p.onLoad, alias)
	if s.Kind(statement) == syntax.ImportFrom {
		p.onLoad, source = s.spell(append(p.onLoad, byte(s.Op(statement))), s.Kid(statement, 0)), statement
	}
	if !python.RunsOnLoad(s.Tree, alias) || s.isHarmless(alias) {
		return
	}
	_, _, parts := s.world.ImportPath(s.File, source)
	module := strings.Repeat(".", int(s.Op(statement))) + strings.Join(parts, ".")
	s.loaded[module] = true
	for _, from := range s.world.Sources(s.File, source) {
		if name := s.Text(s.Kid(alias, 0)); source == statement && from.Child(name) != nil {
			s.loaded[module+"."+name] = true
		}
	}
}

// isHarmless reports whether an import is of the standard library or pytest.
func (s *splitter) isHarmless(alias syntax.ID) bool {
	if s.Kind(alias) != syntax.Alias {
		return false
	}
	if s.Kind(s.Parent(alias)) == syntax.ImportFrom {
		alias = s.Parent(alias)
	}
	return s.Text(s.Kid(alias, 0)) == "pytest" ||
		slices.ContainsFunc(s.world.Sources(s.File, alias), func(m *world.Module) bool { return m.Origin == schema.InStdlib })
}

// acts reports whether a callee or decorator may do more than give a value.
func (s *splitter) acts(callee syntax.ID) bool {
	if python.CalleeName(s.Tree, callee) == "fixture" {
		// These decide which tests get the fixture.
		return python.KeywordValue(s.Tree, s.Kids(callee), "autouse") != syntax.None || python.KeywordValue(s.Tree, s.Kids(callee), "name") != syntax.None
	}
	root := python.RootName(s.Tree, callee)
	if root == syntax.None {
		return false
	}
	switch last := python.LastName(s.Tree, callee); last {
	case "setter", "getter", "deleter":
		return false
	case "register", "setattr", "exec", "import_module", "__import__", "importorskip":
		return true
	}
	symbol := s.ScopeAt(root).Lookup(s.Spelling(root))
	if symbol == nil {
		return !s.Runtime.HasBuiltin(s.Text(root))
	}
	return slices.ContainsFunc(symbol.Bindings, func(binding syntax.ID) bool { return !s.isHarmless(binding) })
}

// isProcessed reports whether other code reads a class's body as it is made, as that of an enum or a dataclass.
func (s *splitter) isProcessed(node syntax.ID) bool {
	classes, class := infer.New(s.world).Classes, s.ClassAt(node)
	metaclass := classes.Metaclass(class)
	return metaclass != nil && metaclass.Name != "ABCMeta" && metaclass.Name != "type" ||
		slices.ContainsFunc(python.Decorators(s.Tree, node), func(decorator syntax.ID) bool { return !strings.Contains(s.Text(decorator), "mark.") }) ||
		slices.ContainsFunc(classes.Order(class)[1:], func(base *world.Class) bool {
			return base.IsGap() || base.Name == "NamedTuple" || base.File.Origin != schema.InStdlib && base.Own()["__init_subclass__"] != nil
		})
}

func (s *splitter) isText(node syntax.ID) bool {
	return s.Kind(node) == syntax.ExprStmt && s.Kind(s.Kid(node, 0)) == syntax.Str
}

func (s *splitter) write(p *part, node syntax.ID) {
	if python.IsDeferred(s.Tree, node) || s.isText(node) {
		p.later = s.spell(p.later, node)
		return
	}
	holder := s.Parent(s.Parent(node))
	if kind := s.Kind(holder); (kind == syntax.FunctionDef || kind == syntax.ClassDef) && s.Kid(holder, 1) == s.Parent(node) {
		p.acts = p.acts || s.acts(node)
	} else if s.Kind(node) == syntax.Call {
		p.acts = p.acts || s.acts(s.Kid(node, 0))
	}
	p.onLoad = s.spellOne(p.onLoad, node)
	for _, kid := range s.Kids(node) {
		s.write(p, kid)
	}
}

func (s *splitter) spell(to []byte, node syntax.ID) []byte {
	to = s.spellOne(to, node)
	for _, kid := range s.Kids(node) {
		to = s.spell(to, kid)
	}
	return to
}

// spellOne appends a node without its children, in a form that no formatter changes.
func (s *splitter) spellOne(to []byte, node syntax.ID) []byte {
	n, text := s.Nodes[node], ""
	switch n.Kind {
	case syntax.Name, syntax.Ident:
		text = s.Text(node)
	case syntax.Int, syntax.Float, syntax.Imaginary:
		text = strings.ToLower(strings.ReplaceAll(s.Text(node), "_", ""))
	case syntax.Str:
		if text, _ = s.StringValue(node); s.isText(n.Parent) {
			lines := strings.Split(strings.TrimSpace(text), "\n")
			for i := range lines {
				lines[i] = strings.TrimSpace(lines[i])
			}
			text = strings.Join(lines, "\n")
		}
	case syntax.Bytes, syntax.FString, syntax.TString:
		text = s.LiteralForm(node)
	default:
	}
	if strings.Contains(text, "\uFFFD") {
		text = s.Text(node) // every lone surrogate decodes to that
	}
	flags := n.Flags &^ (syntax.FlagParenthesized | syntax.FlagRespelled)
	return append(fmt.Appendf(to, "%d %d %d %d %d:", n.Kind, n.Op, flags, len(s.Kids(node)), len(text)), text...)
}
