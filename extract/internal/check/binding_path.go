package check

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/guard"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/types"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/python"
)

// path follows a scope's statements to a read, along the branches on which a name stays unbound. Most such paths
// cannot be taken, so it keeps to the evident ones:
//
//	(P1) Every loop runs, and a match or a chain of elifs covers all cases.
//	(P2) A branch that ends in a call may end there, unless the callee is known to return.
//	(P3) A test counts only if it is free to go either way: no other test reads the same variables.
//	(P4) A handler follows the last statement of its try block. Code for any exception follows the first binding too.
//
// Its state is the node at which the name was last left unbound, or None if it is bound.
type path struct {
	*observer
	symbol *python.Symbol
	read   syntax.ID
}

// evidentPath returns the branch or deletion through which a read finds its name unbound, or None.
func (o *observer) evidentPath(read syntax.ID, symbol *python.Symbol) syntax.ID {
	f, scope := o.file, symbol.Scope
	if !o.advice.paths || f.IsPlainlyBound(read, symbol) || !f.RunsInOrder(read, symbol) || len(scope.Stars) > 0 || len(symbol.Bindings) == 0 ||
		f.Kind(scope.Node) != syntax.FunctionDef && (scope != f.Module || f.IsNotebook()) || f.Flows[f.FlowAt(read)].Kind == python.FlowDead || guard.IsPostponed(f, read) {
		return syntax.None
	}
	body, state := f.Root, scope.Node
	if scope != f.Module {
		body = f.BodyOf(scope.Node)
	}
	if f.Kind(symbol.Bindings[0]) == syntax.Param {
		state = syntax.None
	}
	if fork := (path{o, symbol, read}).toRead(body, state); fork != scope.Node {
		return fork
	}
	return syntax.None
}

// toRead returns the state at the read, which lies under a node.
func (p path) toRead(node, state syntax.ID) syntax.ID {
	f := p.file
	if node == p.read {
		return state
	}
	kids := f.Kids(node)
	at := slices.IndexFunc(kids, func(kid syntax.ID) bool { return f.Contains(kid, p.read) })
	if at < 0 {
		return syntax.None
	}
	forked := p.isFork(state)
	switch f.Kind(node) {
	case syntax.Module, syntax.Block:
		state = p.through(kids[:at], state)
	case syntax.If, syntax.IfExp, syntax.BoolOp, syntax.Match, syntax.Assert:
		if p.binds(kids[0]) || at > 0 && forked && (f.Kind(node) == syntax.Match || slices.ContainsFunc(kids[:at], func(test syntax.ID) bool { return p.mayFollow(test, state) })) {
			return syntax.None
		}
	case syntax.For, syntax.While, syntax.ListComp, syntax.SetComp, syntax.DictComp:
		iterable := f.Kind(node) == syntax.For && at == 1
		if !iterable && (p.binds(node) || forked && f.Kind(node) != syntax.For) {
			return syntax.None
		}
	case syntax.Try:
		if at > 0 && (forked || p.binds(node)) {
			return p.toCleanup(node, kids[at], state)
		}
	default:
		if slices.ContainsFunc(kids, func(kid syntax.ID) bool {
			return kid != kids[at] && p.binds(kid) && f.Kind(node) != syntax.Assign && f.Kind(node) != syntax.AugAssign
		}) {
			return syntax.None
		}
	}
	return p.toRead(kids[at], state)
}

// toCleanup returns the state at a read in a finally block, or in a handler for every exception. (P4)
func (p path) toCleanup(try, part, state syntax.ID) syntax.ID {
	f := p.file
	if state != p.symbol.Scope.Node {
		return syntax.None
	}
	if part == f.Kid(try, 1) {
		handler := f.Kids(part)[slices.IndexFunc(f.Kids(part), func(each syntax.ID) bool { return f.Contains(each, p.read) })]
		if part = f.Kid(handler, 2); p.binds(f.Kid(handler, 1)) || !slices.Contains([]string{"", "Exception", "BaseException"}, f.Text(f.Kid(handler, 0))) {
			return syntax.None
		}
	}
	body := f.Kids(f.Kid(try, 0))
	if first := slices.IndexFunc(body, p.binds); first >= 0 {
		value := f.Kid(body[first], 1)
		acquires := f.Kind(body[first]) == syntax.Assign && (f.Kind(value) == syntax.Call || f.Kind(value) == syntax.Await)
		if !acquires || part == f.Kid(try, 2) || p.binds(f.Kid(try, 1)) || f.Has(p.read, syntax.FlagDelete) {
			return syntax.None
		}
		return p.toRead(part, body[first])
	}
	return p.toRead(part, try)
}

