package infer

import "github.com/hc/hc/extract/internal/memo"

// Evaluator answers questions about a World, on one goroutine. It evaluates expressions itself, and has a
// part for each other job. The parts call each other, as a type can depend on any of them.
type Evaluator struct {
	World *World
	// Stack is what this evaluator is working on, and the answers that it cannot share.
	Stack *memo.Stack

	//FACETS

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

// NewEvaluator returns a quick evaluator that has seen no cycle yet.
func (w *World) NewEvaluator() *Evaluator {
	stack, both := new(memo.Stack), new([2]Evaluator)
	for m := range both {
		e := &both[m]
		*e = Evaluator{
			World: w, Stack: stack, mode: mode(m), byMode: both,
			//INIT
		}
	}
	return &both[quick]
}

// quick returns the evaluator that searches no other file.
func (e *Evaluator) quick() *Evaluator { return &e.byMode[quick] }

// Thorough returns the evaluator that also weighs subclasses and stores from elsewhere.
func (e *Evaluator) Thorough() *Evaluator { return &e.byMode[thorough] }

// IsThorough tells the two apart.
func (e *Evaluator) IsThorough() bool { return e.mode == thorough }
