// Package workspace opens a project with its cache, rules and ledger, and gives snapshots of it that answer SQL.
package workspace

import (
	"fmt"
	"slices"

	"github.com/hc/hc/engine/internal/cache"
	"github.com/hc/hc/engine/internal/catalog"
	"github.com/hc/hc/extract/project"
	"github.com/hc/hc/extract/resolve"
	"github.com/hc/hc/queries"
	"github.com/hc/hc/schema"
)

// Workspace is one project, open for one call.
type Workspace struct {
	// Options has its defaults filled in.
	Options   Options
	Project   *project.Project
	Cache     *cache.Cache
	Program   *resolve.Program
	TeamRules []catalog.TeamRule
	// earlier is set by Recall.
	earlier *Workspace
}

// Open finds the project that holds the targets, which may be none.
func Open(opts Options, targets []string) (*Workspace, error) {
	opts, err := opts.Complete()
	if err != nil {
		return nil, err
	}
	store, where := cache.Open(opts.Getenv), opts.ForProject()
	if opts.seal != nil {
		// The work that is being judged could have written to the cache.
		store, where.Sealed = nil, opts.seal.Sealed
	}
	where.Store = store
	opened, err := project.Open(where, targets)
	if err != nil {
		return nil, err
	}
	rules, err := opts.seal.teamRules(opened)
	if err != nil && opts.Lenient {
		opened.AddNotice(err.Error() + "; the project's own rules are not used")
	} else if err != nil {
		return nil, err
	}
	how := resolve.Options{Workers: opts.Workers, Summaries: store, Parses: opts.Parses, Silences: queries.Shortcut(schema.Silence)}
	// A few files have most likely just been edited. An earlier state, which takes these options, does as the present one does.
	if opts.keepsResults = opts.keepsResults || !opened.TargetsFew(); opts.keepsResults && store.IsOn() {
		how.Records = store
	}
	program := resolve.New(opened, how)
	return &Workspace{Options: opts, Project: opened, Cache: store, Program: program, TeamRules: rules}, nil
}

// Close finishes writing the cache.
func (w *Workspace) Close() {
	if w.earlier != nil {
		w.earlier.Close()
	}
	w.Cache.Close()
}

// ValidTeamRules returns the project's own rules, or the error of one that is broken.
func ValidTeamRules(opts Options) ([]catalog.TeamRule, error) {
	w, err := Open(opts, nil)
	if err != nil {
		return nil, err
	}
	defer w.Close()
	for _, rule := range w.TeamRules {
		if err := rule.Err(); err != nil {
			return nil, err
		}
	}
	return w.TeamRules, nil
}

// FilesWhere returns those of the checked files that are wanted.
func (w *Workspace) FilesWhere(wanted func(rel string) bool) []project.File {
	return slices.DeleteFunc(w.Project.FilesAndTemplates(), func(file project.File) bool { return file.Excluded || !wanted(file.Rel) })
}

// Environment is the Python environment that installed packages are read from.
type Environment struct {
	Path string
	// FoundBy names the flag, setting or variable that led to it.
	FoundBy string
	// Python is a version such as "3.13", or "" if it is unknown.
	Python string
}

// Environment returns that of the first file, or nil if it has none.
func (w *Workspace) Environment(files []project.File) *Environment {
	if len(files) == 0 {
		return nil
	}
	found := w.Project.Context(files[0].Path).Env
	if found == nil {
		return nil
	}
	environment := &Environment{Path: found.Prefix, FoundBy: found.FoundBy}
	if found.Minor != 0 {
		environment.Python = fmt.Sprint("3.", found.Minor)
	}
	return environment
}

// Notices returns what the user should hear about the environment, the manifests read so far and broken rules.
func (w *Workspace) Notices() []string {
	notices := append([]string{}, w.Project.Notices()...)
	for _, rule := range w.TeamRules {
		if err := rule.Err(); err != nil {
			notices = append(notices, err.Error())
		}
	}
	return notices
}
