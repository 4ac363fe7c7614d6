// Package grammar parses Python with tree-sitter, within limits that keep it from crashing or hanging.
package grammar

/*
#include <stddef.h>
void ts_set_allocator(void *(*)(size_t), void *(*)(size_t, size_t), void *(*)(void *, size_t), void (*)(void *));
*/
import "C"

import (
	"strings"
	"sync"

	sitter "github.com/tree-sitter/go-tree-sitter"
	python "github.com/tree-sitter/tree-sitter-python/bindings/go"
)

// mostIndents keeps the state of the grammar's scanner within its buffer, which it would overrun.
const mostIndents = 200

// Language returns the grammar.
var Language = sync.OnceValue(func() *sitter.Language {
	// The binding sends each allocation through Go, only to call the same malloc.
	C.ts_set_allocator(nil, nil, nil, nil)
	return sitter.NewLanguage(python.Language())
})

// Limits bound the work on one text.
type Limits struct {
	// Chunk is the size of one read. The scanner reads ahead over comments again and again, which no step counts,
	// and each read is kept until the end.
	Chunk, Reads int
	// Steps is in hundreds of the parser's operations. Stop is asked after each.
	Steps int
	Stop  func() bool
}

// Parse returns a tree that the caller closes, or nil for a text that is past a limit.
func Parse(text string, limits Limits) *sitter.Tree {
	if countIndents(text) > mostIndents {
		return nil
	}
	language, parser := Language(), sitter.NewParser()
	defer parser.Close()
	if parser.SetLanguage(language) != nil {
		return nil
	}
	options := &sitter.ParseOptions{ProgressCallback: func(sitter.ParseState) bool {
		limits.Steps--
		return limits.Steps < 0 || limits.Reads < 0 || limits.Stop()
	}}
	tree := parser.ParseWithOptions(func(offset int, _ sitter.Point) []byte {
		if limits.Reads--; limits.Reads < 0 || offset >= len(text) {
			return nil
		}
		return []byte(text[offset:min(len(text), offset+limits.Chunk)])
	}, nil, options)
	// The binding never lets go of the options.
	options.ProgressCallback = nil
	if tree != nil && limits.Reads < 0 {
		tree.Close()
		return nil
	}
	return tree
}

// countIndents bounds from above how many widths of indentation a text has.
func countIndents(text string) int {
	seen, continued := map[string]bool{}, 0
	for line := range strings.Lines(text) {
		code := strings.TrimLeft(line, " \t\f")
		if seen[line[:len(line)-len(code)]] = true; strings.HasPrefix(code, `\`) {
			continued++
		}
	}
	return len(seen) + continued
}
