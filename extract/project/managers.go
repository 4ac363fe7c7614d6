package project

import (
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"path/filepath"
	"strings"

	"github.com/hc/hc/extract/project/internal/disk"
)

// managedEnvironment returns the environment that a package manager keeps for the project in dir, or nil.
func (p *Project) managedEnvironment(dir string) *Environment {
	folder := p.folders.list(dir)
	for _, manager := range []struct {
		name, marker string
		prefix       func(dir string) string
	}{
		{"uv", "pyproject.toml", p.uvPrefix},
		{"pixi", ".pixi", func(dir string) string { return filepath.Join(dir, ".pixi", "envs", "default") }},
		{"PDM", ".pdm-python", pdmPrefix},
		{"Poetry", "poetry.lock", p.poetryPrefix},
		{"Pipenv", "Pipfile", p.pipenvPrefix},
		{"Hatch", "pyproject.toml", p.hatchPrefix},
	} {
		if !folder.Has(manager.marker) {
			continue
		}
		if prefix := manager.prefix(dir); prefix != "" && isEnvironment(p.folders.list(prefix)) {
			if in, ok := p.installationAt(prefix, 0); ok {
				return p.newEnvironment(in, manager.name)
			}
		}
	}
	return nil
}

func (p *Project) uvPrefix(dir string) string {
	if value := p.opts.Getenv("UV_PROJECT_ENVIRONMENT"); value != "" {
		return absolute(dir, value)
	}
	return ""
}

// pdmPrefix reads the path of the interpreter that `pdm use` chose.
func pdmPrefix(dir string) string {
	python, _ := disk.ReadText(filepath.Join(dir, ".pdm-python"))
	return filepath.Dir(filepath.Dir(absolute(dir, strings.TrimSpace(python))))
}

// poetryPrefix looks for NAME-HASH-pyX.Y, where the hash is of the project's folder.
func (p *Project) poetryPrefix(dir string) string {
	id := folderID(dir)
	cache := cmp.Or(p.opts.Getenv("POETRY_CACHE_DIR"), filepath.Join(p.userFolder("XDG_CACHE_HOME", ".cache"), "pypoetry"))
	return p.lastIn(cmp.Or(p.opts.Getenv("POETRY_VIRTUALENVS_PATH"), filepath.Join(cache, "virtualenvs")), func(prefix string) bool {
		return strings.Contains(filepath.Base(prefix), "-"+id+"-py")
	})
}

// hatchPrefix looks for the default environment, at NAME/HASH/NAME.
func (p *Project) hatchPrefix(dir string) string {
	id, data := folderID(dir), cmp.Or(p.opts.Getenv("HATCH_DATA_DIR"), filepath.Join(p.userFolder("XDG_DATA_HOME", ".local/share"), "hatch"))
	named := p.lastIn(filepath.Join(data, "env", "virtual"), func(named string) bool { return p.folders.list(named).Has(id) })
	if named == "" {
		return ""
	}
	return filepath.Join(named, id, filepath.Base(named))
}

// folderID is the hash by which Poetry and Hatch tell apart the environments of projects with one name.
func folderID(dir string) string {
	digest := sha256.Sum256([]byte(realPath(dir)))
	return base64.URLEncoding.EncodeToString(digest[:])[:8]
}

// pipenvPrefix looks for the environment whose .project names the folder.
func (p *Project) pipenvPrefix(dir string) string {
	home := cmp.Or(p.opts.Getenv("WORKON_HOME"), filepath.Join(p.userFolder("XDG_DATA_HOME", ".local/share"), "virtualenvs"))
	return p.lastIn(home, func(prefix string) bool {
		project, _ := disk.ReadText(filepath.Join(prefix, ".project"))
		return project != "" && realPath(strings.TrimSpace(project)) == realPath(dir)
	})
}

func (p *Project) userFolder(variable, inHome string) string {
	return cmp.Or(p.opts.Getenv(variable), filepath.Join(p.opts.home(), inHome))
}

// lastIn returns the last entry of a folder that is wanted, or "".
func (p *Project) lastIn(dir string, wanted func(path string) bool) (found string) {
	if !filepath.IsAbs(dir) {
		return ""
	}
	folder := p.folders.list(dir)
	for _, entry := range folder.Entries {
		if path := folder.Join(entry.Name); path > found && wanted(path) {
			found = path
		}
	}
	return found
}
