package syntax

// statement pushes one compound statement, or the simple statements of one line.
func (p *parser) statement() {
	kind := p.tok
	if kind == tAsync {
		if kind = p.peek(); kind != tDef && kind != tFor && kind != tWith {
			p.next()
			p.unexpected()
		}
	}
	switch kind {
	case tDef, tClass, tAt:
		p.push(p.definition())
	case tIf:
		p.push(p.ifStatement("'if' statement"))
	case tWhile:
		p.push(p.whileStatement())
	case tFor:
		p.push(p.forStatement())
	case tWith:
		p.push(p.withStatement())
	case tTry:
		p.push(p.tryStatement())
	case tStray:
		if damage := p.DamageAt(p.here()); damage != nil {
			p.damaged(damage)
		} else {
			p.simpleStatements()
		}
	default:
		if p.atMatchStatement() {
			p.push(p.matchStatement())
		} else {
			p.simpleStatements()
		}
	}
}

func (p *parser) simpleStatements() {
	p.push(p.simpleStatement())
	for p.accept(tSemicolon) && p.tok != tNewline {
		p.push(p.simpleStatement())
	}
	p.expect(tNewline)
}

func (p *parser) simpleStatement() ID {
	start := p.here()
	switch p.tok {
	case tPass:
		return p.leaf(Pass)
	case tBreak:
		return p.leaf(Break)
	case tContinue:
		return p.leaf(Continue)
	case tReturn:
		p.next()
		return p.node(Return, start, p.optionalExpressions())
	case tRaise:
		if p.next(); !startsExpression[p.tok] {
			return p.node(Raise, start, None, None)
		}
		return p.node(Raise, start, p.expression(), p.expressionAfter(tFrom))
	case tAssert:
		p.next()
		return p.node(Assert, start, p.expression(), p.expressionAfter(tComma))
	case tDel:
		return p.deleteStatement()
	case tGlobal:
		return p.declaration(Global)
	case tNonlocal:
		return p.declaration(Nonlocal)
	case tImport:
		return p.importStatement()
	case tFrom:
		return p.importFrom()
	}
	if p.peek() == tName && p.atWord("type") {
		return p.typeAlias()
	}
	return p.expressionStatement()
}

func (p *parser) expressionStatement() ID {
	start := p.here()
	first := p.assignedValue()
	switch p.tok {
	case tAssign:
		return p.assignment(start, first)
	case tAugAssign:
		return p.augmentedAssignment(start, first)
	case tColon:
		return p.annotatedAssignment(start, first)
	}
	return p.node(ExprStmt, start, first)
}

func (p *parser) assignment(start uint32, last ID) ID {
	mark := len(p.stack)
	for p.tok == tAssign {
		if p.isBare(last, Yield) {
			p.fail(p.start(last), "assignment to yield expression not possible")
		}
		if len(p.stack) == mark && !isSingleTarget(p.Kind(last)) && p.mayMeanEquality(last) {
			p.rejectEquals(last)
		}
		p.push(p.target(last, FlagStore))
		p.next()
		last = p.assignedValue()
	}
	p.push(last)
	return p.reduce(Assign, start, mark)
}

func isSingleTarget(kind Kind) bool { return kind == Name || kind == Attribute || kind == Subscript }

func (p *parser) augmentedAssignment(start uint32, target ID) ID {
	op := p.toks[p.pos].op
	p.next()
	value := p.assignedValue()
	if !isSingleTarget(p.Kind(target)) {
		p.fail(p.start(target), "'%s' is an illegal expression for augmented assignment", p.describe(target))
	}
	p.noteBareUnpacking(value, "Unparenthesized unpacking in an augmented assignment")
	return p.withOp(p.node(AugAssign, start, p.flag(target, FlagStore), value), op)
}

// noteBareUnpacking records a `*a, b` in a place where Python 3.8 wants parentheses.
func (p *parser) noteBareUnpacking(id ID, feature string) {
	if !p.isBare(id, Tuple) {
		return
	}
	for _, element := range p.Kids(id) {
		if p.Kind(element) == Starred {
			p.need(feature, 9, p.start(element))
		}
	}
}

