package syntax

// definition parses a function or class with its decorators.
func (p *parser) definition() ID {
	start, mark := p.here(), len(p.stack)
	for p.accept(tAt) {
		at := p.here()
		decorator := p.namedExpression()
		if !p.isClassicDecorator(decorator) {
			p.need("A decorator that is not a dotted name or a call of one", 9, at)
		}
		p.push(decorator)
		p.expect(tNewline)
	}
	decorators := p.group(mark)
	if p.tok == tClass {
		return p.class(start, decorators)
	}
	return p.function(start, decorators)
}

func (p *parser) isClassicDecorator(id ID) bool {
	if p.isBare(id, Call) {
		id = p.Kid(id, 0)
	}
	for p.isBare(id, Attribute) {
		id = p.Kid(id, 0)
	}
	return p.isBare(id, Name)
}

func (p *parser) class(start uint32, decorators ID) ID {
	header, mark := p.here(), len(p.stack)
	p.next()
	name, typeParams := p.name(Ident), p.typeParameters()
	if p.tok == tLParen {
		p.arguments(false)
	}
	return p.compound(ClassDef, start, name, decorators, typeParams, p.group(mark), p.block("class definition", header))
}

func (p *parser) function(start uint32, decorators ID) ID {
	header := p.here()
	flags := p.asyncFlag()
	p.expect(tDef)
	name, typeParams := p.name(Ident), p.typeParameters()
	if p.tok != tLParen {
		p.failHere("expected '('")
	}
	p.enter()
	params := p.parameters(tRParen)
	p.leave(tRParen)
	returns := p.expressionAfter(tArrow)
	if p.tok != tColon && !p.lenient {
		p.failHere(expectedColon)
	}
	body := p.block("function definition", header)
	return p.flag(p.compound(FunctionDef, start, name, decorators, typeParams, params, returns, body), flags)
}

// signature is what a parameter list has shown so far.
type signature struct {
	mark      int
	annotated bool // false for a lambda
	slash     bool
	star      bool
	defaults  bool
	closed    bool // by **kwargs
}

// parameters parses those of a function or a lambda, up to the closing token.
func (p *parser) parameters(closer tok) ID {
	sig := signature{mark: len(p.stack), annotated: closer == tRParen}
	for p.tok != closer && p.tok != tFieldSpec {
		if sig.closed {
			p.failHere("arguments cannot follow var-keyword argument")
		}
		switch p.tok {
		case tSlash:
			p.slash(&sig)
		case tStar:
			p.starParameter(&sig, closer)
		case tDoubleStar:
			sig.closed = true
			p.push(p.parameter(&sig, ParamVarKeywords))
		default:
			kind := ParamNormal
			if sig.star {
				kind = ParamKeywordOnly
			}
			p.push(p.parameter(&sig, kind))
		}
		if !p.accept(tComma) {
			break
		}
	}
	if p.tok != closer && p.tok != tFieldSpec {
		p.unexpected()
	}
	return p.group(sig.mark)
}

func (p *parser) slash(sig *signature) {
	switch {
	case sig.slash:
		p.failHere("/ may appear only once")
	case sig.star:
		p.failHere("/ must be ahead of *")
	case len(p.stack) == sig.mark:
		p.failHere("at least one argument must precede /")
	}
	sig.slash = true
	for _, param := range p.stack[sig.mark:] {
		p.withOp(param, ParamPositionalOnly)
	}
	p.next()
}

func (p *parser) starParameter(sig *signature, closer tok) {
	if sig.star {
		p.failHere("* argument may appear only once")
	}
	sig.star = true
	next, after := p.peek(), p.toks[p.pos+2].kind
	switch {
	case next == closer, next == tComma && (after == closer || after == tDoubleStar):
		p.failHere("named arguments must follow bare *")
	case next == tComma:
		p.next()
	default:
		p.push(p.parameter(sig, ParamVarArgs))
	}
}

func (p *parser) parameter(sig *signature, kind Op) ID {
	start := p.here()
	if kind == ParamVarArgs || kind == ParamVarKeywords {
		p.next()
	}
	name, annotation := p.name(Ident), None
	if sig.annotated && p.accept(tColon) {
		if kind == ParamVarArgs && p.tok == tStar {
			p.need("Unpacking in the annotation of *args", 11, p.here())
			annotation = p.unpacking(Starred)
		} else {
			annotation = p.expression()
		}
	}
	value := p.parameterDefault(kind)
	if kind == ParamNormal && value == None && sig.defaults && (p.tok == tComma || p.tok == tRParen || p.tok == tColon) {
		p.fail(start, "parameter without a default follows parameter with a default")
	}
	sig.defaults = sig.defaults || value != None
	return p.withOp(p.node(Param, start, name, annotation, value), kind)
}

func (p *parser) parameterDefault(kind Op) ID {
	switch {
	case p.tok != tAssign:
	case kind == ParamVarArgs:
		p.failHere("var-positional argument cannot have default value")
	case kind == ParamVarKeywords:
		p.failHere("var-keyword argument cannot have default value")
	case p.peek() == tComma || p.peek() == tRParen:
		p.failHere("expected default value expression")
	}
	return p.expressionAfter(tAssign)
}

func (p *parser) typeAlias() ID {
	start := p.here()
	p.need("The type statement", 12, start)
	p.next()
	name, params := p.boundName(), p.typeParameters()
	p.expect(tAssign)
	return p.node(TypeAlias, start, name, params, p.expression())
}

func (p *parser) typeParameters() ID {
	if p.tok != tLBracket {
		return None
	}
	p.need("A type parameter list", 12, p.here())
	mark := len(p.stack)
	if p.enter(); p.tok == tRBracket {
		p.failHere("Type parameter list cannot be empty")
	}
	for more := true; more; more = p.accept(tComma) && p.tok != tRBracket {
		p.push(p.typeParameter())
	}
	p.leave(tRBracket)
	return p.group(mark)
}

func (p *parser) typeParameter() ID {
	start, kind, sort := p.here(), ParamNormal, ""
	if p.accept(tStar) {
		kind, sort = ParamVarArgs, "TypeVarTuple"
	} else if p.accept(tDoubleStar) {
		kind, sort = ParamVarKeywords, "ParamSpec"
	}
	name := p.name(Ident)
	if p.tok == tColon && kind != ParamNormal {
		p.failHere("cannot use bound with " + sort)
	}
	bound, value := p.expressionAfter(tColon), None
	if p.accept(tAssign) {
		p.need("A type parameter's default", 13, p.here())
		if kind == ParamVarArgs {
			value = p.starExpression()
		} else {
			value = p.expression()
		}
	}
	return p.withOp(p.node(TypeParam, start, name, bound, value), kind)
}
