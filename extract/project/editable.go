package project

import (
	"encoding/json"
	"maps"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hc/hc/extract/project/internal/disk"
	"github.com/hc/hc/extract/project/internal/manifest"
)

// Editable returns where to look for a top-level name that an editable install supplies through
// an import hook. The result is for Locate: when the package's folder has another name than the
// package, it is the hook's own file, which Locate treats as a folder that holds that name.
func (e *Environment) Editable(top string) (dir string, ok bool) {
	if dir, ok = e.redirects()[top]; ok {
		return e.folders.ownCopy(dir, e.root), true
	}
	// Other build tools' hooks are programs, but the installer records the project's folder.
	if dist := e.installed()[manifest.Normalize(top)]; dist != nil {
		if project := editableProject(dist.metadata); project != "" {
			project = e.folders.ownCopy(project, e.root)
			for _, dir := range []string{project, filepath.Join(project, "src"), filepath.Join(project, "python")} {
				if e.folders.isPackage(filepath.Join(dir, top)) || e.folders.list(dir).Has(top+".py") {
					return dir, true
				}
			}
		}
	}
	return "", false
}

// sourceFolders returns the folders that the environment imports from, by its path or by an editable install's hook.
func (e *Environment) sourceFolders() []string {
	return slices.Concat(e.statedPaths, slices.Sorted(maps.Values(e.redirects())))
}

// editableProject returns the folder that a distribution was installed from in editable mode, or "".
func editableProject(metadata string) string {
	var origin struct {
		URL     string
		DirInfo struct{ Editable bool } `json:"dir_info"`
	}
	if json.Unmarshal([]byte(readText(filepath.Join(metadata, "direct_url.json"))), &origin) != nil || !origin.DirInfo.Editable {
		return ""
	}
	location, err := url.Parse(origin.URL)
	if err != nil || location.Scheme != "file" {
		return ""
	}
	path := filepath.FromSlash(location.Path)
	if path != "" && filepath.VolumeName(path[1:]) != "" {
		path = path[1:]
	}
	return filepath.Clean(path)
}

// isEditableFinder recognises the hooks of setuptools and of the editables library.
func isEditableFinder(path string) bool {
	if !strings.HasSuffix(path, ".py") {
		return false
	}
	name := filepath.Base(path)
	return strings.HasPrefix(name, "__editable__") || strings.HasPrefix(name, "_editable_impl_")
}

func (e *Environment) findRedirects() map[string]string {
	redirects := map[string]string{}
	for _, site := range e.SitePaths {
		folder := e.folders.list(site)
		for _, entry := range folder.From("_") {
			if finder := folder.Join(entry.Name); isEditableFinder(finder) {
				for _, pair := range finderMapping(finder) {
					top, _, _ := strings.Cut(pair[0], ".")
					if redirects[top] == "" {
						redirects[top] = searchFolder(finder, pair[0], pair[1])
					}
				}
			}
		}
	}
	return redirects
}

// searchFolder returns the folder from which a dotted name leads to path, or else the finder.
func searchFolder(finder, dotted, path string) string {
	if dir, ok := strings.CutSuffix(path, filepath.FromSlash("/"+strings.ReplaceAll(dotted, ".", "/"))); ok && dir != "" {
		return dir
	}
	return finder
}

// finderMapping returns a hook's pairs of dotted name and path, the path without any ".py".
func finderMapping(finder string) [][2]string {
	tokens := manifest.Tokenize(readText(finder))
	pairs := manifest.StringPairs(tokens)
	for i := 0; i+4 < len(tokens); i++ {
		if tokens[i].Is("map_module") && tokens[i+2].IsString && tokens[i+4].IsString {
			pairs = append(pairs, [2]string{tokens[i+2].Text, tokens[i+4].Text})
		}
	}
	var mapping [][2]string
	for _, pair := range pairs {
		if filepath.IsAbs(pair[1]) {
			path := strings.TrimSuffix(strings.TrimSuffix(pair[1], ".py"), "__init__")
			mapping = append(mapping, [2]string{pair[0], filepath.Clean(path)})
		}
	}
	return mapping
}

// locateRedirected finds a name that a hook maps to a folder or file of another name.
func (p *Project) locateRedirected(finder, name string) Location {
	if disk.KindOf(finder) != disk.Regular {
		return Location{}
	}
	for _, pair := range finderMapping(finder) {
		if pair[0] == name && !isEditableFinder(filepath.Dir(pair[1])) {
			return p.locateIn(p.folders.ownCopy(filepath.Dir(pair[1]), p.Root), filepath.Base(pair[1]))
		}
		// A namespace that exists only in the hook: its contents cannot be listed.
		if strings.HasPrefix(pair[0], name+".") {
			return Location{Compiled: true}
		}
	}
	return Location{}
}
