package project

import (
	"path/filepath"
	"sync"
)

// Sealed holds the settings by which a project could hide a fault from hc, as they were at one moment.
// A project that is opened with it obeys those, whatever its files say now. Paths are from the root.
type Sealed struct {
	// Settings has each [tool.hc] by its folder, and Ignores each file of gitignore patterns.
	Settings map[string]any    `json:"settings"`
	Ignores  map[string]string `json:"ignores"`
	// Declared has the distributions that manifests named, and UnknownDependency if one was unreadable.
	Declared map[string]bool `json:"declared"`
	// Excuses counts, by file and then by text, the lines that end in an ignore comment.
	Excuses map[string]map[string]int `json:"excuses"`
	// Notebooks is false in a seal from before notebooks were checked, which goes on passing them over.
	Notebooks bool `json:"notebooks,omitempty"`

	recording bool
	mutex     sync.Mutex
}

// UnknownDependency stands for what an unreadable manifest may declare.
const UnknownDependency = "?"

// NewSealed returns settings that a project fills in with its own as it reads them.
func NewSealed() *Sealed {
	return &Sealed{Settings: map[string]any{}, Ignores: map[string]string{}, Declared: map[string]bool{}, Excuses: map[string]map[string]int{}, Notebooks: true, recording: true}
}

// asSealed returns the value under a key: the current one while recording, and else the recorded one.
func asSealed[V any](s *Sealed, values map[string]V, key string, current V, isEmpty bool) V {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.recording && !isEmpty {
		values[key] = current
	}
	return values[key]
}

func (p *Project) sealedSettings(dir string, current any) any {
	if s := p.opts.Sealed; s != nil {
		return asSealed(s, s.Settings, relative(p.Root, dir), current, current == nil)
	}
	return current
}

// ignorePatterns returns the text of a file of gitignore patterns. key names it in the seal.
func (f *folders) ignorePatterns(key, path string, exists bool) (text string) {
	if exists {
		text, _ = f.view.ReadText(path)
	}
	if s := f.sealed; s != nil {
		return asSealed(s, s.Ignores, relative(f.sealedRoot, key), text, text == "")
	}
	return text
}

// WasDeclared reports whether a dependency that is declared now was declared at sealing too.
func (p *Project) WasDeclared(name string) bool {
	s := p.opts.Sealed
	return s == nil || asSealed(s, s.Declared, name, true, false)
}

// IsSealed reports whether the project obeys or records Sealed settings.
func (p *Project) IsSealed() bool { return p.opts.Sealed != nil }

// SealedExcuses takes the count of each line of a file that ends in an ignore comment, and returns
// the counts at sealing. A file that was not there then gets those of the files that are gone, as it may be one of them.
func (p *Project) SealedExcuses(path string, current map[string]int) map[string]int {
	s := p.opts.Sealed
	if counts := asSealed(s, s.Excuses, relative(p.Root, path), current, len(current) == 0); counts != nil || s.recording {
		return counts
	}
	inherited := map[string]int{}
	for file, counts := range s.Excuses {
		if !p.Exists(filepath.Join(p.Root, file)) {
			for line, count := range counts {
				inherited[line] += count
			}
		}
	}
	return inherited
}
