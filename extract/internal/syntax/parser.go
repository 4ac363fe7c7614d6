package syntax

import "golang.org/x/text/unicode/norm"

// parser builds a Tree by recursive descent. It never backtracks.
type parser struct {
	lexer
	Tree
	progress
	checker checker
}

// progress is the parser's state within one source.
type progress struct {
	pos   int
	tok   tok  // the kind of toks[pos]
	stack []ID // children of the nodes that are under construction
	depth int  // of nesting
	chain int  // of recursion into elif, a**b**c and conditional expressions

	// declared holds every name in a global or nonlocal statement; no other needs a symbol table.
	declared  map[string]bool
	hasWalrus bool
	// allowsDiamond is set by `from __future__ import barry_as_FLUFL`.
	allowsDiamond bool
	// lenient is set by ParseAround.
	lenient bool
	// interactive is set by ParseCells.
	interactive bool
}

func (p *parser) next() {
	p.pos++
	p.tok = p.toks[p.pos].kind
}

func (p *parser) peek() tok { return p.toks[p.pos+1].kind }

// here returns where the current token starts.
func (p *parser) here() uint32 { return p.toks[p.pos].start }

func (p *parser) tokenText() string { return p.src[p.toks[p.pos].start:p.toks[p.pos].end] }

func (p *parser) atWord(word string) bool { return p.tok == tName && p.tokenText() == word }

func (p *parser) accept(kind tok) bool {
	if p.tok != kind {
		return false
	}
	p.next()
	return true
}

func (p *parser) expect(kind tok) {
	if p.tok != kind {
		p.unexpected()
	}
	p.next()
}

// enter steps past a token that starts a level of nesting.
func (p *parser) enter() {
	if p.depth++; p.depth > MaxDepth {
		panic(tooDeep)
	}
	p.next()
}

// leave ends a level of nesting at its closing token.
func (p *parser) leave(closer tok) {
	p.expect(closer)
	p.depth--
}

// extendChain counts one link of a chain that is parsed by recursion.
func (p *parser) extendChain() {
	if p.chain++; p.chain > maxHeight {
		panic(tooDeep)
	}
}

// leaf turns the current token into a node.
func (p *parser) leaf(kind Kind) ID {
	id, t := ID(len(p.Nodes)), &p.toks[p.pos]
	p.Nodes = append(p.Nodes, Node{})
	n := &p.Nodes[id]
	n.Kind, n.Start, n.End, n.kidsEnd = kind, t.start, t.end, uint32(len(p.kids))
	if t.respelled {
		p.respell(id)
	}
	p.next()
	return id
}

func (p *parser) respell(id ID) {
	if p.respelled == nil {
		p.respelled = map[ID]string{}
	}
	p.respelled[id] = norm.NFKC.String(p.Text(id))
	p.flag(id, FlagRespelled)
}

// name turns the current token, which must be a name, into a Name or Ident.
func (p *parser) name(kind Kind) ID {
	if p.tok != tName {
		p.unexpected()
	}
	return p.leaf(kind)
}

func (p *parser) boundName() ID { return p.flag(p.name(Name), FlagStore) }

// node makes a node that runs from start to the end of the last token read.
func (p *parser) node(kind Kind, start uint32, kids ...ID) ID {
	id := ID(len(p.Nodes))
	p.Nodes = append(p.Nodes, Node{})
	n := &p.Nodes[id]
	n.Kind, n.Start, n.End = kind, start, p.toks[max(p.pos-1, 0)].end
	n.kidsEnd = uint32(len(p.kids) + len(kids))
	for _, kid := range kids {
		p.kids = append(p.kids, kid)
		if kid != None {
			p.Nodes[kid].Parent = id
		}
	}
	return id
}

// compound makes a node that ends with its last child, not with the newline and dedents after it.
func (p *parser) compound(kind Kind, start uint32, kids ...ID) ID {
	id := p.node(kind, start, kids...)
	last := len(kids) - 1
	for kids[last] == None {
		last--
	}
	p.Nodes[id].End = p.Nodes[kids[last]].End
	return id
}

func (p *parser) push(id ID) { p.stack = append(p.stack, id) }

// pop removes the children pushed since mark. The result is good until the next push.
func (p *parser) pop(mark int) []ID {
	kids := p.stack[mark:]
	p.stack = p.stack[:mark]
	return kids
}

// reduce makes a node of the children pushed since mark.
func (p *parser) reduce(kind Kind, start uint32, mark int) ID {
	return p.node(kind, start, p.pop(mark)...)
}

// group makes a Group of the children pushed since mark, or None if there are none.
func (p *parser) group(mark int) ID {
	if len(p.stack) == mark {
		return None
	}
	return p.compound(Group, p.start(p.stack[mark]), p.pop(mark)...)
}

func (p *parser) start(id ID) uint32 { return p.Nodes[id].Start }

func (p *parser) flag(id ID, flags Flags) ID {
	p.Nodes[id].Flags |= flags
	return id
}

func (p *parser) withOp(id ID, op Op) ID {
	p.Nodes[id].Op = op
	return id
}

// isBare reports whether a node is of a kind, and not in parentheses.
func (p *parser) isBare(id ID, kind Kind) bool {
	return p.Kind(id) == kind && !p.Has(id, FlagParenthesized)
}
