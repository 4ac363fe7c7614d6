package syntax

import "slices"

// stage is a pass of CPython's compile after parsing. An earlier one's error hides a later one's.
type stage int

const (
	stageFuture stage = iota
	stageSymbols
	stageBindings
	stageCode
	stageCount
)

// checker finds, in one walk of a tree, what CPython's symbol table and compiler reject.
type checker struct {
	*Tree
	*versions
	faults [stageCount]*fault
	height int
	place  place
	scopes []scope
	symbolTables

	// futuresEnd is where the leading imports from __future__ end.
	futuresEnd      uint32
	lazyAnnotations bool
	interactive     bool
}

// place is what encloses a node within its scope.
type place struct {
	inLoop bool
	// inStarHandler is set within except*; loopOutsideHandler while the nearest loop is outside it.
	inStarHandler, loopOutsideHandler bool
	inIterable                        bool // of a comprehension
	inAnnotation                      bool
	// unevaluated is set where no code is generated, so that only the symbol table can object.
	unevaluated bool
	// blocks counts static nesting as Python 3.9 and later do, oldBlocks as 3.8 does.
	blocks, oldBlocks uint8
}

func (p *parser) check() (f *fault) {
	defer catch(&f)
	c := &p.checker
	*c = checker{Tree: &p.Tree, versions: &p.versions, scopes: c.scopes[:0], interactive: p.interactive}
	c.watch(p.declared, p.hasWalrus)
	c.pushScope(p.Root)
	c.scope().isAsync = p.interactive
	if p.bracketed {
		c.place.unevaluated = true
	} else {
		c.futureImports()
	}
	c.visit(p.Root)
	c.popScope()
	c.resolveNonlocals()
	for _, f := range c.faults {
		if f != nil {
			return f
		}
	}
	return c.conflict()
}

func (c *checker) report(s stage, id ID, format string, args ...any) {
	if c.faults[s] == nil && (s != stageCode || !c.place.unevaluated) {
		c.faults[s] = faultf(c.Nodes[id].Start, format, args...)
	}
}

func (c *checker) visitAll(ids []ID) {
	for _, id := range ids {
		// Most nodes are leaves with nothing to check.
		if n := &c.Nodes[id]; n.kidsEnd != c.kidsStart(id) || n.Kind == Break || n.Kind == Continue ||
			n.Kind == Name && (n.Flags != 0 || c.watchesNames) {
			c.visit(id)
		}
	}
}

func (c *checker) visit(id ID) {
	if c.height++; c.height >= maxHeight {
		panic(tooDeep)
	}
	switch c.Kind(id) {
	case Name:
		c.variable(id)
	case Attribute:
		if c.Has(id, FlagStore) {
			c.forbidDebug(c.Kid(id, 1))
		}
		c.visitAll(c.Kids(id)[:1])
	case Call:
		c.keywords(c.Kids(id)[1:])
		c.visitAll(c.Kids(id))
	case Starred:
		c.starred(id)
	case FunctionDef:
		c.function(id)
	case Lambda:
		c.lambda(id)
	case ClassDef:
		c.class(id)
	case TypeAlias:
		c.typeAlias(id)
	case AnnAssign:
		c.annotatedAssignment(id)
	case ListComp, SetComp, DictComp, GeneratorExp:
		c.comprehension(id)
	case NamedExpr:
		c.walrus(id)
	case Yield, YieldFrom:
		c.yield(id)
	case Await:
		c.await(id)
	case Damaged:
	case Return:
		if c.Kind(c.Kid(id, 0)) != Damaged {
			c.returnStatement(id)
		}
	case Break, Continue:
		c.jump(id)
	case For, While:
		c.loop(id)
	case With:
		c.with(id)
	case Try:
		c.try(id)
	case Import, ImportFrom:
		c.imports(id)
	case Global, Nonlocal:
		c.declaration(id)
	case Case:
		c.matchCase(id)
	default:
		c.visitAll(c.Kids(id))
	}
	c.height--
}

// forbidDebug rejects a Name or Ident that would bind __debug__.
func (c *checker) forbidDebug(name ID) {
	if c.Text(name) != "__debug__" {
		return
	}
	parent := c.Parent(name)
	switch {
	case c.Has(name, FlagDelete):
		c.retire(9, c.Nodes[name].Start, "cannot delete __debug__")
	case c.Kind(parent) == Attribute && c.Kind(c.Parent(parent)) == AugAssign:
		c.retire(13, c.Nodes[name].Start, "cannot assign to __debug__")
	default:
		c.report(stageCode, name, "cannot assign to __debug__")
	}
}

