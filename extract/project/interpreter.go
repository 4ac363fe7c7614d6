package project

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/hc/hc/extract/project/internal/disk"
	"github.com/hc/hc/extract/project/internal/manifest"
)

// installation is what the files of an interpreter say about it.
type installation struct {
	prefix   string
	minor    int
	isolated bool     // a virtual environment that sees only its own packages
	own      []string // a virtual environment's site folders, searched before the user's
	system   []string // the interpreter's site folders, searched after the user's
}

// installationIn reads a folder that a user named: a prefix, its bin folder, or a site folder.
func (p *Project) installationIn(dir string) (installation, bool) {
	if in, ok := p.installationAt(dir, 0); ok {
		return in, true
	}
	if isBinFolder(dir) {
		return p.installationAt(filepath.Dir(dir), 0)
	}
	in := installation{prefix: dir, minor: minorInName(filepath.Base(filepath.Dir(dir))), isolated: true, own: []string{dir}}
	return in, isSiteFolder(dir)
}

func isBinFolder(dir string) bool {
	name := filepath.Base(dir)
	return name == "bin" || strings.EqualFold(name, "Scripts")
}

func prefixOf(interpreter string) string {
	dir := filepath.Dir(interpreter)
	if isBinFolder(dir) {
		return filepath.Dir(dir)
	}
	return dir
}

// installationOf reads the installation that an interpreter belongs to.
func (p *Project) installationOf(interpreter string) (installation, bool) {
	if name := filepath.Base(interpreter); !strings.HasPrefix(name, "python") && !strings.HasPrefix(name, "pypy") {
		return installation{}, false
	}
	if filepath.Base(filepath.Dir(interpreter)) == "shims" {
		return p.installationBehindShim(interpreter)
	}
	// A virtual environment's interpreter is a link out of it, so look before following.
	if prefix := prefixOf(interpreter); isFile(filepath.Join(prefix, "pyvenv.cfg")) {
		return p.installationAt(prefix, 0)
	}
	resolved := realPath(interpreter)
	if strings.HasPrefix(filepath.Base(resolved), "python2") {
		return installation{}, false
	}
	return p.installationAt(prefixOf(resolved), minorInName(filepath.Base(resolved)))
}

// installationAt reads a prefix. With a minor of 0 it works out the version.
func (p *Project) installationAt(prefix string, minor int) (installation, bool) {
	config, err := disk.ReadText(filepath.Join(prefix, "pyvenv.cfg"))
	if err != nil {
		in := installation{prefix: prefix, minor: minor}
		if minor == 0 {
			in.minor = p.minorAt(prefix)
		}
		in.system = siteFolders(prefix, in.minor)
		return in, len(in.system) > 0
	}
	settings := map[string]string{}
	for line := range strings.Lines(config) {
		key, value, _ := strings.Cut(line, "=")
		settings[strings.ToLower(strings.TrimSpace(key))] = strings.TrimSpace(value)
	}
	in := installation{prefix: prefix, isolated: !strings.EqualFold(settings["include-system-site-packages"], "true")}
	in.minor = max(manifest.Minor(settings["version"]), manifest.Minor(settings["version_info"]))
	if in.minor == 0 {
		in.minor = p.minorAt(prefix)
	}
	in.own = siteFolders(prefix, in.minor)
	if home := settings["home"]; !in.isolated && home != "" {
		base := realPath(filepath.Join(absolute(prefix, home), "python3."+strconv.Itoa(in.minor)))
		in.system = siteFolders(prefixOf(base), in.minor)
	}
	return in, len(in.own) > 0
}

// minorAt works out the version under a prefix from the names of its files.
func (p *Project) minorAt(prefix string) int {
	if minor := minorInName(filepath.Base(realPath(filepath.Join(prefix, "bin", "python3")))); minor > 0 {
		return minor
	}
	minor := 0
	for _, entry := range p.folders.list(filepath.Join(prefix, "lib")).From("py") {
		minor = max(minor, minorInName(entry.Name))
	}
	for _, entry := range p.folders.list(prefix).From("python3") {
		if n, err := strconv.Atoi(strings.TrimSuffix(entry.Name[len("python3"):], ".dll")); err == nil {
			minor = max(minor, n)
		}
	}
	return minor
}

// minorInName returns 12 for "python3.12" or "pypy3.12".
func minorInName(name string) int {
	return manifest.Minor(strings.TrimPrefix(strings.TrimPrefix(name, "python"), "pypy"))
}

