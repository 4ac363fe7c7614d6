package resolve

import "github.com/hc/hc/extract/project"

// CountSymbols returns how many rows these files have in the symbols table.
func (p *Program) CountSymbols(files []project.File) (count int) {
	// Verifying reports the same fault.
	defer crashed(new(string))
	for _, file := range files {
		if file.Problem != "" {
			continue
		}
		if f := p.world.File(file.Path); f.File != nil {
			count += len(lister{f, file.Rel, p.world, p.world.NewEvaluator()}.symbols())
		}
	}
	return count
}
