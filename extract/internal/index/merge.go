package index

// Merge returns one group of the files of several, which answers in one search what would take one of each.
func Merge(groups []*Group) *Group {
	var paths []string
	var summaries [][]byte
	for _, g := range groups {
		paths = append(paths, g.paths...)
		for _, summary := range g.summaries {
			summaries = append(summaries, summary)
		}
	}
	return NewGroup(paths, summaries)
}
