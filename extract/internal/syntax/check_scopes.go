package syntax

// scope is a scope that the walk is inside. Its kind is that of its node: the Group of a generic's
// type parameters, a TypeParam for its bound and default, and otherwise what it seems.
type scope struct {
	node    ID
	kind    Kind
	outside place
	// class is the innermost class's name, which private names are mangled with.
	class string
	table *symbolTable

	isAsync     bool
	yields      bool
	valueReturn ID
	// asyncInner is an asynchronous comprehension directly within this one.
	asyncInner ID
}

func (s *scope) isComprehension() bool { return s.kind >= ListComp && s.kind <= GeneratorExp }

// scope returns the innermost scope. The pointer is good until the next pushScope.
func (c *checker) scope() *scope { return &c.scopes[len(c.scopes)-1] }

func (c *checker) pushScope(id ID) {
	s := scope{node: id, kind: c.Kind(id), outside: c.place, isAsync: c.Has(id, FlagAsync)}
	var outer *symbolTable
	if len(c.scopes) == 0 {
		s.kind = Module
	} else {
		s.class, outer = c.scope().class, c.scope().table
	}
	if s.kind == ClassDef {
		s.class = c.Text(c.Kid(id, 0))
	}
	if c.watchesNames {
		s.table = c.newTable(s.kind, outer)
	}
	c.scopes = append(c.scopes, s)
	c.place = place{inIterable: c.place.inIterable, unevaluated: c.place.unevaluated}
}

func (c *checker) popScope() scope {
	s := *c.scope()
	*c.scope() = scope{}
	c.scopes, c.place = c.scopes[:len(c.scopes)-1], s.outside
	return s
}

func (c *checker) function(id ID) {
	kids := c.Kids(id)
	params := c.Kids(kids[3])
	c.bind(kids[0], symAssigned)
	c.defaults(params)
	c.visitAll(kids[1:2])
	c.enterGeneric(kids[2])
	for _, param := range params {
		c.annotation(c.Kid(param, 1), false)
	}
	c.annotation(kids[4], false)
	c.pushScope(id)
	c.parameters(params)
	c.visit(kids[5])
	if s := c.popScope(); s.isAsync && s.yields && s.valueReturn != None {
		c.report(stageCode, s.valueReturn, "'return' with value in async generator")
	}
	c.leaveGeneric(kids[2])
}

func (c *checker) lambda(id ID) {
	params := c.Kids(c.Kid(id, 0))
	c.defaults(params)
	c.pushScope(id)
	c.parameters(params)
	c.visit(c.Kid(id, 1))
	c.popScope()
}

func (c *checker) defaults(params []ID) {
	for _, param := range params {
		c.visitAll(c.Kids(param)[2:])
	}
}

func (c *checker) parameters(params []ID) {
	if id := c.repeatedName(params, Param); id != None {
		c.report(stageSymbols, id, "duplicate argument '%s' in function definition", c.Text(c.Kid(id, 0)))
	}
	if c.watchesNames {
		for _, param := range params {
			c.note(c.scope(), c.Kid(param, 0), symParameter)
		}
	}
}

func (c *checker) annotation(id ID, unevaluated bool) {
	if id == None {
		return
	}
	outside := c.place
	c.place.inAnnotation, c.place.unevaluated = true, unevaluated || c.lazyAnnotations
	c.visit(id)
	c.place = outside
}

func (c *checker) annotatedAssignment(id ID) {
	kids := c.Kids(id)
	switch target := kids[0]; {
	case c.Kind(target) != Name:
		c.visit(target)
	case !c.Has(target, FlagParenthesized):
		c.annotate(target)
	case kids[2] != None:
		c.bind(target, symAssigned)
	default:
		c.forbidDebug(target)
	}
	c.annotation(kids[1], c.scope().kind == FunctionDef)
	c.visitAll(kids[2:])
}

func (c *checker) class(id ID) {
	kids := c.Kids(id)
	c.bind(kids[0], symAssigned)
	c.visitAll(kids[1:2])
	c.enterGeneric(kids[2])
	c.keywords(c.Kids(kids[3]))
	c.visitAll(kids[3:4])
	c.pushScope(id)
	c.visit(kids[4])
	c.popScope()
	c.leaveGeneric(kids[2])
}

