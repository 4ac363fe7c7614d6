package syntax

// starExpressions parses an expression, or a tuple without parentheses.
func (p *parser) starExpressions() ID {
	start := p.here()
	first := p.starExpression()
	if p.tok != tComma {
		return first
	}
	return p.bareTuple(start, first, (*parser).starExpression)
}

func (p *parser) bareTuple(start uint32, first ID, element func(*parser) ID) ID {
	mark := len(p.stack)
	p.push(first)
	for p.accept(tComma) && startsExpression[p.tok] {
		p.push(element(p))
	}
	return p.reduce(Tuple, start, mark)
}

// assignedValue parses what may stand as a statement, or to the right of `=`.
func (p *parser) assignedValue() ID {
	if p.tok == tYield {
		return p.yield()
	}
	return p.starExpressions()
}

func (p *parser) yield() ID {
	start := p.here()
	p.next()
	if p.accept(tFrom) {
		return p.node(YieldFrom, start, p.expression())
	}
	return p.node(Yield, start, p.optionalExpressions())
}

func (p *parser) optionalExpressions() ID {
	if !startsExpression[p.tok] {
		return None
	}
	return p.starExpressions()
}

// expressionAfter parses an expression if the given token introduces one.
func (p *parser) expressionAfter(kind tok) ID {
	if !p.accept(kind) {
		return None
	}
	return p.expression()
}

func (p *parser) starExpression() ID {
	if p.tok == tStar {
		return p.unpacking(Starred)
	}
	return p.expression()
}

func (p *parser) starNamedExpression() ID {
	if p.tok == tStar {
		return p.unpacking(Starred)
	}
	return p.namedExpression()
}

// unpacking parses *x or **x in a display, where x binds tighter than a comparison.
func (p *parser) unpacking(kind Kind) ID {
	start := p.here()
	p.next()
	return p.node(kind, start, p.binary(precBitOr))
}

// looseUnpacking parses *x or **x among arguments or indexes, where x is any expression.
func (p *parser) looseUnpacking(kind Kind) ID {
	start := p.here()
	p.next()
	return p.node(kind, start, p.expression())
}

func (p *parser) namedExpression() ID {
	id := p.walrusOrExpression()
	if p.tok == tAssign {
		p.rejectEquals(id)
	}
	return id
}

func (p *parser) walrusOrExpression() ID {
	id := p.expression()
	if p.tok != tWalrus {
		return id
	}
	if !p.isBare(id, Name) {
		p.fail(p.start(id), "cannot use assignment expressions with %s", p.describe(id))
	}
	p.next()
	p.hasWalrus = true
	return p.node(NamedExpr, p.start(id), p.flag(id, FlagStore), p.expression())
}

func (p *parser) expression() ID {
	if p.tok == tLambda {
		return p.lambda((*parser).expression)
	}
	start := p.here()
	body := p.binary(precOr)
	if !p.accept(tIf) {
		return body
	}
	test := p.binary(precOr)
	if !p.accept(tElse) {
		if p.tok == tColon {
			p.unexpected()
		}
		p.fail(start, "expected 'else' after 'if' expression")
	}
	p.extendChain()
	otherwise := p.expression()
	p.chain--
	return p.node(IfExp, start, test, body, otherwise)
}

func (p *parser) lambda(parseBody func(*parser) ID) ID {
	start := p.here()
	p.enter()
	params := p.parameters(tColon)
	if p.tok == tFieldSpec {
		p.fail(start, "f-string: lambda expressions are not allowed without parentheses")
	}
	p.expect(tColon)
	body := parseBody(p)
	p.depth--
	return p.node(Lambda, start, params, body)
}

// binary parses operands joined by operators of at least the given precedence.
func (p *parser) binary(least uint8) ID {
	start := p.here()
	left := p.operand(least)
	for range maxHeight {
		operator := infix[p.tok]
		switch {
		case operator.prec < least:
			return left
		case operator.prec < precNot:
			left = p.boolean(start, left)
		case operator.prec == precCompare:
			left = p.comparison(start, left)
		case operator.prec == precPower:
			p.next()
			p.extendChain()
			left = p.withOp(p.node(BinOp, start, left, p.binary(precUnary)), OpPow)
			p.chain--
		default:
			p.next()
			left = p.withOp(p.node(BinOp, start, left, p.binary(operator.prec+1)), operator.op)
		}
	}
	panic(tooDeep)
}

func (p *parser) boolean(start uint32, first ID) ID {
	mark, kind := len(p.stack), p.tok
	p.push(first)
	for p.accept(kind) {
		p.push(p.binary(infix[kind].prec + 1))
	}
	return p.withOp(p.reduce(BoolOp, start, mark), infix[kind].op)
}

func (p *parser) comparison(start uint32, first ID) ID {
	mark := len(p.stack)
	p.push(first)
	for infix[p.tok].prec == precCompare {
		at, op := p.here(), infix[p.tok].op
		if p.tok == tDiamond {
			if !p.allowsDiamond {
				p.unexpected()
			}
			p.need("The <> operator after barry_as_FLUFL", 13, at)
		}
		p.next()
		if op == OpNotIn {
			p.expect(tIn)
		} else if op == OpIs && p.accept(tNot) {
			op = OpIsNot
		}
		p.push(p.withOp(p.node(Comparison, at, p.binary(precBitOr)), op))
	}
	return p.reduce(Compare, start, mark)
}

