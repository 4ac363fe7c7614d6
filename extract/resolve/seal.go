package resolve

import (
	"path/filepath"
	"sync"

	"github.com/hc/hc/extract/internal/framework"
	"github.com/hc/hc/extract/project"
)

// ReadSettings has the project read every setting that a seal records. It returns, for each declared
// dependency, whether it is installed for every file that declares it.
func (p *Program) ReadSettings() (installed map[string]bool) {
	installed = map[string]bool{}
	var mutex sync.Mutex
	read := func(path, source string) {
		declared := p.world.Project.Declared(path, source)
		mutex.Lock()
		defer mutex.Unlock()
		for _, dependency := range declared.All {
			p.world.Project.WasDeclared(dependency.Name)
			if soFar, seen := installed[dependency.Name]; soFar || !seen {
				installed[dependency.Name] = dependency.Installed
			}
		}
		if declared.Incomplete {
			p.world.Project.WasDeclared(project.UnknownDependency)
		}
	}
	files := p.world.Project.Files()
	p.world.Workers.Each(len(files), func(i int) {
		if files[i].Problem != "" {
			return
		}
		source := ""
		if f := p.world.File(files[i].Path); f.File != nil {
			source = f.Source()
		}
		read(files[i].Path, source)
	})
	for _, file := range p.world.Project.FilesAndTemplates() {
		if project.IsTemplate(file.Path) {
			framework.TemplateIgnores(p.world.Project, file)
		}
	}
	// A project with no code yet still has manifests.
	read(filepath.Join(p.world.Project.Root, "module.py"), "")
	return installed
}