func (p *parser) annotatedAssignment(start uint32, target ID) ID {
	kind := p.Kind(target)
	if !isSingleTarget(kind) && !startsExpression[p.peek()] {
		p.unexpected()
	}
	p.next()
	annotation, value := p.expression(), None
	if kind == Tuple || kind == List {
		p.fail(start, "only single target (not %s) can be annotated", p.describe(target))
	}
	if !isSingleTarget(kind) {
		p.fail(start, "illegal target for annotation")
	}
	if p.accept(tAssign) {
		value = p.assignedValue()
	}
	return p.node(AnnAssign, start, p.flag(target, FlagStore), annotation, value)
}

// target marks an expression as stored or deleted, if it can be.
func (p *parser) target(id ID, use Flags) ID {
	switch kind := p.Kind(id); {
	case isSingleTarget(kind):
		p.flag(id, use)
	case kind == Tuple, kind == List, kind == Starred && use == FlagStore:
		for _, kid := range p.Kids(id) {
			p.target(kid, use)
		}
	case use == FlagDelete:
		p.fail(p.start(id), "cannot delete %s", p.describe(id))
	default:
		p.fail(p.start(id), "cannot assign to %s", p.describe(id))
	}
	return id
}

// starTarget parses one target, stopping short of `in`.
func (p *parser) starTarget() ID {
	if p.tok == tStar {
		return p.unpacking(Starred)
	}
	return p.binary(precBitOr)
}

func (p *parser) loopTargets() ID {
	start := p.here()
	id := p.starTarget()
	if p.tok == tComma {
		id = p.bareTuple(start, id, (*parser).starTarget)
	}
	return p.target(id, FlagStore)
}

func (p *parser) deleteStatement() ID {
	start, mark := p.here(), len(p.stack)
	p.next()
	for more := true; more; more = p.accept(tComma) && startsExpression[p.tok] {
		p.push(p.target(p.starExpression(), FlagDelete))
	}
	return p.reduce(Delete, start, mark)
}

func (p *parser) declaration(kind Kind) ID {
	start, mark := p.here(), len(p.stack)
	p.next()
	if p.declared == nil {
		p.declared = map[string]bool{}
	}
	for more := true; more; more = p.accept(tComma) {
		name := p.name(Ident)
		p.declared[p.Text(name)] = true
		p.push(name)
	}
	return p.reduce(kind, start, mark)
}

func (p *parser) importStatement() ID {
	start, mark := p.here(), len(p.stack)
	if p.next(); p.tok == tNewline {
		p.failHere("Expected one or more names after 'import'")
	}
	for more := true; more; more = p.accept(tComma) {
		p.push(p.alias(p.dotted()))
	}
	if p.tok == tFrom {
		p.fail(start, "Did you mean to use 'from ... import ...' instead?")
	}
	return p.reduce(Import, start, mark)
}

func (p *parser) dotted() ID {
	start, mark := p.here(), len(p.stack)
	for more := true; more; more = p.accept(tDot) {
		p.push(p.name(Ident))
	}
	return p.reduce(Dotted, start, mark)
}

func (p *parser) alias(dotted ID) ID {
	name := None
	if p.accept(tAs) {
		name = p.name(Ident)
	}
	return p.node(Alias, p.start(dotted), dotted, name)
}

func (p *parser) importFrom() ID {
	start, mark := p.here(), len(p.stack)
	dots, module := 0, None
	for p.next(); p.tok == tDot || p.tok == tEllipsis; p.next() {
		dots += len(p.tokenText())
	}
	if dots == 0 || p.tok != tImport {
		module = p.dotted()
	}
	p.push(module)
	p.expect(tImport)
	var flags Flags
	if p.accept(tStar) {
		flags = FlagStar
	} else {
		p.importedNames(dots == 0 && p.Text(module) == "__future__")
	}
	return p.flag(p.withOp(p.reduce(ImportFrom, start, mark), Op(min(dots, 255))), flags)
}

func (p *parser) importedNames(fromFuture bool) {
	if p.tok == tNewline {
		p.failHere("Expected one or more names after 'import'")
	}
	enclosed := p.accept(tLParen)
	for {
		if fromFuture && p.atWord("barry_as_FLUFL") {
			p.allowsDiamond = true
		}
		start := p.here()
		p.push(p.alias(p.node(Dotted, start, p.name(Ident))))
		if !p.accept(tComma) || enclosed && p.tok == tRParen {
			break
		}
		if p.tok == tNewline {
			p.failHere("trailing comma not allowed without surrounding parentheses")
		}
	}
	if enclosed {
		p.expect(tRParen)
	}
}
