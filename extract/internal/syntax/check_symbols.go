package syntax

import "strings"

// symbol is the set of things that one scope has done with one name.
type symbol uint16

const (
	symUsed symbol = 1 << iota
	symAssigned
	symAnnotated
	symImported
	symParameter
	symTypeParameter
	symGlobal
	symNonlocal
	symEscaping // bound by := from this comprehension

	symBound = symAssigned | symImported | symParameter | symTypeParameter
)

type symbolTable struct {
	kind    Kind
	outer   *symbolTable
	symbols map[string]symbol
}

// symbolTables tracks only the names that a rule can be about: those in a global or nonlocal
// statement, and those bound in a comprehension of a file that uses :=. Most files have none.
type symbolTables struct {
	watchesNames bool
	declared     map[string]bool
	// lengths has a bit set for the length, modulo 64, of each declared name.
	lengths uint64
	// mayMangle says that a declared name could have another spelling inside a class.
	mayMangle bool
	nonlocals []nonlocal
	spare     []symbolTable
}

type nonlocal struct {
	statement ID
	name      string
	table     *symbolTable
}

func (t *symbolTables) watch(declared map[string]bool, hasWalrus bool) {
	t.declared, t.watchesNames = declared, declared != nil || hasWalrus
	for name := range declared {
		t.lengths |= 1 << (len(name) % 64)
		t.mayMangle = t.mayMangle || isPrivate(name) || name[0] == '_' && strings.Contains(name[1:], "__")
	}
}

// newTable allocates in batches, since nearly every table stays empty.
func (t *symbolTables) newTable(kind Kind, outer *symbolTable) *symbolTable {
	if len(t.spare) == 0 {
		t.spare = make([]symbolTable, 32)
	}
	table := &t.spare[0]
	table.kind, table.outer, t.spare = kind, outer, t.spare[1:]
	return table
}

func isPrivate(name string) bool {
	return strings.HasPrefix(name, "__") && !strings.HasSuffix(name, "__")
}

// mangled returns a name as the innermost class stores it.
func (c *checker) mangled(id ID) string {
	// The cut keeps a huge class name from being copied for every private name.
	const longestClassName = 256
	name := c.Text(id)
	if !isPrivate(name) {
		return name
	}
	class := c.scope().class
	if class = strings.TrimLeft(class[:min(len(class), longestClassName)], "_"); class == "" {
		return name
	}
	return "_" + class + name
}

// note adds to what a scope has done with a name, and returns what it had done before.
func (c *checker) note(s *scope, id ID, use symbol) symbol {
	if !c.watchesNames {
		return 0
	}
	name := c.Text(id)
	isDeclared := c.lengths&(1<<(len(name)%64)) != 0 && c.declared[name] || c.mayMangle && name[0] == '_'
	if !isDeclared && (!s.isComprehension() || use == symUsed) {
		return 0
	}
	if s.table.symbols == nil {
		s.table.symbols = map[string]symbol{}
	}
	name = c.mangled(id)
	before := s.table.symbols[name]
	s.table.symbols[name] = before | use
	return before
}

func (c *checker) variable(id ID) {
	if c.Has(id, FlagStore|FlagDelete) {
		c.bind(id, symAssigned)
	} else if !c.place.inAnnotation {
		c.note(c.scope(), id, symUsed)
	}
}

func (c *checker) bind(id ID, how symbol) {
	c.forbidDebug(id)
	if c.note(c.scope(), id, how)&symEscaping != 0 {
		c.report(stageSymbols, id, "comprehension inner loop cannot rebind assignment expression target '%s'", c.Text(id))
	}
}

func (c *checker) annotate(id ID) {
	c.forbidDebug(id)
	switch before := c.note(c.scope(), id, symAssigned|symAnnotated); {
	case c.scope().kind == Module:
	case before&symGlobal != 0:
		c.report(stageSymbols, id, "annotated name '%s' can't be global", c.Text(id))
	case before&symNonlocal != 0:
		c.report(stageSymbols, id, "annotated name '%s' can't be nonlocal", c.Text(id))
	}
}

func (c *checker) declaration(id ID) {
	keyword, use := "global", symGlobal
	if c.Kind(id) == Nonlocal {
		keyword, use = "nonlocal", symNonlocal
	} else if c.interactive && c.scope().kind == Module {
		return
	}
	for _, ident := range c.Kids(id) {
		switch name, before := c.Text(ident), c.note(c.scope(), ident, use); {
		case before&symParameter != 0:
			c.report(stageSymbols, id, "name '%s' is parameter and %s", name, keyword)
		case before&symUsed != 0:
			c.report(stageSymbols, id, "name '%s' is used prior to %s declaration", name, keyword)
		case before&symAnnotated != 0:
			c.report(stageSymbols, id, "annotated name '%s' can't be %s", name, keyword)
		case before&symAssigned != 0:
			c.report(stageSymbols, id, "name '%s' is assigned to before %s declaration", name, keyword)
		case use == symNonlocal:
			c.nonlocals = append(c.nonlocals, nonlocal{id, c.mangled(ident), c.scope().table})
		}
	}
}

// resolveNonlocals runs after the walk, since a name may be bound below the function that declares it.
func (c *checker) resolveNonlocals() {
	for _, n := range c.nonlocals {
		switch binding := n.table.outer.binding(n.name); {
		case n.table.symbols[n.name]&symGlobal != 0:
			c.report(stageBindings, n.statement, "name '%s' is nonlocal and global", n.name)
		case n.table.kind == Module:
			c.report(stageBindings, n.statement, "nonlocal declaration not allowed at module level")
		case binding == 0:
			c.report(stageBindings, n.statement, "no binding for nonlocal '%s' found", n.name)
		case binding&symTypeParameter != 0:
			c.report(stageBindings, n.statement, "nonlocal binding not allowed for type parameter '%s'", n.name)
		}
	}
}

// binding returns how the nearest function that has a name binds it, or 0.
func (t *symbolTable) binding(name string) symbol {
	for ; t != nil && t.kind != Module; t = t.outer {
		switch s := t.symbols[name]; {
		case t.kind == ClassDef:
			if name == "__class__" || name == "__classdict__" {
				return symAssigned
			}
		case s&symGlobal != 0:
			return 0
		case s&symBound != 0 && s&symNonlocal == 0:
			return s
		}
	}
	return 0
}
