package syntax

// CPython's limits on loops, with items and try blocks nested in one function.
const (
	maxBlocks    = 21
	maxOldBlocks = 20
)

// nest enters statically nested blocks, which Python 3.8 may count differently.
func (c *checker) nest(id ID, blocks, oldBlocks uint8) {
	const message = "too many statically nested blocks"
	if c.place.blocks <= maxBlocks {
		c.place.blocks += blocks
	}
	if c.place.oldBlocks <= maxOldBlocks {
		c.place.oldBlocks += oldBlocks
	}
	switch {
	case c.place.blocks <= maxBlocks:
	case c.place.oldBlocks <= maxOldBlocks:
		c.retire(8, c.Nodes[id].Start, message)
	default:
		c.report(stageCode, id, message)
	}
}

func (c *checker) requireAsync(id ID, keyword string) {
	if c.Has(id, FlagAsync) && !c.scope().isAsync {
		c.report(stageCode, id, "'async %s' outside async function", keyword)
	}
}

func (c *checker) loop(id ID) {
	c.requireAsync(id, "for")
	kids, outside := c.Kids(id), c.place
	body := len(kids) - 2
	c.visitAll(kids[:body])
	c.nest(id, 1, 1)
	c.place.inLoop, c.place.loopOutsideHandler = true, false
	c.visit(kids[body])
	c.place = outside
	c.visitAll(kids[body+1:])
}

func (c *checker) with(id ID) {
	c.requireAsync(id, "with")
	outside := c.place
	for range c.Kids(c.Kid(id, 0)) {
		c.nest(id, 1, 1)
	}
	c.visitAll(c.Kids(id))
	c.place = outside
}

func (c *checker) try(id ID) {
	kids, outside := c.Kids(id), c.place
	handlers := c.Kids(kids[1])
	if kids[3] != None {
		c.nest(id, 1, 1)
	}
	guarded := c.place
	if len(handlers) > 0 {
		c.nest(id, 1, 1)
	}
	c.visit(kids[0])
	for i, handler := range handlers {
		c.place = guarded
		if c.Kid(handler, 0) == None && i < len(handlers)-1 {
			c.report(stageCode, handler, "default 'except:' must be last")
		}
		if c.Has(handler, FlagStar) {
			c.place.inStarHandler, c.place.loopOutsideHandler = true, true
		}
		c.nest(handler, 2, 1)
		c.visit(handler)
	}
	c.place = guarded
	c.visitAll(kids[2:])
	c.place = outside
}

const leavesStarHandler = "'break', 'continue' and 'return' cannot appear in an except* block"

func (c *checker) jump(id ID) {
	switch {
	case c.place.loopOutsideHandler:
		c.report(stageCode, id, leavesStarHandler)
	case c.place.inLoop:
	case c.Kind(id) == Break:
		c.report(stageCode, id, "'break' outside loop")
	default:
		c.report(stageCode, id, "'continue' not properly in loop")
	}
}

func (c *checker) returnStatement(id ID) {
	switch s := c.scope(); {
	case s.kind != FunctionDef:
		c.report(stageCode, id, "'return' outside function")
	case c.place.inStarHandler:
		c.report(stageCode, id, leavesStarHandler)
	case s.valueReturn == None && c.Kid(id, 0) != None:
		s.valueReturn = id
	}
	c.visitAll(c.Kids(id))
}

func (c *checker) yield(id ID) {
	c.forbidInTypes(id, "yield expression")
	s := c.scope()
	s.yields = true
	switch {
	case s.isComprehension():
		c.report(stageSymbols, id, "'yield' inside %s", c.describe(s.node))
	case s.kind != FunctionDef && s.kind != Lambda && c.Kind(id) == Yield:
		c.report(stageCode, id, "'yield' outside function")
	case s.kind != FunctionDef && s.kind != Lambda:
		c.report(stageCode, id, "'yield from' outside function")
	case s.isAsync && c.Kind(id) == YieldFrom:
		c.report(stageCode, id, "'yield from' inside async function")
	}
	c.visitAll(c.Kids(id))
}

func (c *checker) await(id ID) {
	c.forbidInTypes(id, "await expression")
	switch s := c.scope(); {
	case s.isComprehension():
		s.isAsync = true
	case s.kind == Module && c.interactive:
	case s.kind != FunctionDef && s.kind != Lambda:
		c.report(stageCode, id, "'await' outside function")
	case !s.isAsync:
		c.report(stageCode, id, "'await' outside async function")
	}
	c.visitAll(c.Kids(id))
}

// forbidInTypes rejects an expression that acts on the enclosing function from a scope that is evaluated apart.
func (c *checker) forbidInTypes(id ID, what string) {
	switch s := c.scope(); {
	case s.kind == TypeAlias:
		c.report(stageSymbols, id, "%s cannot be used within a type alias", what)
	case s.kind == TypeParam:
		c.report(stageSymbols, id, "%s cannot be used within a type parameter's bound or default", what)
	case s.kind == Group:
		c.report(stageSymbols, id, "%s cannot be used within the definition of a generic", what)
	case c.place.inAnnotation && c.lazyAnnotations:
		c.retire(9, c.Nodes[id].Start, what+" cannot be used within an annotation")
	case c.place.inAnnotation:
		c.retire(13, c.Nodes[id].Start, what+" cannot be used within an annotation")
	}
}
