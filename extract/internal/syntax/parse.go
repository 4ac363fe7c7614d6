package syntax

import (
	"slices"
	"strings"
	"sync"
)

// Limits on input.
const (
	// MaxBytes is the size of the largest source.
	MaxBytes = 16 << 20
	// MaxDepth is how deep brackets, unary operators, lambdas and blocks may nest.
	MaxDepth = 1000
	// maxHeight bounds a tree with flat chains (elif, a+b+c) counted in, so that callers may recurse.
	maxHeight = 20_000
	// maxPooledTokens keeps the buffers of a huge file out of the pool.
	maxPooledTokens = 1 << 20
)

// Parse parses a file. The tree may share memory with src, which must not change afterwards.
// The error is an *Error, ErrTooLarge, ErrTooDeep or ErrUnsupportedEncoding.
func Parse(src []byte) (*Tree, error) {
	var tree *Tree
	err := Skim(src, func(t *Tree) { tree = t.clone() })
	return tree, err
}

// Skim gives the verdict of Parse with almost no allocation. It calls visit if src is valid,
// and the tree is usable only until visit returns. Strings taken from it last as long as src does.
func Skim(src []byte, visit func(*Tree)) error {
	text, err := Decode(src)
	if err != nil {
		return err
	}
	p := acquire(text, false)
	defer p.release()
	if f := p.run(); f != nil {
		return f.asError(text)
	}
	visit(&p.Tree)
	return nil
}

// ParseExpression parses a string annotation, as if it stood inside brackets. Root is the expression.
func ParseExpression(text string) (*Tree, error) {
	if len(text) > MaxBytes {
		return nil, ErrTooLarge
	}
	text, err := validText(unixLines(text))
	if err != nil {
		return nil, err
	}
	p := acquire(text, true)
	defer p.release()
	if f := p.run(); f != nil {
		return nil, f.asError(text)
	}
	return p.clone(), nil
}

var parsers = sync.Pool{New: func() any { return new(parser) }}

func acquire(src string, bracketed bool) *parser {
	p := parsers.Get().(*parser)
	p.reset(src, bracketed)
	// Typical code has a token, and a node, for every seven or eight bytes. Growing by steps would leave
	// several times as much garbage.
	typical := min(len(src)/6, maxPooledTokens)
	p.toks = slices.Grow(p.toks[:0], typical)
	p.Tree = Tree{Source: src, Nodes: append(slices.Grow(p.Nodes[:0], typical), Node{}), kids: slices.Grow(p.kids[:0], typical), lineStarts: p.lineStarts[:0]}
	p.progress = progress{stack: p.stack[:0]}
	return p
}

func (p *parser) release() {
	if cap(p.toks) <= maxPooledTokens && cap(p.lineStarts) <= maxPooledTokens {
		p.src, p.Source, p.respelled, p.declared, p.Damage = "", "", nil, nil, nil
		p.checker.symbolTables = symbolTables{}
		parsers.Put(p)
	}
}

// run builds and checks p.Tree, or returns the fault that CPython would report.
func (p *parser) run() *fault {
	p.tokenize()
	if p.lexFault == tooDeep {
		return tooDeep
	}
	f := p.parseRoot()
	switch {
	case f == tooDeep:
		return f
	case p.overLimit != nil:
		return p.overLimit
	case f != nil:
		return p.preferLexFault(f)
	}
	if f := p.check(); f != nil {
		return f
	}
	p.finish()
	return nil
}

func (p *parser) parseRoot() (f *fault) {
	defer catch(&f)
	p.tok = p.toks[0].kind
	if p.bracketed {
		p.Root = p.starExpressions()
	} else {
		for p.tok != tEOF {
			p.statement()
		}
		p.Root = p.reduce(Module, 0, 0)
		p.Nodes[p.Root].End = uint32(len(p.src))
	}
	if p.tok != tEOF {
		p.unexpected()
	}
	return nil
}

func (p *parser) finish() {
	slices.SortStableFunc(p.features, func(a, b Feature) int { return int(a.Offset) - int(b.Offset) })
	p.Comments, p.Features, p.Retired = p.comments, p.features, p.retired
	for start := 0; ; {
		p.lineStarts = append(p.lineStarts, uint32(start))
		n := strings.IndexByte(p.src[start:], '\n')
		if n < 0 {
			return
		}
		start += n + 1
	}
}

// clone moves a tree out of pooled buffers.
func (t *Tree) clone() *Tree {
	c := *t
	c.Nodes, c.kids, c.lineStarts = exactCopy(t.Nodes), exactCopy(t.kids), exactCopy(t.lineStarts)
	c.measureLongLines()
	c.Comments, c.Features = exactCopy(t.Comments), exactCopy(t.Features)
	return &c
}

func exactCopy[T any](items []T) []T {
	if len(items) == 0 {
		return nil
	}
	out := make([]T, len(items))
	copy(out, items)
	return out
}
