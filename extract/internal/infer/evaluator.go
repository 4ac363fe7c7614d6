// Package infer works out, on demand, the types of expressions: across the project, its installed
// packages and the standard library. It reports what it sees and judges nothing.
package infer

import (
	"github.com/hc/hc/extract/internal/memo"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/schema"
)

// Evaluator answers questions about a World, on one goroutine. It evaluates expressions itself, and has a
// part for each other job. The parts call each other, as a type can depend on any of them.
type Evaluator struct {
	World *world.World
	// Stack is what this evaluator is working on, and the answers that it cannot share.
	Stack *memo.Stack

	Operators  Operators
	Specials   Specials
	Variables  Variables
	Modules    Modules
	Classes    Classes
	Members    Members
	Calls      Calls
	Generics   Generics
	Overloads  Overloads
	Decorators Decorators
	Patterns   Patterns
	Dynamic    Dynamic
	Search     Search
	Libraries  Libraries

	// mode is thorough when attributes are read with their overrides in subclasses and their
	// stores in other files. That searches the project, so it is for lookups that have failed.
	mode mode
	// depth is how many callers up an unannotated parameter is followed. Each step asks an evaluator of less
	// depth, so callers add no cycle.
	depth  int
	family *family
}

type mode uint8

const (
	quick mode = iota
	thorough
)

// The depths of the two traced evaluators. Up to nearDepth, only the callers in a function's own file count;
// from there on, those in the whole project do.
const (
	nearDepth     = 2
	deepestCaller = nearDepth + 3
)

// family holds the evaluators that share a stack, each made on first use.
type family struct {
	stack   memo.Stack
	members [deepestCaller + 1][2]*Evaluator
	// inTest is set when the question is about a test, for which the stores that tests make count too.
	inTest bool
}

// New returns a quick evaluator that has seen no cycle yet.
func New(w *world.World) *Evaluator { return new(family).member(w, quick, 0) }

// NewFor is New for questions about one file.
func NewFor(w *world.World, f *world.File) *Evaluator {
	return (&family{inTest: f.IsTest()}).member(w, quick, 0)
}

func (all *family) member(w *world.World, m mode, depth int) *Evaluator {
	if all.members[depth][m] == nil {
		e := &Evaluator{}
		*e = Evaluator{
			World: w, Stack: &all.stack, mode: m, depth: depth, family: all,
			Operators: Operators{e}, Specials: Specials{e}, Variables: Variables{e}, Modules: Modules{e}, Classes: Classes{e}, Members: Members{e},
			Calls: Calls{e}, Generics: Generics{e}, Overloads: Overloads{e}, Decorators: Decorators{e}, Patterns: Patterns{e},
			Dynamic: Dynamic{e}, Search: Search{e}, Libraries: Libraries{e},
		}
		all.members[depth][m] = e
	}
	return all.members[depth][m]
}

// Quick returns the evaluator that searches no other file.
func (e *Evaluator) Quick() *Evaluator { return e.family.members[0][quick] }

// Thorough returns the evaluator that also weighs subclasses and stores from elsewhere.
func (e *Evaluator) Thorough() *Evaluator { return e.family.member(e.World, thorough, e.depth) }

// Traced returns the evaluator that also infers unannotated parameters from their callers.
func (e *Evaluator) Traced() *Evaluator { return e.atDepth(deepestCaller) }

// TracedNearby is Traced, but sees only the callers in each function's own file, and so searches nothing.
func (e *Evaluator) TracedNearby() *Evaluator { return e.atDepth(nearDepth) }

// Untraced undoes Traced.
func (e *Evaluator) Untraced() *Evaluator { return e.atDepth(0) }

func (e *Evaluator) atDepth(depth int) *Evaluator { return e.family.member(e.World, e.mode, depth) }

func (e *Evaluator) nearer() *Evaluator {
	if e.depth == nearDepth+1 {
		return e.Untraced()
	}
	return e.atDepth(e.depth - 1)
}

// within returns the evaluator for a file's code: only the project's is traced, and the standard library has only declarations.
func (e *Evaluator) within(f *world.File) *Evaluator {
	switch {
	case f.Origin == schema.InStdlib:
		return e.Quick()
	case f.Origin == schema.Installed && e.depth > 0:
		return e.Untraced()
	default:
		return e
	}
}

// variants is the number of evaluators that may give different answers.
const variants = 3 * (deepestCaller + 1)

// variant is the index under which an evaluator's answers are kept. The quick one's is 0.
func (e *Evaluator) variant() int {
	if e.mode == thorough && e.family.inTest {
		return 3*e.depth + 2
	}
	return 3*e.depth + int(e.mode)
}

// IsThorough tells the two apart.
func (e *Evaluator) IsThorough() bool { return e.mode == thorough }
