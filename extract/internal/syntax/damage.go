package syntax

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"
)

// Damage is a run of statements that do not parse, and what their tokens show that they could do.
// In a tree it stands as an assignment of a Damaged value to all that it could bind.
type Damage struct {
	Span
	// Binds holds the names that it could bind in its own scope.
	Binds         []Span
	Stores, Reads []Access
	// Members holds the names that it could give to a class or object that cannot be told.
	Members []string
	// Globals holds the names that it could give the module from within another scope; "*" is any.
	Globals []string
	// OpensClass says that it could give the class around it any name.
	OpensClass bool
	// MayReturn is set within a function. Exits says that the next statement is not reached.
	MayReturn, Exits bool
	// Python2 says that it is written in a form that only Python 2 has.
	Python2 bool
	// Node is its Damaged node.
	Node ID
}

// Access is `Object.Name`. Object is empty for a plain name, and for an object that is not one.
type Access struct {
	Object, Name Span
	IsAttribute  bool
}

// Placeholder marks the start of a damaged statement in the text that ParseAround reads.
const Placeholder = '$'

// Obstacle is the first error that ParseAround met.
type Obstacle struct {
	Offset  uint32
	Message string
	// Statements holds the offset at which each logical line starts, as far as the text could be read.
	Statements []uint32
}

// ParseAround parses a source of which blanked is a copy with a Placeholder and spaces for each damage.
// Those are in order. It also accepts a header that lacks only its colon.
func ParseAround(source, blanked string, damage []Damage) (*Tree, *Obstacle) {
	p := acquire(blanked, false)
	defer p.release()
	p.Source, p.Damage, p.lenient = source, slices.Clone(damage), true
	if f := p.run(); f != nil {
		return nil, &Obstacle{f.offset, f.message, p.logicalLines()}
	}
	return p.clone(), nil
}

func (p *parser) logicalLines() (starts []uint32) {
	fresh := true
	for _, t := range p.toks {
		switch t.kind {
		case tNewline:
			fresh = true
		case tIndent, tDedent, tEOF, tError:
		default:
			if fresh {
				starts, fresh = append(starts, t.start), false
			}
		}
	}
	if fresh && p.lexFault != nil {
		line := p.src[strings.LastIndexByte(p.src[:p.lexFault.offset], '\n')+1:]
		starts = append(starts, uint32(len(p.src)-len(strings.TrimLeft(line, " \t\f"))))
	}
	return starts
}

// DamageAt returns the damage that holds an offset, or nil.
func (t *Tree) DamageAt(offset uint32) *Damage {
	i, _ := slices.BinarySearchFunc(t.Damage, offset, func(d Damage, offset uint32) int { return cmp.Compare(d.End-1, offset) })
	if i < len(t.Damage) && t.Damage[i].Start <= offset {
		return &t.Damage[i]
	}
	return nil
}

// IsDamaged reports whether a node starts within a damaged statement.
func (t *Tree) IsDamaged(id ID) bool {
	return len(t.Damage) > 0 && id != t.Root && t.DamageAt(t.Nodes[id].Start) != nil
}

// damaged pushes the statements that stand for a damage.
func (p *parser) damaged(d *Damage) {
	p.next()
	p.expect(tNewline)
	over := func(span Span, kind Kind, kids ...ID) ID {
		id := p.node(kind, span.Start, kids...)
		p.Nodes[id].End = span.End
		if (kind == Name || kind == Ident) && utf8.RuneCountInString(p.Text(id)) != len(p.Text(id)) {
			p.respell(id)
		}
		return id
	}
	access := func(a Access) ID {
		switch {
		case !a.IsAttribute:
			return over(a.Name, Name)
		case a.Object == Span{}:
			return over(a.Name, Attribute, over(a.Name, Damaged), over(a.Name, Ident))
		}
		return over(Span{a.Object.Start, a.Name.End}, Attribute, over(a.Object, Name), over(a.Name, Ident))
	}
	var targets, reads []ID
	for _, name := range d.Binds {
		targets = append(targets, p.flag(over(name, Name), FlagStore))
	}
	for _, store := range d.Stores {
		targets = append(targets, p.flag(access(store), FlagStore))
	}
	for _, read := range d.Reads {
		reads = append(reads, access(read))
	}
	if d.Node = over(d.Span, Damaged, reads...); len(targets) == 0 {
		p.push(over(d.Span, ExprStmt, d.Node))
	} else {
		p.push(over(d.Span, Assign, append(targets, d.Node)...))
	}
	if d.MayReturn {
		p.push(over(d.Span, If, over(d.Span, Damaged), over(d.Span, Block, over(d.Span, Return, over(d.Span, Damaged))), None))
	}
	if d.Exits {
		p.push(over(d.Span, Raise, over(d.Span, Damaged), None))
	}
}
