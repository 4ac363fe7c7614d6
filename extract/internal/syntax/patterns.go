package syntax

// atMatchStatement tells the keyword `match` from a name: no simple statement ends in a colon.
func (p *parser) atMatchStatement() bool {
	if !p.atWord("match") || !startsExpression[p.peek()] {
		return false
	}
	if p.peek() == tName {
		return true
	}
	i := p.pos
	for !p.toks[i].kind.endsLine() {
		i++
	}
	return p.toks[i-1].kind == tColon
}

func (p *parser) matchStatement() ID {
	start, mark := p.here(), len(p.stack)
	p.need("The match statement", 10, start)
	p.next()
	at := p.here()
	subject := p.starNamedExpression()
	if p.tok == tComma {
		subject = p.bareTuple(at, subject, (*parser).starNamedExpression)
	} else if p.Kind(subject) == Starred {
		p.unexpected()
	}
	p.push(subject)
	p.colon()
	p.indent("'match' statement", start)
	for p.tok != tDedent {
		p.push(p.matchCase())
	}
	p.leave(tDedent)
	return p.compound(Match, start, p.pop(mark)...)
}

func (p *parser) matchCase() ID {
	start, mark := p.here(), len(p.stack)
	if !p.atWord("case") {
		p.unexpected()
	}
	p.next()
	at := p.here()
	pattern, guard := p.starPattern(), None
	if p.tok == tComma {
		p.push(pattern)
		for p.accept(tComma) && p.tok != tColon && p.tok != tIf {
			p.push(p.starPattern())
		}
		pattern = p.reduce(MatchSequence, at, mark)
	} else if p.Kind(pattern) == MatchStar {
		p.unexpected()
	}
	if p.accept(tIf) {
		guard = p.namedExpression()
	}
	return p.compound(Case, start, pattern, guard, p.block("'case' statement", start))
}

func (p *parser) starPattern() ID {
	start := p.here()
	if p.accept(tStar) {
		return p.node(MatchStar, start, p.capture())
	}
	return p.pattern()
}

// capture parses a name that a pattern binds; it is None for `_`.
func (p *parser) capture() ID {
	if p.atWord("_") {
		p.next()
		return None
	}
	return p.boundName()
}

func (p *parser) pattern() ID {
	start, mark := p.here(), len(p.stack)
	id := p.closedPattern()
	if p.tok == tPipe {
		p.push(id)
		for p.accept(tPipe) {
			p.push(p.closedPattern())
		}
		id = p.reduce(MatchOr, start, mark)
	}
	if !p.accept(tAs) {
		return id
	}
	if p.atWord("_") {
		p.failHere("cannot use '_' as a target")
	}
	if p.tok != tName {
		p.failHere("invalid pattern target")
	}
	return p.node(MatchAs, start, id, p.boundName())
}

func (p *parser) closedPattern() ID {
	start := p.here()
	switch p.tok {
	case tLParen:
		return p.sequencePattern(tRParen)
	case tLBracket:
		return p.sequencePattern(tRBracket)
	case tLBrace:
		return p.mappingPattern()
	case tName:
		if p.atWord("_") || p.peek() != tDot && p.peek() != tLParen {
			return p.node(MatchAs, start, None, p.capture())
		}
		name := p.dottedValue()
		if p.tok == tLParen {
			return p.classPattern(name)
		}
		return p.node(MatchValue, start, name)
	}
	return p.node(MatchValue, start, p.literal())
}

func (p *parser) dottedValue() ID {
	start := p.here()
	id := p.leaf(Name)
	for p.accept(tDot) {
		id = p.node(Attribute, start, id, p.name(Ident))
	}
	return id
}

func (p *parser) literal() ID {
	if p.tok.startsString() || p.tok == tNone || p.tok == tTrue || p.tok == tFalse {
		return p.atom()
	}
	start := p.here()
	negative := p.accept(tMinus)
	number := p.number()
	id := number
	if negative {
		id = p.withOp(p.node(UnaryOp, start, number), OpMinus)
	}
	if p.tok != tPlus && p.tok != tMinus {
		return id
	}
	if p.Kind(number) == Imaginary {
		p.fail(p.start(number), "real number required in complex literal")
	}
	op := infix[p.tok].op
	if p.next(); p.tok == tInt || p.tok == tFloat {
		p.failHere("imaginary number required in complex literal")
	}
	return p.withOp(p.node(BinOp, start, id, p.number()), op)
}

func (p *parser) number() ID {
	if p.tok != tInt && p.tok != tFloat && p.tok != tImaginary {
		p.unexpected()
	}
	return p.atom()
}

// sequencePattern parses a sequence in brackets, or one pattern in parentheses.
func (p *parser) sequencePattern(closer tok) ID {
	start, mark := p.here(), len(p.stack)
	p.enter()
	for p.tok != closer {
		id := p.starPattern()
		if closer == tRParen && len(p.stack) == mark && p.tok != tComma {
			if p.Kind(id) == MatchStar {
				p.unexpected()
			}
			p.leave(closer)
			return p.flag(id, FlagParenthesized)
		}
		p.push(id)
		if !p.accept(tComma) {
			break
		}
	}
	p.leave(closer)
	return p.reduce(MatchSequence, start, mark)
}

func (p *parser) mappingPattern() ID {
	start, mark := p.here(), len(p.stack)
	p.enter()
	for p.tok != tRBrace && p.tok != tDoubleStar {
		p.push(p.patternPair())
		if p.tok != tRBrace {
			p.expect(tComma)
		}
	}
	pairs, rest := p.group(mark), None
	if p.accept(tDoubleStar) {
		if p.atWord("_") {
			p.unexpected()
		}
		rest = p.boundName()
		p.accept(tComma)
	}
	p.leave(tRBrace)
	return p.node(MatchMapping, start, pairs, rest)
}

func (p *parser) patternPair() ID {
	start := p.here()
	var key ID
	if p.tok == tName && p.peek() == tDot {
		key = p.dottedValue()
	} else {
		key = p.literal()
	}
	p.expect(tColon)
	return p.node(Pair, start, key, p.pattern())
}

func (p *parser) classPattern(class ID) ID {
	mark, named := len(p.stack), false
	p.push(class)
	p.enter()
	for p.tok != tRParen {
		if start := p.here(); p.tok == tName && p.peek() == tAssign {
			named = true
			name := p.leaf(Ident)
			p.next()
			p.push(p.node(Keyword, start, name, p.pattern()))
		} else if p.push(p.pattern()); named {
			p.fail(start, "positional patterns follow keyword patterns")
		}
		if !p.accept(tComma) {
			break
		}
	}
	p.leave(tRParen)
	return p.reduce(MatchClass, p.start(class), mark)
}