func (c *checker) typeAlias(id ID) {
	kids := c.Kids(id)
	c.visit(kids[0])
	c.enterGeneric(kids[1])
	c.pushScope(id)
	c.visit(kids[2])
	c.popScope()
	c.leaveGeneric(kids[1])
}

// enterGeneric opens the scope of a Group of type parameters, if there is one.
func (c *checker) enterGeneric(group ID) {
	if group == None {
		return
	}
	c.pushScope(group)
	if id := c.repeatedName(c.Kids(group), TypeParam); id != None {
		c.report(stageSymbols, id, "duplicate type parameter '%s'", c.Text(c.Kid(id, 0)))
	}
	defaults := false
	for _, param := range c.Kids(group) {
		kids := c.Kids(param)
		c.bind(kids[0], symTypeParameter)
		if defaults && kids[2] == None {
			c.report(stageCode, param, "non-default type parameter '%s' follows default type parameter", c.Text(kids[0]))
		}
		defaults = kids[2] != None
		c.pushScope(param)
		c.visitAll(kids[1:])
		c.popScope()
	}
}

func (c *checker) leaveGeneric(group ID) {
	if group != None {
		c.popScope()
	}
}

func (c *checker) comprehension(id ID) {
	kids := c.Kids(id)
	c.iterable(c.Kid(kids[1], 1))
	c.pushScope(id)
	for i, clause := range kids[1:] {
		parts := c.Kids(clause)
		c.visit(parts[0])
		if i > 0 {
			c.iterable(parts[1])
		}
		c.visitAll(parts[2:])
		if c.Has(clause, FlagAsync) {
			c.scope().isAsync = true
		}
	}
	c.visit(kids[0])
	s := c.popScope()
	if s.asyncInner != None && !s.isAsync {
		c.need("An asynchronous comprehension inside a synchronous one", 11, c.Nodes[s.asyncInner].Start)
	}
	if s.kind == GeneratorExp || !s.isAsync && s.asyncInner == None {
		return
	}
	if outer := c.scope(); outer.isComprehension() {
		outer.asyncInner = id
	} else if !outer.isAsync {
		c.report(stageCode, id, "asynchronous comprehension outside of an asynchronous function")
	}
}

func (c *checker) iterable(id ID) {
	outside := c.place
	c.place.inIterable = true
	c.visit(id)
	c.place = outside
}

func (c *checker) walrus(id ID) {
	c.forbidInTypes(id, "named expression")
	if c.place.inIterable {
		c.report(stageSymbols, id, "assignment expression cannot be used in a comprehension iterable expression")
	}
	c.visit(c.Kid(id, 1))
	name := c.Kid(id, 0)
	if c.scope().isComprehension() {
		c.bindOutsideComprehension(name)
	} else {
		c.bind(name, symAssigned)
	}
}

func (c *checker) bindOutsideComprehension(name ID) {
	const misplaced = "assignment expression within a comprehension cannot be used "
	c.forbidDebug(name)
	i := len(c.scopes) - 1
	for ; c.scopes[i].isComprehension(); i-- {
		if c.scopes[i].table.symbols[c.mangled(name)]&symAssigned != 0 {
			c.report(stageSymbols, name, "assignment expression cannot rebind comprehension iteration variable '%s'", c.Text(name))
		}
	}
	c.note(c.scope(), name, symEscaping)
	switch s := &c.scopes[i]; s.kind {
	case ClassDef:
		c.report(stageSymbols, name, misplaced+"in a class body")
	case TypeAlias:
		c.report(stageSymbols, name, misplaced+"in a type alias")
	case TypeParam:
		c.report(stageSymbols, name, misplaced+"in a TypeVar bound")
	case Group:
		c.report(stageSymbols, name, misplaced+"within the definition of a generic")
	case FunctionDef, Lambda:
		c.note(s, name, symAssigned)
	}
}
