package questions

import (
	"cmp"
	"context"
	"encoding/json"
	"path"
	"path/filepath"
	"strings"

	"github.com/hc/hc/engine/internal/git"
	"github.com/hc/hc/engine/internal/ledger"
	"github.com/hc/hc/engine/internal/workspace"
	"github.com/hc/hc/extract/project"
	"github.com/hc/hc/queries"
)

// Diff is a git diff as the project sees it, and how far to follow it.
type Diff struct {
	GraphOptions
	// Traced holds those of Changed that are or were the project's Python, and Untraced the others.
	Changed, Traced, Untraced []string
	// gone holds the names by which each deleted file may have been imported.
	gone []goneModule
}

type goneModule struct {
	Path   string `json:"path"`
	Module string `json:"module"`
	// Sure is set for the file's own name, as against a suffix of its path.
	Sure int `json:"sure"`
}

// ReadDiff compares two revisions. A base of "" is HEAD, and a head of "" is the work tree.
func ReadDiff(ctx context.Context, s *workspace.Snapshot, base, head string, opts GraphOptions) (*Diff, error) {
	graph, err := opts.complete(DefaultAffectedDepth)
	if err != nil {
		return nil, err
	}
	d := &Diff{GraphOptions: graph, Traced: []string{}, Untraced: []string{}, gone: []goneModule{}}
	var deleted map[string]bool
	if d.Changed, deleted, err = changedFiles(ctx, s, base, head); err != nil {
		return nil, err
	}
	present := map[string]bool{}
	for _, file := range s.Workspace().Project.Files() {
		present[file.Rel] = true
	}
	for _, file := range d.Changed {
		isGone := project.IsSource(file) && !strings.HasPrefix(file, "../") && (deleted[file] || head != "") && !present[file]
		if isGone {
			d.gone = append(d.gone, namesOf(s, file)...)
		}
		if isGone || present[file] {
			d.Traced = append(d.Traced, file)
		} else {
			d.Untraced = append(d.Untraced, file)
		}
	}
	return d, nil
}

// changedFiles returns the diff's paths from the project's root, sorted.
func changedFiles(ctx context.Context, s *workspace.Snapshot, base, head string) (changed []string, deleted map[string]bool, err error) {
	repository, err := git.Open(s.Root())
	if err != nil {
		return nil, nil, err
	}
	changes, err := repository.Changes(ctx, cmp.Or(base, "HEAD"), head)
	if err != nil {
		return nil, nil, err
	}
	changed, deleted = []string{}, map[string]bool{}
	for _, change := range changes {
		for _, name := range []string{change.Path, change.OldPath} {
			if name == "" {
				continue
			}
			rel, err := filepath.Rel(s.Root(), filepath.Join(repository.Top, filepath.FromSlash(name)))
			if err != nil {
				return nil, nil, err
			}
			rel = filepath.ToSlash(rel)
			if strings.HasPrefix(rel, path.Dir(ledger.DefaultPath)+"/") {
				continue // hc's own files
			}
			changed, deleted[rel] = append(changed, rel), name != change.Path
		}
	}
	return sortedSet(changed), deleted, nil
}

// namesOf covers a file whose packages have gone with it, and a script's neighbour.
func namesOf(s *workspace.Snapshot, file string) []goneModule {
	names := []goneModule{{file, s.Workspace().Project.ModuleName(filepath.Join(s.Root(), filepath.FromSlash(file))), 1}}
	parts := strings.Split(strings.TrimSuffix(strings.TrimSuffix(file, path.Ext(file)), "/__init__"), "/")
	for i := range parts {
		names = append(names, goneModule{file, strings.Join(parts[i:], "."), 0})
	}
	return names
}

// Question asks what the diff reaches.
func (d *Diff) Question() Question {
	// Strings and integers always encode.
	changed, _ := json.Marshal(d.Traced)
	gone, _ := json.Marshal(d.gone)
	return Question{"affected", queries.Arguments{"changed": string(changed), "gone": string(gone), "depth": d.Depth, "name_matches": d.NameMatches}}
}
