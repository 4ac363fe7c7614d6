package project

import (
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/hc/hc/extract/project/internal/manifest"
)

// Distribution is an installed package, in the sense of pip.
type Distribution struct {
	Name     string // normalised
	Version  string
	Imports  []string // top-level import names, sorted
	Requires []string // normalised names, those of extras included, sorted
}

// installed is a distribution whose metadata is read on demand.
type installed struct {
	metadata     string          // the .dist-info or .egg-info
	modules      func() []string // import names, dotted below a namespace package
	distribution func() Distribution
}

// Distribution returns the installed distribution of this name, however it is spelt.
func (e *Environment) Distribution(name string) (Distribution, bool) {
	if dist := e.installed()[manifest.Normalize(name)]; dist != nil {
		return dist.distribution(), true
	}
	return Distribution{}, false
}

// Owner returns the distribution that installed a top-level import name. Of several that share
// a namespace package, it returns the first by name.
func (e *Environment) Owner(top string) (Distribution, bool) {
	for _, guess := range append([]string{top, "py" + top, "python-" + top}, wellKnown().providers[top]...) {
		if dist, ok := e.Distribution(guess); ok && slices.Contains(dist.Imports, top) {
			return dist, true
		}
	}
	if dist := e.owners()[top]; dist != nil {
		return dist.distribution(), true
	}
	return Distribution{}, false
}

func (e *Environment) findInstalled() map[string]*installed {
	found := map[string]*installed{}
	for _, site := range e.SitePaths {
		folder := e.folders.list(site)
		for _, entry := range folder.Entries {
			metadata, stem := folder.Join(entry.Name), strings.TrimSuffix(entry.Name, path.Ext(entry.Name))
			if entry.Name == "EGG-INFO" {
				stem = filepath.Base(site)
			} else if ext := path.Ext(entry.Name); ext != ".dist-info" && ext != ".egg-info" {
				continue
			}
			if name := distributionName(stem); found[name] == nil {
				found[name] = newInstalled(name, metadata)
			}
		}
	}
	return found
}

// distributionName drops the version from "name-1.0".
func distributionName(stem string) string {
	for i := 0; i+1 < len(stem); i++ {
		if stem[i] == '-' && '0' <= stem[i+1] && stem[i+1] <= '9' {
			return manifest.Normalize(stem[:i])
		}
	}
	return manifest.Normalize(stem)
}

func newInstalled(name, metadata string) *installed {
	dist := &installed{metadata: metadata}
	dist.modules = sync.OnceValue(func() []string { return readModules(metadata) })
	dist.distribution = sync.OnceValue(func() Distribution {
		d := Distribution{Name: name}
		d.Version, d.Requires = readMetadata(metadata)
		modules := dist.modules()
		if len(modules) == 0 { // some packagers strip the list of files
			guesses, _ := importNames(name)
			modules = slices.DeleteFunc(guesses, func(guess string) bool {
				path := filepath.Join(filepath.Dir(metadata), strings.ReplaceAll(guess, ".", "/"))
				return !isDir(path) && !isFile(path+".py")
			})
		}
		for _, module := range modules {
			top, _, _ := strings.Cut(module, ".")
			d.Imports = append(d.Imports, top)
		}
		d.Imports = sortedSet(d.Imports)
		return d
	})
	return dist
}

func (e *Environment) indexOwners() map[string]*installed {
	owners := map[string]*installed{}
	for _, name := range slices.Sorted(maps.Keys(e.installed())) {
		dist := e.installed()[name]
		for _, module := range dist.modules() {
			// A stub package owns a name only if nothing else does.
			top, _, _ := strings.Cut(module, ".")
			if owners[top] == nil || isStubDistribution(owners[top].distribution().Name) {
				owners[top] = dist
			}
		}
	}
	return owners
}

func isStubDistribution(name string) bool {
	return strings.HasPrefix(name, "types-") || strings.HasSuffix(name, "-stubs")
}

func readMetadata(metadata string) (version string, requires []string) {
	text := ""
	for _, file := range []string{"METADATA", "PKG-INFO", ""} { // an old .egg-info is itself the file
		if text == "" {
			text = readText(filepath.Join(metadata, file))
		}
	}
	headers, _, _ := strings.Cut(text, "\n\n")
	var lines []string
	for line := range strings.Lines(headers) {
		switch key, value, _ := strings.Cut(line, ":"); key {
		case "Version":
			version = strings.TrimSpace(value)
		case "Requires-Dist":
			lines = append(lines, value)
		}
	}
	for _, line := range slices.AppendSeq(lines, strings.Lines(readText(filepath.Join(metadata, "requires.txt")))) {
		if name := manifest.Normalize(manifest.RequirementName(line)); name != "" {
			requires = append(requires, name)
		}
	}
	return version, sortedSet(requires)
}

func readModules(metadata string) []string {
	modules := recordedModules(readText(filepath.Join(metadata, "RECORD")))
	if len(modules) == 0 {
		for name := range strings.FieldsSeq(readText(filepath.Join(metadata, "top_level.txt"))) {
			modules = append(modules, strings.ReplaceAll(strings.TrimSuffix(name, "-stubs"), "/", "."))
		}
	}
	return sortedSet(modules)
}

// recordedModules returns, for each module in a RECORD, its outermost regular package, or the
// module itself if it has none.
func recordedModules(record string) []string {
	var files []string // without their extensions
	packages := map[string]bool{}
	for line := range strings.Lines(record) {
		file, _, _ := strings.Cut(strings.ReplaceAll(strings.TrimSpace(line), `\`, "/"), ",")
		dir, base := path.Split(file)
		name, ok := moduleOfFile(base)
		if !ok || strings.HasSuffix(dir, "__pycache__/") || dir == "" && isEditableFinder(base) {
			continue
		}
		if name == "__init__" {
			packages[dir] = true
		}
		files = append(files, dir+name)
	}
	for i, file := range files {
		for end := range len(file) {
			if file[end] == '/' && packages[file[:end+1]] {
				files[i] = file[:end]
				break
			}
		}
	}
	var modules []string
	for _, file := range sortedSet(files) {
		names := strings.Split(strings.Replace(file, "-stubs", "", 1), "/")
		if !slices.ContainsFunc(names, func(name string) bool { return !isIdentifier(name) }) {
			modules = append(modules, strings.Join(names, "."))
		}
	}
	return modules
}