func (p *parser) operand(least uint8) ID {
	switch p.tok {
	case tNot:
		if least > precNot {
			p.failHere("'not' after an operator must be parenthesized")
		}
		return p.unary(OpNot, precNot)
	case tMinus:
		return p.unary(OpMinus, precUnary)
	case tPlus:
		return p.unary(OpPlus, precUnary)
	case tTilde:
		return p.unary(OpInvert, precUnary)
	case tAwait:
		start := p.here()
		p.next()
		return p.node(Await, start, p.primary())
	}
	return p.primary()
}

func (p *parser) unary(op Op, prec uint8) ID {
	start := p.here()
	p.enter()
	operand := p.binary(prec)
	p.depth--
	return p.withOp(p.node(UnaryOp, start, operand), op)
}

func (p *parser) primary() ID {
	start := p.here()
	id := p.atom()
	for range maxHeight {
		switch p.tok {
		case tDot:
			p.next()
			id = p.node(Attribute, start, id, p.name(Ident))
		case tLParen:
			mark := len(p.stack)
			p.push(id)
			p.arguments(true)
			id = p.reduce(Call, start, mark)
		case tLBracket:
			p.enter()
			index := p.indexes()
			p.leave(tRBracket)
			id = p.node(Subscript, start, id, index)
		default:
			return id
		}
	}
	panic(tooDeep)
}

// arguments pushes the arguments, in parentheses, of a call or a class.
func (p *parser) arguments(isCall bool) {
	open, mark := p.here(), len(p.stack)
	p.enter()
	var named, unpacked bool
	misplaced := ""
	for p.tok != tRParen {
		switch {
		case p.tok == tName && p.peek() == tAssign:
			named = true
			p.push(p.keywordArgument())
		case p.tok == tDoubleStar:
			unpacked = true
			p.push(p.looseUnpacking(DoubleStarred))
		case p.tok == tStar:
			if unpacked {
				p.failHere("iterable argument unpacking follows keyword argument unpacking")
			}
			p.push(p.looseUnpacking(Starred))
		default:
			if unpacked && misplaced == "" {
				misplaced = "positional argument follows keyword argument unpacking"
			} else if named && misplaced == "" {
				misplaced = "positional argument follows keyword argument"
			}
			p.push(p.positionalArgument())
		}
		if p.atComprehension() {
			p.generatorArgument(open, mark, isCall)
			return
		}
		if !p.accept(tComma) {
			break
		}
	}
	if misplaced != "" && p.tok == tRParen {
		p.failHere(misplaced)
	}
	p.leave(tRParen)
}

func (p *parser) keywordArgument() ID {
	start := p.here()
	name := p.leaf(Ident)
	p.next()
	if p.tok == tComma || p.tok == tRParen {
		p.fail(start, "expected argument value expression")
	}
	return p.node(Keyword, start, name, p.expression())
}

func (p *parser) positionalArgument() ID {
	id := p.walrusOrExpression()
	if p.tok == tAssign {
		if kind := p.Kind(id); kind == True || kind == False || kind == NoneLiteral {
			p.fail(p.start(id), "cannot assign to %s", p.describe(id))
		}
		p.fail(p.start(id), `expression cannot contain assignment, perhaps you meant "=="?`)
	}
	return id
}

// generatorArgument makes the argument just pushed the element of a generator that shares the call's parentheses.
func (p *parser) generatorArgument(open uint32, mark int, isCall bool) {
	element := p.stack[len(p.stack)-1]
	alone := len(p.stack) == mark+1
	if kind := p.Kind(element); kind == Keyword || kind == DoubleStarred || !isCall {
		p.unexpected()
	}
	p.clauses(element)
	if !alone || p.tok == tComma {
		p.fail(p.start(element), "Generator expression must be parenthesized")
	}
	if p.isBare(element, NamedExpr) {
		p.need("An unparenthesized assignment expression in a generator argument", 9, p.start(element))
	}
	p.leave(tRParen)
	p.push(p.flag(p.reduce(GeneratorExp, open, mark), FlagParenthesized))
}

func (p *parser) indexes() ID {
	start := p.here()
	first := p.index()
	if p.tok != tComma && p.Kind(first) != Starred {
		return first
	}
	mark := len(p.stack)
	p.push(first)
	for p.accept(tComma) && p.tok != tRBracket {
		p.push(p.index())
	}
	return p.reduce(Tuple, start, mark)
}

func (p *parser) index() ID {
	start, lower := p.here(), None
	if p.tok == tStar {
		p.need("Unpacking in a subscript", 11, start)
		return p.looseUnpacking(Starred)
	}
	if p.tok != tColon {
		lower = p.namedExpression()
		if p.isBare(lower, NamedExpr) {
			p.need("An unparenthesized assignment expression in a subscript", 10, start)
			return lower
		}
	}
	if !p.accept(tColon) {
		return lower
	}
	upper, step := p.sliceBound(), None
	if p.accept(tColon) {
		step = p.sliceBound()
	}
	return p.node(Slice, start, lower, upper, step)
}

func (p *parser) sliceBound() ID {
	if !startsExpression[p.tok] {
		return None
	}
	return p.expression()
}
