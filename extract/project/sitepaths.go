package project

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// sitePaths returns what Python's site module would put on sys.path.
func (p *Project) sitePaths(in installation) []string {
	var paths []string
	for _, entry := range filepath.SplitList(p.opts.Getenv("PYTHONPATH")) {
		if dir := absolute(p.opts.Dir, entry); isDir(dir) {
			paths = appendNew(paths, dir)
		}
	}
	for _, site := range slices.Concat(in.own, p.userSites(in), in.system) {
		paths = appendNew(paths, site)
		paths = appendNew(paths, p.pthEntries(site)...)
	}
	return paths
}

// userSites returns the folders that `pip install --user` fills.
func (p *Project) userSites(in installation) []string {
	if in.isolated || p.opts.Getenv("PYTHONNOUSERSITE") != "" {
		return nil
	}
	posix := fmt.Sprintf("lib/python3.%d/site-packages", in.minor)
	windows := fmt.Sprintf("Python3%d/site-packages", in.minor)
	candidates := [][2]string{
		{p.opts.home(), ".local/" + posix},
		{p.opts.home(), fmt.Sprintf("Library/Python/3.%d/lib/python/site-packages", in.minor)},
		{p.opts.Getenv("APPDATA"), "Python/" + windows},
	}
	if base := p.opts.Getenv("PYTHONUSERBASE"); base != "" {
		candidates = [][2]string{{base, posix}, {base, windows}}
	}
	var sites []string
	for _, candidate := range candidates {
		if dir := filepath.Join(candidate[0], candidate[1]); filepath.IsAbs(dir) && isDir(dir) {
			sites = append(sites, dir)
		}
	}
	return sites
}

// pthEntries returns the folders that the .pth files of a site folder name. Lines of code are skipped.
func (p *Project) pthEntries(site string) []string {
	var dirs []string
	folder := p.folders.list(site)
	for _, entry := range folder.Entries {
		if !strings.HasSuffix(entry.Name, ".pth") || entry.Name[0] == '.' {
			continue
		}
		text, _ := folder.View.ReadText(folder.Join(entry.Name))
		for line := range strings.Lines(text) {
			line = strings.TrimSpace(line)
			if line == "" || line[0] == '#' || strings.HasPrefix(line, "import ") || strings.HasPrefix(line, "import\t") {
				continue
			}
			if dir := absolute(site, line); isDir(dir) {
				dirs = append(dirs, dir)
			}
		}
	}
	return dirs
}
