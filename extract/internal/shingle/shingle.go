// Package shingle reduces functions to sets of token pairs, and finds the sets that overlap most.
package shingle

import (
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/python"
)

// leastTokens is the size of the shortest body worth comparing: about three simple statements.
const leastTokens = 12

// Of returns the shingles of a def, sorted, or nil for a trivial one. A shingle is the hash of two
// adjacent tokens and of how often that pair came before.
//
// The tokens are the nodes of its parameters and body, in source order. Docstrings and annotations are
// left out. Its own name and its local variables all read the same, so renaming them changes nothing.
func Of(f *python.File, def syntax.ID) []uint64 {
	t := tokenizer{File: f, name: f.Text(f.Kid(def, 0))}
	t.add(f.Kid(def, 3))
	header := len(t.tokens)
	if t.add(f.Kid(def, 5)); len(t.tokens)-header-1 < leastTokens {
		return nil
	}
	shingles := make([]uint64, len(t.tokens)-1)
	for i := range shingles {
		shingles[i] = mix(t.tokens[i], t.tokens[i+1])
	}
	slices.Sort(shingles)
	var previous, repeats uint64
	for i, pair := range shingles {
		if repeats++; pair != previous {
			previous, repeats = pair, 0
		}
		shingles[i] = mix(pair, repeats)
	}
	slices.Sort(shingles)
	return shingles
}

func mix(a, b uint64) uint64 {
	const odd = 0x9e3779b97f4a7c15
	h := (a ^ a>>31) * odd
	h = (h ^ h>>29 ^ b) * odd
	return h ^ h>>32
}

type tokenizer struct {
	*python.File
	name   string
	tokens []uint64
}

func (t *tokenizer) add(root syntax.ID) {
	// A chain such as a + b + ... is as deep as it is long, so the walk keeps its own stack.
	for stack := []syntax.ID{root}; len(stack) > 0; {
		node := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		kind, kids := t.Kind(node), t.Kids(node)
		switch {
		case node == syntax.None || kind == syntax.ExprStmt && t.Kind(kids[0]) == syntax.Str:
			continue
		case kind == syntax.Param:
			kids = kids[2:]
		case kind == syntax.FunctionDef:
			kids = []syntax.ID{t.Kid(node, 1), t.Kid(node, 3), t.Kid(node, 5)}
		case kind == syntax.AnnAssign:
			kind, kids = syntax.Assign, []syntax.ID{kids[0], t.Kid(node, 2)}
		case kind == syntax.Attribute:
			kids = kids[:1]
		case kind == syntax.Keyword:
			kids = kids[1:]
		}
		form := uint64(t.Nodes[node].Flags&syntax.FlagAsync)<<16 | uint64(kind)<<8 | uint64(t.Op(node))
		t.tokens = append(t.tokens, mix(form, xxhash.Sum64String(t.word(node))))
		for _, kid := range slices.Backward(kids) {
			stack = append(stack, kid)
		}
	}
}

// word returns what tells a node from others of its kind.
func (t *tokenizer) word(node syntax.ID) string {
	switch t.Kind(node) {
	case syntax.Name:
		if t.Text(node) == t.name || t.isLocal(node) {
			return ""
		}
		return t.Text(node)
	case syntax.Attribute:
		return t.Text(t.Kid(node, 1))
	case syntax.Keyword:
		return t.Text(t.Kid(node, 0))
	case syntax.Str:
		text, _ := t.StringValue(node)
		return text
	case syntax.FString, syntax.TString:
		return strings.Join(t.StringParts(node), "{}")
	case syntax.Ident, syntax.Bytes, syntax.Int, syntax.Float, syntax.Imaginary:
		return t.Text(node)
	default:
		return ""
	}
}

func (t *tokenizer) isLocal(name syntax.ID) bool {
	symbol := t.ScopeAt(name).Lookup(t.Spelling(name))
	return symbol != nil && symbol.Scope.Kind >= python.FunctionScope &&
		!slices.ContainsFunc(symbol.Bindings, func(binding syntax.ID) bool { return t.Kind(binding) == syntax.Alias })
}
