package repair

import (
	"slices"
)

// Import is one file's import of another.
type Import struct {
	File   string `json:"file"`
	Target string `json:"target_file"`
}

// Cycles returns the groups of files that reach each other, sorted. A recursive query would have to list every pair.
func Cycles(imports []Import) (cycles [][]string) {
	forward, backward := map[string][]string{}, map[string][]string{}
	for _, each := range imports {
		forward[each.File], backward[each.Target] = append(forward[each.File], each.Target), append(backward[each.Target], each.File)
	}
	seen := map[string]bool{}
	var visit func(links map[string][]string, file string, finished []string) []string
	visit = func(links map[string][]string, file string, finished []string) []string {
		if seen[file] {
			return finished
		}
		seen[file] = true
		for _, next := range links[file] {
			finished = visit(links, next, finished)
		}
		return append(finished, file)
	}
	var order []string
	for file := range forward {
		order = visit(forward, file, order)
	}
	// Kosaraju: from the file that finished last, the reversed links reach its own group and no other.
	clear(seen)
	for _, file := range slices.Backward(order) {
		if group := visit(backward, file, nil); len(group) > 1 {
			slices.Sort(group)
			cycles = append(cycles, group)
		}
	}
	slices.SortFunc(cycles, slices.Compare)
	return cycles
}
