// Package infer works out, on demand, the types of expressions: across the project, its installed
// packages and the standard library. It reports what it sees and judges nothing.
package infer

import (
	"github.com/hc/hc/extract/internal/memo"
	"github.com/hc/hc/extract/internal/world"
)

// Evaluator answers questions about a World, on one goroutine. It evaluates expressions itself, and has a
// part for each other job. The parts call each other, as a type can depend on any of them.
type Evaluator struct {
	World *world.World
	// Stack is what this evaluator is working on, and the answers that it cannot share.
	Stack *memo.Stack

	Operators  Operators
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
	mode   mode
	byMode *[2]Evaluator
}

type mode uint8

const (
	quick mode = iota
	thorough
)

// New returns a quick evaluator that has seen no cycle yet.
func New(w *world.World) *Evaluator {
	stack, both := new(memo.Stack), new([2]Evaluator)
	for m := range both {
		e := &both[m]
		*e = Evaluator{
			World: w, Stack: stack, mode: mode(m), byMode: both,
			Operators: Operators{e}, Variables: Variables{e}, Modules: Modules{e}, Classes: Classes{e}, Members: Members{e},
			Calls: Calls{e}, Generics: Generics{e}, Overloads: Overloads{e}, Decorators: Decorators{e}, Patterns: Patterns{e},
			Dynamic: Dynamic{e}, Search: Search{e}, Libraries: Libraries{e},
		}
	}
	return &both[quick]
}

// Quick returns the evaluator that searches no other file.
func (e *Evaluator) Quick() *Evaluator { return &e.byMode[quick] }

// Thorough returns the evaluator that also weighs subclasses and stores from elsewhere.
func (e *Evaluator) Thorough() *Evaluator { return &e.byMode[thorough] }

// IsThorough tells the two apart.
func (e *Evaluator) IsThorough() bool { return e.mode == thorough }
