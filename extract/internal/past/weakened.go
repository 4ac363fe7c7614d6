package past

import (
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/python"
)

func (d definition) isTest() bool {
	return d.function() != nil && strings.HasPrefix(d.name, "test") && d.File.IsTest()
}

// skipWords are those by which pytest and unittest skip a test, or expect it to fail.
var skipWords = []string{"skip", "skipif", "skipIf", "skipUnless", "skipTest", "SkipTest", "importorskip", "xfail", "expectedFailure"}

// skips counts the ways in which a test may be skipped by its own text, or by the decorators of its classes.
func (d definition) skips() int {
	count := skipsIn(d.File, d.Node)
	for node := d.File.Parent(d.Node); node != syntax.None; node = d.File.Parent(node) {
		if d.File.Kind(node) == syntax.ClassDef {
			count += skipsIn(d.File, d.File.Kid(node, 1))
		}
	}
	return count
}

// skipsIn leaves out the definitions below a node. So for a module, it counts what holds for all its tests.
func skipsIn(f *world.File, top syntax.ID) (count int) {
	python.Walk(f.Tree, top, func(node syntax.ID) bool {
		if kind := f.Kind(node); (kind == syntax.Name || kind == syntax.Attribute) && slices.Contains(skipWords, python.LastName(f.Tree, node)) {
			owner := python.LastName(f.Tree, f.Kid(node, 0))
			// A cursor has a `skip` too, and a variable may be called so.
			if python.LastName(f.Tree, node) != "skip" || slices.Contains([]string{"pytest", "mark", "unittest"}, owner) || kind == syntax.Name && python.IsCallee(f.Tree, node) {
				count++
			}
		}
		return node == top || !world.IsDefinition(f.At(node))
	})
	return count
}
