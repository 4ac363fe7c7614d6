package syntax

import (
	"cmp"
	"strings"
)

const invalidSyntax = "invalid syntax"

func (p *parser) fail(offset uint32, format string, args ...any) {
	panic(faultf(offset, format, args...))
}

// failHere rejects the current token.
func (p *parser) failHere(message string) { panic(&fault{offset: p.here(), message: message}) }

// unexpected rejects the current token, in the words that fit what precedes it.
func (p *parser) unexpected() {
	switch p.tok {
	case tIndent:
		panic(&fault{offset: p.here(), message: "unexpected indent", final: true})
	case tDedent:
		panic(&fault{offset: p.here(), message: "unexpected unindent", final: true})
	}
	if last := p.lastExpression(); last != None && startsExpression[p.tok] {
		word, _, _ := strings.Cut(p.Text(last), ".")
		isName := p.isBare(last, Name)
		switch {
		case isName && (word == "print" || word == "exec"):
			p.fail(p.start(last), "Missing parentheses in call to '%s'. Did you mean %[1]s(...)?", word)
		case isName && p.tok == tString, word == "match", word == "case", word == "type", word == "_":
		case p.inBrackets():
			p.fail(p.start(last), "invalid syntax. Perhaps you forgot a comma?")
		}
	}
	p.failHere(invalidSyntax)
}

// lastExpression returns the operand that ends just before the current token, or None.
func (p *parser) lastExpression() ID {
	id := ID(len(p.Nodes) - 1)
	for id != None {
		switch kind := p.Kind(id); {
		case kind == Keyword, kind == Pair, kind == Starred, kind == DoubleStarred, kind == IfExp, kind == Lambda,
			kind == NamedExpr, kind == Param, kind == Slice, kind == ExprStmt, kind == Assign, kind == Return, p.isBare(id, Tuple):
			kids := p.Kids(id)
			id = kids[len(kids)-1]
		case kind < Name || kind > Ellipsis || kind == CompFor:
			return None
		case p.Nodes[id].End == p.toks[p.pos-1].end, p.toks[p.pos-1].kind == tRParen && p.Has(id, FlagParenthesized):
			return id
		default:
			return None
		}
	}
	return None
}

func (p *parser) inBrackets() bool {
	depth := 0
	for _, t := range p.toks[:p.pos] {
		depth += t.kind.nesting()
	}
	return depth > 0
}

// preferLexFault chooses between the parser's fault and the lexer's. CPython holds that a bad token
// anywhere, or a bracket left open on an earlier line, explains more than a broken rule does.
func (p *parser) preferLexFault(f *fault) *fault {
	switch {
	case p.lexFault == nil:
		return f
	case p.tok == tError:
		return p.lexFault
	case f.final:
		return f
	case !p.quiet && p.fstringDepth == 0:
		return p.lexFault
	case len(p.brackets) > 0:
		open, reached := p.brackets[len(p.brackets)-1], p.here()
		if open < reached && strings.Contains(p.src[open:reached], "\n") {
			return p.unclosed()
		}
	}
	return f
}

// rejectEquals explains an `=` after an expression where no assignment can stand.
func (p *parser) rejectEquals(left ID) {
	if !startsExpression[p.peek()] {
		p.unexpected()
	}
	if p.isBare(left, Name) {
		p.fail(p.start(left), "invalid syntax. Maybe you meant '==' or ':=' instead of '='?")
	}
	if p.mayMeanEquality(left) {
		p.fail(p.start(left), "cannot assign to %s here. Maybe you meant '==' instead of '='?", p.describe(left))
	}
	p.unexpected()
}

func (p *parser) mayMeanEquality(left ID) bool {
	switch p.Kind(left) {
	case List, Tuple, GeneratorExp, True, False, NoneLiteral, Starred:
		return false
	case Compare, BoolOp, IfExp, Lambda, Yield, YieldFrom:
		return p.Has(left, FlagParenthesized)
	}
	return p.Op(left) != OpNot
}

var descriptions = [MatchOr + 1]string{
	Name: "name", Attribute: "attribute", Subscript: "subscript", Starred: "starred", Call: "function call",
	Compare: "comparison", NamedExpr: "named expression", Lambda: "lambda", IfExp: "conditional expression",
	Await: "await expression", Yield: "yield expression", YieldFrom: "yield expression",
	Tuple: "tuple", List: "list", Set: "set display", Dict: "dict literal",
	ListComp: "list comprehension", SetComp: "set comprehension", DictComp: "dict comprehension",
	GeneratorExp: "generator expression", FString: "f-string expression", TString: "t-string expression",
	Str: "literal", Bytes: "literal", Int: "literal", Float: "literal", Imaginary: "literal",
	True: "True", False: "False", NoneLiteral: "None", Ellipsis: "ellipsis",
}

// describe names an expression as CPython's messages do.
func (t *Tree) describe(id ID) string { return cmp.Or(descriptions[t.Kind(id)], "expression") }
