package reads

import "slices"

// flatten leaves only the unions that an entry or several others refer to; the rest give their parts to their one user, and become nil.
// It returns which facts are still used.
func (g *graph) flatten() (used []bool) {
	// owner is one more than the number of the kept union to which each belongs, or 0 if nothing refers to it.
	owner := make([]uint32, len(g.unions))
	isKept := func(union int) bool { return owner[union] == uint32(union+1) }
	for _, places := range g.entries {
		for _, e := range places {
			if e.value != nil {
				owner[e.union] = e.union + 1
			}
		}
	}
	for union, parts := range slices.Backward(g.unions) {
		for _, part := range parts {
			switch i := part.index(); {
			case !part.isUnion() || owner[union] == 0:
			case owner[i] == 0:
				owner[i] = owner[union]
			case owner[i] != owner[union]:
				owner[i] = uint32(i + 1)
			}
		}
	}
	used = make([]bool, len(g.facts))
	// These have the owner for which a ref was last taken, and for which a subject's whole content was.
	taken, whole := make([]uint32, 2*max(len(g.facts), len(g.unions))), make([]uint32, len(g.subjects))
	var todo, flat []ref
	for union, parts := range g.unions {
		if !isKept(union) {
			continue
		}
		mark := owner[union]
		for todo, flat = append(todo, parts...), flat[:0]; len(todo) > 0; {
			part := todo[len(todo)-1]
			switch todo = todo[:len(todo)-1]; {
			case taken[part] == mark:
			case part.isUnion() && !isKept(part.index()):
				todo = append(todo, g.unions[part.index()]...)
			default:
				if flat = append(flat, part); !part.isUnion() && g.facts[part.index()].kind == Content {
					whole[g.facts[part.index()].subject] = mark
				}
			}
			taken[part] = mark
		}
		flat = slices.DeleteFunc(flat, func(part ref) bool {
			if part.isUnion() {
				return false
			}
			f := g.facts[part.index()]
			implied := f.kind != Content && whole[f.subject] == mark
			used[part.index()] = used[part.index()] || !implied
			return implied
		})
		g.unions[union] = append([]ref{}, flat...)
	}
	for union := range g.unions {
		if !isKept(union) {
			g.unions[union] = nil
		}
	}
	return used
}
