// Package project finds a Python project's root, files, import paths, environment and declared
// dependencies. It only reads: it runs neither git nor an interpreter.
//
// Paths are absolute and clean unless a comment says otherwise. Answers are computed on first
// use and then shared, so callers must not change the slices that they get.
//
// This package is not for outside use.
package project

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/hc/hc/extract/notebook"
	"github.com/hc/hc/extract/project/internal/disk"
	"github.com/hc/hc/extract/project/internal/manifest"
)

// Options says where to look.
type Options struct {
	Root    string              // from --root; "" finds it
	Python  string              // from --python; "" finds it
	Dir     string              // the working directory; "" is the process's
	Getenv  func(string) string // nil is os.Getenv
	Store   Store               // remembers folder listings; may be nil
	Overlay Overlay
	Sealed  *Sealed  // may be nil; it needs Root
	Witness *Witness // may be nil
	// SpareShared keeps the walk out of the subfolders of a root such as the home folder.
	SpareShared bool
	// Lenient makes a bad [tool.hc] table a notice, not an error.
	Lenient bool
}

// Project is a snapshot for one run. It is safe for concurrent use.
type Project struct {
	Root   string
	Config Config

	opts    Options
	targets []target
	folders *folders
	chosen  *Environment // from --python or the root's [tool.hc]

	worktree     Worktree
	mainCheckout string

	tree        func() tree
	selected    func() []File
	environment func() *Environment // of the root

	layouts      memo[layout]
	exclusions   memo[exclusion]
	placements   memo[placement]
	contexts     memo[*Context]
	environments memo[*Environment]
	declarations memo[manifest.Declarations]
	dependencies memo[*Dependencies]
	notebooks    memo[*notebook.Notebook]

	notices sync.Map // a set of strings
}

// Open finds the project of the targets, which are files or folders, absolute or relative to
// the working directory. With no targets it finds the project of the working directory.
func Open(opts Options, targets []string) (*Project, error) {
	opts, err := opts.complete()
	if err != nil {
		return nil, err
	}
	p := &Project{opts: opts, folders: opts.folders()}
	if p.targets, err = parseTargets(p.folders.view, opts.Dir, targets); err != nil {
		return nil, err
	}
	if p.Root, err = (rootFinder{opts, p.folders}).commonRoot(p.targets); err != nil {
		return nil, err
	}
	p.rebaseTargets()
	p.worktree = WorktreeOf(p.Root)
	p.mainCheckout = p.worktree.Main()
	p.tree = sync.OnceValue(p.walkProject)
	p.selected = sync.OnceValue(p.selectTargets)
	p.environment = sync.OnceValue(p.findEnvironment)

	root := p.layout(p.Root)
	if root.configErr != nil && !opts.Lenient {
		return nil, root.configErr
	}
	p.Config = root.config
	if p.chosen, err = p.chosenEnvironment(); err != nil {
		return nil, err
	}
	return p, nil
}

func (o Options) complete() (Options, error) {
	if o.Getenv == nil {
		o.Getenv = os.Getenv
	}
	var err error
	if o.Dir, err = filepath.Abs(o.Dir); err != nil {
		return o, fmt.Errorf("cannot find the working directory: %w", err)
	}
	if o.Root == "" {
		return o, nil
	}
	root := absolute(o.Dir, o.Root)
	if info, err := os.Stat(root); err != nil {
		return o, fmt.Errorf("--root %s: %w", o.Root, disk.Cause(err))
	} else if !info.IsDir() {
		return o, fmt.Errorf("--root %s: not a folder", o.Root)
	}
	o.Root = root
	return o, nil
}

func (o Options) folders() *folders {
	return &folders{view: disk.NewView(o.Overlay, o.Witness), sealed: o.Sealed, sealedRoot: o.Root}
}

// home returns "" if the user has no home folder.
func (o Options) home() string {
	for _, name := range []string{"HOME", "USERPROFILE"} {
		if dir := o.Getenv(name); filepath.IsAbs(dir) {
			return filepath.Clean(dir)
		}
	}
	return ""
}

// Notices returns, sorted, what the user should hear about the targets' environments and the
// manifests read so far. Call it last.
func (p *Project) Notices() []string {
	for _, file := range p.Targets() {
		if p.Context(file.Path).Env == nil {
			p.notify("no Python environment found, so third-party imports are not judged; name one with --python")
		}
	}
	var notices []string
	for notice := range p.notices.Range {
		notices = append(notices, notice.(string))
	}
	slices.Sort(notices)
	return notices
}

// AddNotice adds to what Notices returns.
func (p *Project) AddNotice(notice string) { p.notices.Store(notice, nil) }

func (p *Project) notify(format string, args ...any) {
	p.AddNotice(fmt.Sprintf(format, args...))
}

func (p *Project) notifyProblems(problems []manifest.Problem) {
	for _, problem := range problems {
		p.notify("cannot read %s: %s", relative(p.Root, problem.File), problem.Cause)
	}
}

// TrustsDeclared reports whether a dependency that is declared but not installed counts as
// present. HONESTCODE_AUTO_DEPS turns that off.
func (p *Project) TrustsDeclared() bool {
	switch strings.ToLower(strings.TrimSpace(p.opts.Getenv("HONESTCODE_AUTO_DEPS"))) {
	case "0", "false", "no", "off":
		return false
	}
	return true
}