func (p path) isFork(state syntax.ID) bool {
	return state != syntax.None && state != p.symbol.Scope.Node
}

func (p path) binds(node syntax.ID) bool {
	f := p.file
	return slices.ContainsFunc(p.symbol.Bindings, func(binding syntax.ID) bool {
		declares := f.Kind(f.Parent(binding)) == syntax.AnnAssign && f.Kid(f.Parent(binding), 2) == syntax.None
		return f.Contains(node, binding) && !declares
	})
}

func (p path) has(node syntax.ID, test func(syntax.ID) bool) (found bool) {
	p.file.Walk(node, func(each syntax.ID) bool {
		found = found || test(each)
		return !found
	})
	return found
}

func (p path) isMention(node syntax.ID) bool {
	f := p.file
	return f.Kind(node) == syntax.Name && f.Text(node) == f.Text(p.read) && f.ScopeAt(node).Lookup(p.symbol.Name) == p.symbol
}

func (p path) isJump(node syntax.ID) bool {
	kind := p.file.Kind(node)
	return kind == syntax.Return || kind == syntax.Raise || kind == syntax.Continue || kind == syntax.Break
}

// through returns the state after some statements.
func (p path) through(statements []syntax.ID, state syntax.ID) syntax.ID {
	for _, statement := range statements {
		state = p.after(statement, state)
	}
	return state
}

func (p path) after(statement, state syntax.ID) syntax.ID {
	f := p.file
	kind, forked := f.Kind(statement), p.isFork(state)
	deletes := p.symbol.Deleted && p.has(statement, func(node syntax.ID) bool { return f.Has(node, syntax.FlagDelete) && p.isMention(node) })
	switch {
	case p.isJump(statement):
		return syntax.None
	case kind == syntax.Delete && deletes:
		return statement
	case !deletes && !p.binds(statement):
		// An earlier read fails first, and an earlier exit may be taken on just this path.
		leaves := func(node syntax.ID) bool {
			return p.isJump(node) || f.Kind(node) == syntax.Assert || node != statement && f.Kind(node) == syntax.ExprStmt && p.endsBranch(node) && p.mayNotReturn(node)
		}
		surely := statement
		if kind == syntax.If {
			surely = f.Kid(statement, 0)
		}
		if forked && kind != syntax.FunctionDef && (p.has(statement, leaves) || p.has(surely, p.isMention)) {
			return syntax.None
		}
		return state
	case kind == syntax.If:
		return p.afterIf(statement, state)
	case kind == syntax.Try:
		return p.afterTry(statement, state)
	case kind == syntax.With && !p.binds(f.Kid(statement, 0)):
		return p.through(f.Kids(f.Kid(statement, 1)), state)
	default:
		return syntax.None // (P1)
	}
}

// branch returns the state after one of a statement's branches, which is named by fork and may be absent.
func (p path) branch(block, fork, state syntax.ID) syntax.ID {
	f := p.file
	if state != syntax.None && !p.binds(block) {
		state = fork
	}
	statements := f.Kids(block)
	if f.Kind(block) == syntax.If {
		statements = []syntax.ID{block}
	}
	if len(statements) > 0 && p.mayNotReturn(statements[len(statements)-1]) {
		return syntax.None
	}
	return p.through(statements, state)
}

func (p path) afterIf(statement, state syntax.ID) syntax.ID {
	f := p.file
	test, orElse := f.Kid(statement, 0), f.Kid(statement, 2)
	if p.binds(test) || p.isFork(state) && (p.has(test, p.isMention) || p.mayFollow(test, state)) || !p.isFree(statement) {
		return syntax.None
	}
	taken := p.branch(f.Kid(statement, 1), statement, state)
	if orElse == syntax.None && f.Kind(f.Parent(statement)) == syntax.If {
		return taken // (P1)
	}
	return cmp.Or(taken, p.branch(orElse, statement, state))
}

