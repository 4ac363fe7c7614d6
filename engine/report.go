package engine

import (
	"cmp"
	"encoding/json"
	"path"
	"path/filepath"
	"slices"

	"github.com/hc/hc/extract/project"
)

// Status is the outcome of Verify.
type Status string

// Outcomes of Verify.
const (
	Pass Status = "pass"
	Fail Status = "fail"
	// Incomplete means that there is no finding, but a file could not be checked.
	Incomplete Status = "incomplete"
)

// Report is what Verify found.
type Report struct {
	Status   Status    `json:"status"`
	Findings []Finding `json:"findings"`
	Summary  Summary   `json:"summary"`
	// Files lists the files that were asked for, checked or not.
	Files []string `json:"-"`
	// Rules holds the rule of each kind that was checked.
	Rules []Rule `json:"-"`
}

// Finding is one row of the findings view.
type Finding struct {
	Kind string `json:"kind"`
	// File is relative to Summary.Root, with forward slashes.
	File   string `json:"file"`
	Line   int    `json:"line"`
	Col    int    `json:"col"`
	Symbol string `json:"symbol"`
	// Owner is the class or module that lacks the symbol, or nil.
	Owner       *string         `json:"owner"`
	Message     string          `json:"message"`
	Evidence    json.RawMessage `json:"evidence"`
	Confidence  Confidence      `json:"confidence"`
	Action      string          `json:"action"`
	Fingerprint string          `json:"fingerprint"`
}

// Summary counts what was checked, and what was not.
type Summary struct {
	// Root is the project's root, or the deepest folder that holds all the projects.
	Root              string         `json:"root"`
	Total             int            `json:"total"`
	ByKind            map[string]int `json:"by_kind"`
	FilesChecked      int            `json:"files_checked"`
	CallSitesChecked  int            `json:"call_sites_checked"`
	CallSitesGrounded int            `json:"call_sites_grounded"`
	NotChecked        []NotChecked   `json:"not_checked"`
	Unjudged          Unjudged       `json:"unjudged"`
	// Environment is that of the first file, or nil if none was found.
	Environment *Environment `json:"environment"`
	Notices     []string     `json:"notices"`
	// Since is nil unless Options.Since was set.
	Since *Since `json:"since,omitempty"`
}

// NotChecked is a file that could not be checked.
type NotChecked struct {
	File   string `json:"file"`
	Reason string `json:"reason"`
}

// Unjudged counts the references about which nothing could be proved.
type Unjudged struct {
	Total    int            `json:"total"`
	ByReason map[string]int `json:"by_reason"`
}

func newReport(root string) *Report {
	return &Report{Findings: []Finding{}, Summary: Summary{
		Root: root, ByKind: map[string]int{}, NotChecked: []NotChecked{}, Notices: []string{},
		Unjudged: Unjudged{ByReason: map[string]int{}},
	}}
}

// RepositoryPath returns a finding's file as the git repository around the root names it, with links resolved.
// Outside a repository it returns the file as it is.
func (r *Report) RepositoryPath(file string) string {
	root, err := filepath.EvalSymlinks(r.Summary.Root)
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
	for _, rule := range part.Rules {
		if !slices.ContainsFunc(r.Rules, func(known Rule) bool { return known.Kind == rule.Kind }) {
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

// conclude sorts the report, and sets its totals and status.
func (r *Report) conclude() {
	sum := &r.Summary
	slices.SortFunc(r.Findings, compareFindings)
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

func compareFindings(a, b Finding) int {
	return cmp.Or(
		cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Col, b.Col),
		cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Symbol, b.Symbol), cmp.Compare(a.Message, b.Message),
		cmp.Compare(a.Confidence, b.Confidence), slices.Compare(a.Evidence, b.Evidence),
	)
}
