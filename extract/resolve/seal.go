package resolve

import (
	"path/filepath"

	"github.com/hc/hc/extract/project"
)

// ReadSettings has the project read every setting that a seal records.
func (p *Program) ReadSettings() {
	files := p.project.Files()
	p.each(len(files), func(i int) {
		if files[i].Problem != "" {
			return
		}
		source := ""
		if f := p.world.File(files[i].Path); f.File != nil {
			source = f.Source
		}
		declared := p.project.Declared(files[i].Path, source)
		for _, dependency := range declared.All {
			p.project.WasDeclared(dependency.Name)
		}
		if declared.Incomplete {
			p.project.WasDeclared(project.UnknownDependency)
		}
	})
	// A project with no code yet still has manifests.
	for _, dependency := range p.project.Declared(filepath.Join(p.project.Root, "module.py"), "").All {
		p.project.WasDeclared(dependency.Name)
	}
}
