package project

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/hc/hc/extract/internal/gitignore"
	"github.com/hc/hc/extract/project/internal/disk"
)

// visit is a folder to read, with the ignore rules that it inherits.
type visit struct {
	path  string
	rules *gitignore.Rules
}

// inParallel calls read for start, and then for each visit that a call appends to its second
// argument. Each worker has its own result.
func inParallel[R any](start visit, read func(v visit, pending []visit, result *R) []visit) []R {
	results := make([]R, min(runtime.GOMAXPROCS(0), 8))
	var (
		mutex   sync.Mutex
		changed = sync.NewCond(&mutex)
		shared  = []visit{start}
		busy    int
		workers sync.WaitGroup
	)
	// exchange hands over the visits that a worker found and gives it the next, if any is to come.
	exchange := func(found []visit) (visit, bool) {
		mutex.Lock()
		defer mutex.Unlock()
		shared = append(shared, found...)
		if busy--; len(shared) > 1 || busy == 0 {
			changed.Broadcast()
		}
		for len(shared) == 0 && busy > 0 {
			changed.Wait()
		}
		if len(shared) == 0 {
			return visit{}, false
		}
		next := shared[len(shared)-1]
		shared = shared[:len(shared)-1]
		busy++
		return next, true
	}
	work := func(result *R) {
		mutex.Lock()
		busy++
		mutex.Unlock()
		var found []visit
		for v, ok := exchange(nil); ok; v, ok = exchange(found) {
			found = read(v, found[:0], result)
		}
	}
	for i := 1; i < len(results); i++ {
		workers.Go(func() { work(&results[i]) })
	}
	work(&results[0])
	workers.Wait()
	return results
}

// tree is what a walk found.
type tree struct {
	files    []File
	projects []string // folders with a manifest or a manage.py
	links    []visit  // not followed yet
	// templates holds the folders that are named as a framework's folders of templates are.
	templates []visit
}

func (t *tree) add(other tree) {
	t.files = append(t.files, other.files...)
	t.projects = append(t.projects, other.projects...)
	t.links = append(t.links, other.links...)
	t.templates = append(t.templates, other.templates...)
}

// walker lists the Python files below one folder.
type walker struct {
	folders     *folders
	top         string
	noGitignore bool
	// memory is set for the walk of the root.
	memory *disk.Memory
}

// walkVisible drops the ignore rules if they hide everything in the very folder that was asked for.
func (w walker) walkVisible(rules *gitignore.Rules) tree {
	t := w.walk(rules)
	if len(t.files) == 0 && w.folders.ignoresEverything(w.top, rules) {
		w.noGitignore = true
		return w.walk(nil)
	}
	return t
}

func (w walker) walk(rules *gitignore.Rules) tree {
	t := w.walkWithoutLinks(visit{w.top, rules})
	if len(t.links) > 0 {
		w.followLinks(&t)
	}
	return t
}

func (w walker) walkWithoutLinks(start visit) tree {
	var t tree
	for _, part := range inParallel(start, w.read) {
		t.add(part)
	}
	return t
}

func (w walker) read(v visit, pending []visit, t *tree) []visit {
	folder, err := w.folders.view.ListRemembered(v.path, w.memory)
	if err != nil {
		if !os.IsNotExist(err) {
			t.files = append(t.files, File{Path: v.path, Problem: "cannot read the folder: " + disk.Cause(err).Error()})
		}
		return pending
	}
	if v.path != w.top && isEnvironment(folder) {
		return pending
	}
	if isTemplateFolder(filepath.Base(v.path)) {
		t.templates = append(t.templates, v)
	}
	rules := v.rules
	if !w.noGitignore {
		rules = w.folders.rulesInside(folder, rules)
	}
	before := len(t.files) + len(pending)
	for _, entry := range folder.Entries {
		if !w.mayHoldCode(folder, entry) {
			continue
		}
		switch path := folder.Join(entry.Name); {
		case rules.Ignores(path, entry.Kind == disk.Directory):
		case entry.Kind == disk.Directory:
			pending = append(pending, visit{path, rules})
		case entry.Kind == disk.Link:
			t.links = append(t.links, visit{path, rules})
		default:
			t.files = append(t.files, File{Path: path, Problem: problemOf(entry.Kind)})
		}
	}
	if isProject(folder) || folder.Has("manage.py") {
		t.projects = append(t.projects, folder.Path)
	}
	if len(t.files)+len(pending) > before { // no later question is about an empty leaf
		w.folders.remember(folder)
	}
	return pending
}

func (w walker) mayHoldCode(folder disk.Folder, entry disk.Entry) bool {
	if entry.Kind != disk.Directory && w.folders.isSource(entry.Name) {
		// Emacs and macOS leave these beside a source file.
		return !strings.HasPrefix(entry.Name, ".#") && !strings.HasPrefix(entry.Name, "._")
	}
	return (entry.Kind == disk.Directory || entry.Kind == disk.Link) && !skipsFolder(folder, entry.Name)
}

func problemOf(kind disk.Kind) string {
	switch kind {
	case disk.Missing:
		return "the link leads nowhere"
	case disk.Special:
		return "not a regular file"
	}
	return ""
}

// followLinks adds what only links lead to. It runs after the walk proper and in sorted order,
// so a file is listed under its real name if it has one here, and else always under the same link.
func (w walker) followLinks(t *tree) {
	realTop := realPath(w.top)
	seen := map[string]bool{} // real paths of files, and of the folders that links led to
	for _, file := range t.files {
		seen[filepath.Join(realTop, file.Path[len(w.top):])] = true
	}
	for len(t.links) > 0 {
		links := t.links
		t.links = nil
		slices.SortFunc(links, func(a, b visit) int { return strings.Compare(a.path, b.path) })
		for _, link := range links {
			resolved, kind := realPath(link.path), disk.KindOf(link.path)
			switch {
			case seen[resolved]:
			case kind != disk.Directory:
				if w.folders.isSource(link.path) {
					seen[resolved] = true
					t.files = append(t.files, File{Path: link.path, Problem: problemOf(kind)})
				}
			case !within(resolved, realTop) && !within(realTop, resolved) && !link.rules.Ignores(link.path, true):
				seen[resolved] = true
				t.add(w.walkLinked(link, resolved, seen))
			}
		}
	}
}

func (w walker) walkLinked(link visit, resolved string, seen map[string]bool) tree {
	t := w.walkWithoutLinks(link)
	t.files = slices.DeleteFunc(t.files, func(file File) bool {
		identity := filepath.Join(resolved, file.Path[len(link.path):])
		known := seen[identity]
		seen[identity] = true
		return known
	})
	return t
}
