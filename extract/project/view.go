package project

import (
	"path/filepath"
	"strings"

	"github.com/hc/hc/extract/project/internal/disk"
)

// Overlay gives files other content than they have on disk, by absolute path. Nil content removes a file.
type Overlay = map[string][]byte

// Witness keeps what a project reads, and tells whether any of it has changed since.
type Witness = disk.Witness

// NewWitness returns a witness that takes unchanged files from an earlier one, which may be nil.
func NewWitness(earlier *Witness) *Witness { return disk.NewWitness(earlier) }

// Read returns a regular file of at most 16 MiB, or a larger notebook, as this snapshot sees it. The caller must not change it.
func (p *Project) Read(path string) ([]byte, error) { return p.folders.view.Read(path) }

// ReadText is Read for a text file in any common encoding. Its errors give the cause without the path.
func (p *Project) ReadText(path string) (string, error) { return p.folders.view.ReadText(path) }

// Holds reports whether only Read has a file's content: the disk may say otherwise.
func (p *Project) Holds(path string) bool { return p.folders.view.Holds(path) }

// IsOverlaid reports whether some files are not as the disk has them.
func (p *Project) IsOverlaid() bool { return len(p.opts.Overlay) > 0 }

// Note tells the witness of a file that is about to be read by other means than Read.
func (p *Project) Note(path string) { p.folders.view.Note(path) }

// Exists reports whether this snapshot has a file or folder at the path.
func (p *Project) Exists(path string) bool { return p.folders.view.KindOf(path) != disk.Missing }

// Names returns the names in a folder, sorted; none if it is missing.
func (p *Project) Names(dir string) ([]string, error) {
	folder, err := p.folders.view.List(dir)
	if err != nil && p.Exists(dir) {
		return nil, disk.Cause(err)
	}
	names := make([]string, len(folder.Entries))
	for i, entry := range folder.Entries {
		names[i] = entry.Name
	}
	return names, nil
}

// Pin reads the project's source files and manifests now, for its witness to keep.
func (p *Project) Pin() {
	for _, file := range p.Files() {
		if file.Problem == "" {
			_, _ = p.Read(file.Path)
			p.Declared(file.Path, "")
		}
	}
}

// MayRead reports whether a file of this name can matter to verifying: source, a manifest or ignore rules.
func MayRead(path string) bool {
	if IsTemplate(path) {
		return true
	}
	switch name := filepath.Base(path); strings.ToLower(filepath.Ext(name)) {
	case ".py", ".pyi", ".ipynb", ".toml", ".cfg", ".ini", ".lock", ".gitignore", ".in", ".pip":
		return true
	case ".txt":
		return strings.Contains(strings.ToLower(path), "req") || strings.Contains(name, "constraints")
	case ".yml", ".yaml":
		return strings.HasPrefix(name, "environment")
	default:
		return name == "Pipfile"
	}
}