// siteFolders returns the site folders that exist under a prefix, on any system's layout.
func siteFolders(prefix string, minor int) []string {
	version := "3." + strconv.Itoa(minor)
	var candidates []string
	if filepath.Base(prefix) == "usr" { // Fedora
		candidates = []string{"local/lib64/python" + version + "/site-packages", "local/lib/python" + version + "/site-packages"}
	}
	if lib64 := filepath.Join(prefix, "lib64"); realPath(lib64) != realPath(filepath.Join(prefix, "lib")) {
		candidates = append(candidates, "lib64/python"+version+"/site-packages")
	}
	candidates = append(candidates,
		"lib/python"+version+"/site-packages", "lib/python"+version+"t/site-packages", "lib/pypy"+version+"/site-packages",
		"local/lib/python"+version+"/dist-packages", "lib/python3/dist-packages", "lib/python"+version+"/dist-packages", // Debian
		"Lib/site-packages") // Windows
	var sites []string
	for _, candidate := range candidates {
		if dir := filepath.Join(prefix, candidate); isDir(dir) {
			sites = append(sites, dir)
		}
	}
	return sites
}

// searchPath returns the first Python 3 on PATH with one of the names.
func (p *Project) searchPath(names ...string) (installation, bool) {
	for _, dir := range filepath.SplitList(p.opts.Getenv("PATH")) {
		for _, name := range names {
			interpreter := filepath.Join(dir, name)
			if !filepath.IsAbs(dir) || !isFile(interpreter) && !isFile(interpreter+".exe") {
				continue
			}
			if in, ok := p.installationOf(interpreter); ok {
				return in, true
			}
			// A later interpreter is not the one that runs, and its packages would mislead.
			if filepath.Base(dir) == "shims" && !slices.Contains(p.shimVersions(filepath.Dir(dir)), "system") {
				return installation{}, false
			}
		}
	}
	return installation{}, false
}

// installationBehindShim finds the interpreter that a pyenv or asdf shim would start.
func (p *Project) installationBehindShim(shim string) (installation, bool) {
	manager := filepath.Dir(filepath.Dir(shim))
	for _, version := range p.shimVersions(manager) {
		for _, versions := range []string{"versions", "installs/python"} {
			prefix := p.newestMatching(filepath.Join(manager, versions), version)
			if prefix != "" && isFile(filepath.Join(prefix, "bin", filepath.Base(shim))) {
				return p.installationAt(prefix, 0)
			}
		}
	}
	return installation{}, false
}

// shimVersions returns the versions selected for the project, in order of preference.
func (p *Project) shimVersions(manager string) []string {
	if !isDir(filepath.Join(manager, "versions")) {
		return p.toolVersions()
	}
	if versions := p.opts.Getenv("PYENV_VERSION"); versions != "" {
		return strings.Split(versions, ":")
	}
	file := filepath.Join(manager, "version")
	if dir := nearest(p.Root, "", func(dir string) bool { return isFile(filepath.Join(dir, ".python-version")) }); dir != "" {
		file = filepath.Join(dir, ".python-version")
	}
	var versions []string
	for line := range strings.Lines(readText(file)) {
		line, _, _ = strings.Cut(line, "#")
		versions = append(versions, strings.Fields(line)...)
	}
	if len(versions) == 0 {
		return []string{"system"}
	}
	return versions
}

func (p *Project) toolVersions() []string {
	for _, dir := range append(slices.Collect(upward(p.Root)), p.opts.home()) {
		for line := range strings.Lines(readText(filepath.Join(dir, ".tool-versions"))) {
			if words := strings.Fields(line); len(words) > 1 && words[0] == "python" {
				return words[1:]
			}
		}
	}
	return nil
}

// newestMatching returns the folder for a version such as "3.12.1", or the newest for "3.12".
func (p *Project) newestMatching(dir, version string) string {
	if exact := filepath.Join(dir, version); filepath.IsLocal(version) && isDir(exact) {
		return exact
	}
	folder := p.folders.list(dir)
	newest, newestPatch := "", -1
	for _, entry := range folder.From(version + ".") {
		if patch, err := strconv.Atoi(entry.Name[len(version)+1:]); err == nil && patch > newestPatch {
			newest, newestPatch = folder.Join(entry.Name), patch
		}
	}
	return newest
}
