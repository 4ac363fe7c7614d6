package syntax

// check rejects a tree that is too tall for callers to walk by recursion.
func (p *parser) check() *fault {
	if len(p.Nodes) > maxHeight {
		depths := make([]int32, len(p.Nodes))
		for id := p.Root; id != None; id-- {
			if depths[id] = depths[p.Parent(id)] + 1; depths[id] > maxHeight {
				return tooDeep
			}
		}
	}
	return p.conflict()
}