func (p path) afterTry(statement, state syntax.ID) syntax.ID {
	f := p.file
	body := f.Kids(f.Kid(statement, 0))
	raised := p.through(body[:len(body)-1], state) // (P4)
	if last := body[len(body)-1]; p.binds(last) && slices.ContainsFunc(f.Kids(last), func(kid syntax.ID) bool { return f.Kind(kid) == syntax.Block }) {
		raised = syntax.None
	}
	state = p.branch(f.Kid(statement, 2), statement, p.branch(f.Kid(statement, 0), state, state))
	for _, handler := range f.Kids(f.Kid(statement, 1)) {
		if block := f.Kid(handler, 2); !p.binds(f.Kid(handler, 1)) {
			state = cmp.Or(state, p.branch(block, handler, raised))
		} else if start := p.symbol.Scope.Node; p.branch(block, start, start) != syntax.None {
			state = handler // Python deletes the name as the handler ends.
		}
	}
	return p.through(f.Kids(f.Kid(statement, 3)), state)
}

func (p path) endsBranch(statement syntax.ID) bool {
	block := p.file.Kids(p.file.Parent(statement))
	return block[len(block)-1] == statement
}

// mayNotReturn reports whether a statement may be the last by design: an assertion, a yield, or a call that may exit. (P2)
func (p path) mayNotReturn(statement syntax.ID) bool {
	f := p.file
	call := f.Kid(statement, 0)
	if f.Kind(call) == syntax.Await {
		call = f.Kid(call, 0)
	}
	if f.Kind(statement) != syntax.ExprStmt || f.Kind(call) != syntax.Call {
		return f.Kind(statement) == syntax.Assert || f.Kind(call) == syntax.Yield
	}
	return !p.e.Value(f, f.Kid(call, 0)).All(func(callee *types.Type) bool {
		if callee.Kind != types.FunctionObject {
			return false
		}
		text := callee.Func.File.Text(callee.Func.Node)
		return !slices.ContainsFunc([]string{"NoReturn", "Never", "raise", "exit", "abort", "fail", "assert"}, func(word string) bool { return strings.Contains(text, word) })
	})
}

// isFree reports whether nothing in sight ties the test of an if statement down. (P3)
func (p path) isFree(statement syntax.ID) bool {
	f := p.file
	test, chain := f.Kid(statement, 0), statement
	for f.Kind(f.Parent(chain)) == syntax.If {
		chain = f.Parent(chain)
	}
	if strings.Contains(f.Text(test), "__name__") || guard.IsSettled(p.e, f.At(test)) {
		return false
	}
	variables := variablesIn(f, test)
	for _, point := range f.Flows[:f.FlowAt(p.read)+1] {
		if point.Kind == python.FlowTrue && f.Scopes[point.Scope].Frame() == p.symbol.Scope && !f.Contains(chain, point.Node) && shareAny(variables, variablesIn(f, point.Node)) {
			return false
		}
	}
	return true
}

// mayFollow reports whether a test may keep the path through a fork from the read: it reads what that statement binds.
// One that reads what the statement tests has been seen to by (P3).
func (p path) mayFollow(test, fork syntax.ID) bool {
	f := p.file
	if f.Kind(test) == syntax.Block {
		return false
	}
	for f.Parent(fork) != f.Root && !f.Contains(f.Parent(fork), p.read) {
		fork = f.Parent(fork)
	}
	variables := variablesIn(f, test)
	return f.Kind(fork) != syntax.If || p.has(f.Parent(fork), func(node syntax.ID) bool {
		return f.Has(node, syntax.FlagStore) && slices.Contains(variables, f.Text(node))
	})
}

// variablesIn returns the names and chains of attributes that an expression reads, other than built-ins and self.
func variablesIn(f *world.File, expression syntax.ID) (variables []string) {
	f.Walk(expression, func(node syntax.ID) bool {
		text := f.Text(node)
		if f.Kind(node) == syntax.Name && text != "self" && f.ScopeAt(node).Lookup(text) != nil || f.Kind(node) == syntax.Attribute && f.Text(f.Kid(node, 0)) == "self" {
			variables = append(variables, text)
		}
		return true
	})
	return variables
}

func shareAny(some, others []string) bool {
	return slices.ContainsFunc(some, func(each string) bool { return slices.Contains(others, each) })
}
