package syntax

const expectedColon = "expected ':'"

// block parses a colon and the statements after it. The header, which starts at an offset, is named for errors.
func (p *parser) block(header string, headerStart uint32) ID {
	p.colon()
	mark := len(p.stack)
	if p.tok == tNewline {
		p.indent(header, headerStart)
		for p.tok != tDedent {
			p.statement()
		}
		p.leave(tDedent)
	} else {
		p.simpleStatements()
	}
	return p.compound(Block, p.start(p.stack[mark]), p.pop(mark)...)
}

func (p *parser) colon() {
	if p.lenient && p.tok == tNewline && p.peek() == tIndent {
		return
	}
	if p.tok == tNewline {
		p.failHere(expectedColon)
	}
	p.expect(tColon)
}

func (p *parser) indent(header string, headerStart uint32) {
	if p.expect(tNewline); p.tok != tIndent {
		p.fail(p.here(), "expected an indented block after %s on line %d", header, lineAt(p.src, int(headerStart)))
	}
	p.enter()
}

// clause parses a keyword that a block follows at once, or returns None if the keyword is not there.
func (p *parser) clause(keyword tok, header string) ID {
	start := p.here()
	if !p.accept(keyword) {
		return None
	}
	if p.tok != tColon {
		p.failHere(expectedColon)
	}
	return p.block(header, start)
}

func (p *parser) elseClause() ID { return p.clause(tElse, "'else' statement") }

func (p *parser) ifStatement(header string) ID {
	start := p.here()
	p.next()
	test := p.namedExpression()
	body := p.block(header, start)
	if p.tok != tElif {
		return p.compound(If, start, test, body, p.elseClause())
	}
	p.extendChain()
	otherwise := p.ifStatement("'elif' statement")
	p.chain--
	return p.compound(If, start, test, body, otherwise)
}

func (p *parser) whileStatement() ID {
	start := p.here()
	p.next()
	return p.compound(While, start, p.namedExpression(), p.block("'while' statement", start), p.elseClause())
}

func (p *parser) forStatement() ID {
	start := p.here()
	flags := p.asyncFlag()
	p.next()
	target := p.loopTargets()
	p.expect(tIn)
	iterable := p.starExpressions()
	p.noteBareUnpacking(iterable, "Unparenthesized unpacking in a for statement")
	return p.flag(p.compound(For, start, target, iterable, p.block("'for' statement", start), p.elseClause()), flags)
}

func (p *parser) withStatement() ID {
	start, mark := p.here(), len(p.stack)
	flags := p.asyncFlag()
	p.next()
	enclosed, open := p.atEnclosedItems(), p.here()
	if enclosed {
		p.enter()
	}
	for more := true; more; more = p.accept(tComma) && (!enclosed || p.tok != tRParen) {
		item := p.withItem()
		if enclosed && p.Kid(item, 1) != None {
			p.need("Parenthesizing the items of a with statement", 9, open)
		}
		p.push(item)
	}
	if enclosed {
		p.leave(tRParen)
	}
	return p.flag(p.compound(With, start, p.group(mark), p.block("'with' statement", start)), flags)
}

// atEnclosedItems tells the parentheses of `with (a, b as c):` from those of an expression.
func (p *parser) atEnclosedItems() bool {
	if p.tok != tLParen || p.peek() == tRParen {
		return false
	}
	depth, isExpression := 1, false
	i := p.pos + 1
	for ; depth > 0 && !p.toks[i].kind.endsLine(); i++ {
		kind, previous := p.toks[i].kind, p.toks[i-1].kind
		depth += kind.nesting()
		switch {
		case depth != 1:
		case kind == tAs:
			return true
		case kind == tFor, kind == tYield, kind == tWalrus, kind == tStar && (previous == tLParen || previous == tComma):
			isExpression = true
		}
	}
	return !isExpression && p.toks[i].kind == tColon
}

func (p *parser) withItem() ID {
	start := p.here()
	context, target := p.expression(), None
	if p.accept(tAs) {
		target = p.target(p.starExpression(), FlagStore)
	}
	return p.node(WithItem, start, context, target)
}

func (p *parser) tryStatement() ID {
	start := p.here()
	body := p.clause(tTry, "'try' statement")
	mark := len(p.stack)
	for p.tok == tExcept {
		if len(p.stack) > mark && p.Has(p.stack[mark], FlagStar) != (p.peek() == tStar) {
			p.failHere("cannot have both 'except' and 'except*' on the same 'try'")
		}
		p.push(p.handler())
	}
	handlers := p.group(mark)
	if handlers == None && p.tok != tFinally {
		p.failHere("expected 'except' or 'finally' block")
	}
	return p.compound(Try, start, body, handlers, p.elseClause(), p.clause(tFinally, "'finally' statement"))
}

func (p *parser) handler() ID {
	start, header := p.here(), "'except' statement"
	var flags Flags
	if p.next(); p.accept(tStar) {
		flags, header = FlagStar, "'except*' statement"
		p.need("except*", 11, start)
		if p.tok == tColon || p.tok == tNewline {
			p.failHere("expected one or more exception types")
		}
	}
	class, name := None, None
	if p.tok != tColon && p.tok != tNewline {
		class = p.exceptionClasses()
		if p.accept(tAs) {
			name = p.boundName()
		}
	}
	return p.flag(p.compound(Handler, start, class, name, p.block(header, start)), flags)
}

func (p *parser) exceptionClasses() ID {
	start := p.here()
	class := p.expression()
	if p.tok != tComma {
		return class
	}
	p.need("Listing exception types without parentheses", 14, start)
	class = p.bareTuple(start, class, (*parser).expression)
	if p.tok == tAs {
		p.fail(start, "multiple exception types must be parenthesized when using 'as'")
	}
	return class
}
