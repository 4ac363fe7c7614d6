package verify

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"slices"

	"github.com/hc/hc/engine/internal/catalog"
	"github.com/hc/hc/engine/internal/workspace"
	"github.com/hc/hc/extract/project"
	"github.com/hc/hc/schema"
)

// Status is the outcome of verifying.
type Status string

// Outcomes of verifying.
const (
	Pass Status = "pass"
	Fail Status = "fail"
	// Incomplete means that there is no finding, but a file could not be checked.
	Incomplete Status = "incomplete"
)

// Report is engine.Report, which documents its parts.
type Report struct {
	Status   Status
	Findings []Finding
	Summary  Summary
	Files    []string
	Rules    []catalog.Rule
	Unproved []Unproved
}

// Summary counts what was checked, and what was not.
type Summary struct {
	// Root is the project's root, or the deepest folder that holds all the projects.
	Root              string
	Total             int
	ByKind            map[string]int
	FilesChecked      int
	CallSitesChecked  int
	CallSitesGrounded int
	NotChecked        []NotChecked
	Unjudged          Unjudged
	// Environment is that of the first file, or nil if none was found.
	Environment *workspace.Environment
	Notices     []string
	// Since is nil unless Options.Since was set.
	Since *Since
}

// NotChecked is a file that could not be checked.
type NotChecked struct {
	File   string
	Reason string
}

// Unjudged counts the references about which nothing could be proved.
type Unjudged struct {
	Total    int
	ByReason map[string]int
}

// UnjudgedImports says which of the project's dependencies a check could not look into, or returns "".
func UnjudgedImports(byReason map[string]int) string {
	if count := byReason[string(schema.OpenNoEnvironment)]; count > 0 {
		return fmt.Sprintf("%d third-party import(s) and all that uses them, as no Python environment was found; name one with --python", count)
	}
	if count := byReason[schema.NotInstalled]; count > 0 {
		return fmt.Sprintf("%d import(s) of packages that are declared but not installed, and all that uses them; hc doctor shows the environment", count)
	}
	return ""
}

// NewReport returns a report on no file.
func NewReport(root string) *Report {
	return &Report{Findings: []Finding{}, Summary: Summary{
		Root: root, ByKind: map[string]int{}, NotChecked: []NotChecked{}, Notices: []string{},
		Unjudged: Unjudged{ByReason: map[string]int{}},
	}}
}

// RepositoryPath returns a file below root as the git repository around root names it, with links resolved.
// Outside a repository it returns the file as it is.
func RepositoryPath(root, file string) string {
	root, err := filepath.EvalSymlinks(root)
	top := project.GitRoot(root)
	if err != nil || top == "" {
		return file
	}
	resolved, _ := filepath.EvalSymlinks(filepath.Join(root, file))
	for _, candidate := range []string{resolved, filepath.Join(root, file)} {
		if rel, err := filepath.Rel(top, candidate); err == nil && filepath.IsLocal(rel) {
			return filepath.ToSlash(rel)
		}
	}
	return file
}

// merge adds the report of a project whose root is the folder prefix below this report's.
func (r *Report) merge(part *Report, prefix string) {
	for _, file := range part.Files {
		r.Files = append(r.Files, path.Join(prefix, file))
	}
	for _, finding := range part.Findings {
		finding.File = path.Join(prefix, finding.File)
		r.Findings = append(r.Findings, finding)
	}
	for _, reference := range part.Unproved {
		reference.File = path.Join(prefix, reference.File)
		r.Unproved = append(r.Unproved, reference)
	}
	for _, rule := range part.Rules {
		if !slices.ContainsFunc(r.Rules, func(known catalog.Rule) bool { return known.Kind == rule.Kind }) {
			r.Rules = append(r.Rules, rule)
		}
	}
	sum := &r.Summary
	for _, skipped := range part.Summary.NotChecked {
		sum.NotChecked = append(sum.NotChecked, NotChecked{path.Join(prefix, skipped.File), skipped.Reason})
	}
	for reason, count := range part.Summary.Unjudged.ByReason {
		sum.Unjudged.ByReason[reason] += count
	}
	if since := part.Summary.Since; since != nil {
		sum.Since = &Since{since.Revision, since.Known + cmp.Or(sum.Since, &Since{}).Known}
	}
	sum.FilesChecked += part.Summary.FilesChecked
	sum.CallSitesChecked += part.Summary.CallSitesChecked
	sum.CallSitesGrounded += part.Summary.CallSitesGrounded
	sum.Environment = cmp.Or(sum.Environment, part.Summary.Environment)
	sum.Notices = append(sum.Notices, part.Summary.Notices...)
}

// Conclude sorts the report, and sets its totals and status.
func (r *Report) Conclude() {
	sum := &r.Summary
	slices.SortFunc(r.Findings, CompareFindings)
	slices.SortStableFunc(sum.NotChecked, func(a, b NotChecked) int { return cmp.Compare(a.File, b.File) })
	if len(r.Files) == 0 {
		sum.Notices = append(sum.Notices, "found no Python file to check")
	}
	slices.Sort(sum.Notices)
	sum.Notices = slices.Compact(sum.Notices)
	sum.Total = len(r.Findings)
	for _, finding := range r.Findings {
		sum.ByKind[finding.Kind]++
	}
	for _, count := range sum.Unjudged.ByReason {
		sum.Unjudged.Total += count
	}
	switch {
	case sum.Total > 0:
		r.Status = Fail
	case len(sum.NotChecked) > 0:
		r.Status = Incomplete
	default:
		r.Status = Pass
	}
}