// repeatedName returns the first node whose leading Ident repeats that of an earlier one, or None.
// It looks only at nodes of the given kind.
func (c *checker) repeatedName(ids []ID, kind Kind) ID {
	const few = 16
	var seen map[string]bool
	if len(ids) > few {
		seen = make(map[string]bool)
	}
	earlier := make([]string, 0, few)
	for _, id := range ids {
		if c.Kind(id) != kind {
			continue
		}
		c.forbidDebug(c.Kid(id, 0))
		name := c.Text(c.Kid(id, 0))
		if seen[name] || slices.Contains(earlier, name) {
			return id
		}
		if seen != nil {
			seen[name] = true
		} else {
			earlier = append(earlier, name)
		}
	}
	return None
}

func (c *checker) keywords(arguments []ID) {
	// A plain value cannot follow a keyword, so most calls need no search.
	if len(arguments) == 0 {
		return
	}
	if last := c.Kind(arguments[len(arguments)-1]); last != Keyword && last != Starred && last != DoubleStarred {
		return
	}
	if id := c.repeatedName(arguments, Keyword); id != None {
		c.report(stageCode, id, "keyword argument repeated: %s", c.Text(c.Kid(id, 0)))
	}
}

func (c *checker) starred(id ID) {
	parent := c.Parent(id)
	switch kind := c.Kind(parent); {
	case (kind == Tuple || kind == List) && c.isTarget(id):
		c.starredTarget(id, c.Kids(parent))
	case kind == Tuple, kind == List, kind == Set, (kind == Param || kind == TypeParam) && !c.Has(id, FlagParenthesized),
		kind == Call && c.Kid(parent, 0) != id, kind == Group && c.Kid(c.Parent(parent), 3) == parent:
	case c.isTarget(id):
		c.report(stageCode, id, "starred assignment target must be in a list or tuple")
	default:
		c.report(stageCode, id, "can't use starred expression here")
	}
	c.visitAll(c.Kids(id))
}

// isTarget reports whether an expression is, or is unpacked from, the target of an assignment.
func (c *checker) isTarget(id ID) bool {
	for {
		parent := c.Parent(id)
		switch kids := c.Kids(parent); c.Kind(parent) {
		case Tuple, List, Starred:
			id = parent
		case Assign:
			return id != kids[len(kids)-1]
		case For, CompFor:
			return id == kids[0]
		case WithItem:
			return id == kids[1]
		default:
			return false
		}
	}
}

func (c *checker) starredTarget(id ID, siblings []ID) {
	const maxBeforeStar = 255
	if c.faults[stageCode] != nil || c.place.unevaluated {
		return
	}
	first := slices.IndexFunc(siblings, func(sibling ID) bool { return c.Kind(sibling) == Starred })
	if siblings[first] != id {
		c.report(stageCode, c.Parent(id), "multiple starred expressions in assignment")
	} else if first > maxBeforeStar {
		c.report(stageCode, c.Parent(id), "too many expressions in star-unpacking assignment")
	}
}

// futureImports checks the imports from __future__ that open a module.
func (c *checker) futureImports() {
	body := c.Kids(c.Root)
	if len(body) > 0 && c.Kind(body[0]) == ExprStmt && c.Kind(c.Kid(body[0], 0)) == Str {
		body = body[1:]
	}
	for _, id := range body {
		if !c.isFutureImport(id) {
			return
		}
		c.futuresEnd = c.Nodes[id].End
		if c.Has(id, FlagStar) {
			c.report(stageFuture, id, "future feature * is not defined")
		}
		for _, alias := range c.Kids(id)[1:] {
			switch name := c.Text(c.Kid(c.Kid(alias, 0), 0)); name {
			case "annotations":
				c.lazyAnnotations = true
			case "nested_scopes", "generators", "division", "absolute_import", "with_statement",
				"print_function", "unicode_literals", "barry_as_FLUFL", "generator_stop":
			case "braces":
				c.report(stageFuture, alias, "not a chance")
			default:
				c.report(stageFuture, alias, "future feature %s is not defined", name)
			}
		}
	}
}

func (c *checker) isFutureImport(id ID) bool {
	return c.Kind(id) == ImportFrom && c.Op(id) == 0 && c.Text(c.Kid(id, 0)) == "__future__"
}

func (c *checker) imports(id ID) {
	if c.Has(id, FlagStar) && c.scope().kind != Module {
		c.report(stageSymbols, id, "import * only allowed at module level")
	}
	if c.isFutureImport(id) && c.Nodes[id].End > c.futuresEnd && (!c.interactive || c.Parent(id) != c.Root) {
		c.report(stageCode, id, "from __future__ imports must occur at the beginning of the file")
	}
	for _, alias := range c.Kids(id) {
		if c.Kind(alias) != Alias {
			continue
		}
		name := c.Kid(alias, 1)
		if name == None {
			name = c.Kid(c.Kid(alias, 0), 0)
		}
		c.bind(name, symImported)
	}
}
