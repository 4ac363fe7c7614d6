package syntax

var leafKinds = [256]Kind{
	tName: Name, tInt: Int, tFloat: Float, tImaginary: Imaginary,
	tTrue: True, tFalse: False, tNone: NoneLiteral, tEllipsis: Ellipsis,
}

func (p *parser) atom() ID {
	if kind := leafKinds[p.tok]; kind != Invalid {
		return p.leaf(kind)
	}
	switch p.tok {
	case tString, tBytes, tFStart, tTStart:
		return p.strings()
	case tLParen:
		return p.parenthesized()
	case tLBracket:
		return p.list()
	case tLBrace:
		return p.braced()
	}
	p.unexpected()
	return None
}

func (p *parser) parenthesized() ID {
	start, mark := p.here(), len(p.stack)
	p.enter()
	if p.tok == tYield {
		id := p.yield()
		p.leave(tRParen)
		return p.flag(id, FlagParenthesized)
	}
	kind := Tuple
	if p.tok != tRParen {
		first := p.starNamedExpression()
		if p.tok == tRParen {
			if p.Kind(first) == Starred {
				p.parenthesizedStar(first)
			}
			p.leave(tRParen)
			return p.flag(first, FlagParenthesized)
		}
		kind = p.elements(first, Tuple, GeneratorExp, tRParen)
	}
	p.leave(tRParen)
	return p.flag(p.reduce(kind, start, mark), FlagParenthesized)
}

// parenthesizedStar lets `(*a)` pass as an element or an argument, as Python 3.8 does.
func (p *parser) parenthesizedStar(id ID) {
	const message = "cannot use starred expression here"
	if next := p.peek(); next != tComma && next.nesting() >= 0 && next != tAssign && next != tIn && next != tNewline {
		p.fail(p.start(id), message)
	}
	p.retire(8, p.start(id), message)
}

func (p *parser) list() ID {
	start, mark, kind := p.here(), len(p.stack), List
	p.enter()
	if p.tok != tRBracket {
		kind = p.elements(p.starNamedExpression(), List, ListComp, tRBracket)
	}
	p.leave(tRBracket)
	return p.reduce(kind, start, mark)
}

// elements pushes the children of a display or comprehension, and returns which of the two it is.
func (p *parser) elements(first ID, display, comprehension Kind, closer tok) Kind {
	p.push(first)
	if p.atComprehension() {
		p.clauses(first)
		return comprehension
	}
	for p.accept(tComma) && p.tok != closer {
		p.push(p.starNamedExpression())
	}
	if p.atComprehension() && display != Tuple {
		p.fail(p.start(first), "did you forget parentheses around the comprehension target?")
	}
	return display
}

// braced parses a dict or a set.
func (p *parser) braced() ID {
	start, mark, kind := p.here(), len(p.stack), Dict
	p.enter()
	switch at := p.here(); p.tok {
	case tRBrace:
	case tDoubleStar:
		kind = p.entries(p.unpacking(DoubleStarred))
	default:
		first := p.starNamedExpression()
		if p.tok == tColon && p.Kind(first) != Starred && !p.isBare(first, NamedExpr) {
			kind = p.entries(p.pair(at, first))
			break
		}
		kind = p.elements(first, Set, SetComp, tRBrace)
		for _, element := range p.stack[mark:] {
			if p.isBare(element, NamedExpr) {
				p.need("An unparenthesized assignment expression in a set", 9, p.start(element))
			}
		}
	}
	p.leave(tRBrace)
	return p.reduce(kind, start, mark)
}

// entries pushes the children of a Dict or DictComp, and returns which of the two it is.
func (p *parser) entries(first ID) Kind {
	p.push(first)
	if p.atComprehension() {
		p.clauses(first)
		return DictComp
	}
	for p.accept(tComma) && p.tok != tRBrace {
		if start := p.here(); p.tok == tDoubleStar {
			p.push(p.unpacking(DoubleStarred))
		} else {
			p.push(p.pair(start, p.expression()))
		}
	}
	return Dict
}

