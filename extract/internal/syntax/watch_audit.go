//go:build audit

package syntax

// Watcher hears of each node that is looked at.
var Watcher = func(*Tree, ID) {}

// Watch tells the Watcher.
func (t *Tree) Watch(id ID) { Watcher(t, id) }
