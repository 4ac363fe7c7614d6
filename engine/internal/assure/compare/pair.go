package compare

import "slices"

// pairing is a matching between the items of two unordered lists. Sorting alone does not line them up:
// a tolerance or an exclusion lets items agree that sort far apart, and one extra item shifts all after it.
type pairing struct {
	differ
	sources, targets []*node
	// owners has each target's source, or -1.
	owners  []int
	visited []int
}

// pair returns the partner of each source, which is nil if none is left, and then the targets left over.
func (d differ) pair(sources, targets []*node) []*node {
	p := &pairing{d, sources, targets, slices.Repeat([]int{-1}, len(targets)), make([]int, len(targets))}
	var unpaired []int
	for i := range sources {
		if i < len(targets) && p.agree(i, i) {
			p.owners[i] = i
		} else {
			unpaired = append(unpaired, i)
		}
	}
	for _, i := range p.pairIdentical(unpaired) {
		p.augment(i, i+1)
	}
	partners := make([]*node, len(sources))
	var spare []*node
	for j, i := range p.owners {
		if i >= 0 {
			partners[i] = targets[j]
		} else {
			spare = append(spare, targets[j])
		}
	}
	for i := range partners {
		if partners[i] == nil && len(spare) > 0 {
			partners[i], spare = spare[0], spare[1:]
		}
	}
	return append(partners, spare...)
}

// pairIdentical pairs items by their compared parts in linear time, and returns the sources that remain.
func (p *pairing) pairIdentical(unpaired []int) []int {
	if len(unpaired) == 0 {
		return nil
	}
	free := map[string][]int{}
	for j, owner := range p.owners {
		if owner < 0 {
			k := p.targets[j].likeness(nil)
			free[k] = append(free[k], j)
		}
	}
	return slices.DeleteFunc(unpaired, func(i int) bool {
		k := p.sources[i].likeness(nil)
		if len(free[k]) == 0 || !p.agree(i, free[k][0]) {
			return false
		}
		p.owners[free[k][0]], free[k] = i, free[k][1:]
		return true
	})
}

// augment finds a source a partner, and moves others to make room if need be. round marks the targets it has been to.
func (p *pairing) augment(i, round int) bool {
	for _, wantsFree := range []bool{true, false} {
		for step := range p.targets {
			j := (i + step) % len(p.targets)
			if *p.work--; *p.work < 0 {
				return false
			} else if p.visited[j] == round || (p.owners[j] < 0) != wantsFree || !p.agree(i, j) {
				continue
			}
			if p.visited[j] = round; wantsFree || p.augment(p.owners[j], round) {
				p.owners[j] = i
				return true
			}
		}
	}
	return false
}

func (p *pairing) agree(i, j int) bool {
	const costInSteps = 10
	*p.work -= costInSteps
	return differ{work: p.work, report: func(d difference) bool { return d.excludedBy() != "" }}.diff("", p.sources[i], p.targets[j])
}