func (p *parser) pair(start uint32, key ID) ID {
	if !p.accept(tColon) {
		p.fail(p.Nodes[key].End, "':' expected after dictionary key")
	}
	switch p.tok {
	case tComma, tRBrace:
		p.fail(p.toks[p.pos-1].start, "expression expected after dictionary key and ':'")
	case tStar:
		p.failHere("cannot use a starred expression in a dictionary value")
	}
	return p.node(Pair, start, key, p.expression())
}

func (p *parser) atComprehension() bool { return p.tok == tFor || p.tok == tAsync && p.peek() == tFor }

// clauses pushes the CompFor nodes that follow a comprehension's element.
func (p *parser) clauses(element ID) {
	switch p.Kind(element) {
	case Starred:
		p.fail(p.start(element), "iterable unpacking cannot be used in comprehension")
	case DoubleStarred:
		p.fail(p.start(element), "dict unpacking cannot be used in dict comprehension")
	}
	for p.atComprehension() {
		start, mark := p.here(), len(p.stack)
		flags := p.asyncFlag()
		p.next()
		p.push(p.loopTargets())
		if !p.accept(tIn) {
			p.failHere("'in' expected after for-loop variables")
		}
		p.push(p.binary(precOr))
		for p.accept(tIf) {
			p.push(p.condition())
		}
		p.push(p.flag(p.reduce(CompFor, start, mark), flags))
	}
}

func (p *parser) condition() ID {
	if p.tok != tLambda {
		return p.binary(precOr)
	}
	p.retire(8, p.here(), invalidSyntax)
	return p.lambda((*parser).condition)
}

func (p *parser) asyncFlag() Flags {
	if p.accept(tAsync) {
		return FlagAsync
	}
	return 0
}

// strings parses adjacent string literals.
func (p *parser) strings() ID {
	start, mark, first := p.here(), len(p.stack), p.tok
	kind := Str
	for p.tok.startsString() {
		if (p.tok == tBytes) != (first == tBytes) {
			p.failHere("cannot mix bytes and nonbytes literals")
		}
		if (p.tok == tTStart) != (first == tTStart) {
			p.failHere("cannot mix t-string literals with string or bytes literals")
		}
		switch p.tok {
		case tBytes:
			kind = Bytes
		case tFStart:
			kind = FString
			p.fields("f-string")
		case tTStart:
			kind = TString
			p.need("A t-string", 14, p.here())
			p.fields("t-string")
		}
		p.next()
	}
	return p.reduce(kind, start, mark)
}

// fields pushes the expressions of the fields that follow the current token.
func (p *parser) fields(sort string) {
	p.next()
	for p.tok == tFieldOpen {
		p.enter()
		p.push(p.fieldExpression(sort))
		p.accept(tAssign)
		if p.tok == tBang {
			p.conversion(sort)
		}
		if p.tok == tFieldSpec {
			p.fields(sort)
		}
		if p.tok != tFieldClose && !startsExpression[p.tok] {
			p.failHere(sort + ": expecting '}'")
		}
		p.leave(tFieldClose)
	}
	if p.tok == tError {
		p.unexpected()
	}
}

func (p *parser) fieldExpression(sort string) ID {
	switch p.tok {
	case tFieldClose, tFieldSpec, tBang, tAssign:
		p.fail(p.here(), "%s: valid expression required before '%s'", sort, p.tokenText())
	}
	start, mark := p.here(), len(p.stack)
	id := p.assignedValue()
	if !p.atComprehension() || sort != "f-string" || p.isBare(id, Tuple) {
		return id
	}
	// Before PEP 701 a field was parsed inside implied parentheses.
	p.retire(11, p.here(), "f-string: expecting '=', or '!', or ':', or '}'")
	p.push(id)
	p.clauses(id)
	return p.reduce(GeneratorExp, start, mark)
}

func (p *parser) conversion(sort string) {
	bang := p.here()
	p.next()
	switch text := p.tokenText(); {
	case p.tok != tName:
		p.failHere(sort + ": invalid conversion character")
	case p.here() != bang+1:
		p.fail(bang, "%s: conversion type must come right after the exclamation mark", sort)
	case text != "s" && text != "r" && text != "a":
		p.fail(p.here(), "%s: invalid conversion character '%s': expected 's', 'r', or 'a'", sort, text)
	}
	p.next()
	if p.here() != bang+2 {
		p.need("Space after the conversion in an f-string field", 12, bang)
	}
}
