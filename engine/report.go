package engine

import (
	"encoding/json"

	"github.com/hc/hc/engine/internal/verify"
	"github.com/hc/hc/extract/notebook"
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
	// Unproved is nil unless Options.Coverage was set. It does not affect Status.
	Unproved []Unproved `json:"unproved,omitzero"`
}

// Unproved is a reference on a changed line that was neither proved nor run.
type Unproved struct {
	// File is relative to Summary.Root, with forward slashes.
	File string `json:"file"`
	Line int    `json:"line"`
	Col  int    `json:"col"`
	// Kind and Symbol are those of a Reference.
	Kind   string `json:"kind"`
	Symbol string `json:"symbol"`
	// Reason says in a few words why it could not be proved.
	Reason string `json:"reason"`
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
	InCell
}

// InCell places a line of a notebook, and is empty for any other file. The Line beside it is counted through all
// the code cells, as in the tables.
type InCell struct {
	// Cell counts the cells of every type from 1, and CellLine the lines of that cell.
	Cell     int    `json:"cell,omitempty"`
	CellLine int    `json:"cell_line,omitempty"`
	CellID   string `json:"cell_id,omitempty"`
	// FileLine is the line of the notebook's JSON.
	FileLine int `json:"file_line,omitempty"`
}

// Place words a line of a file: as `app.py:14`, or in a notebook as `plots.ipynb:cell 3:2`.
func (c InCell) Place(file string, line int) string {
	return notebook.Place{Cell: c.Cell, Line: c.CellLine}.Describe(file, line)
}

func inCell(p notebook.Place) InCell { return InCell{p.Cell, p.Line, p.CellID, p.FileLine} }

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

// Imports says which of the project's dependencies could not be looked into, or returns "".
func (u Unjudged) Imports() string { return verify.UnjudgedImports(u.ByReason) }

// Since says what a report was compared with.
type Since struct {
	Revision string `json:"revision"`
	// Known counts the findings that were left out because the revision had them too.
	Known int `json:"known"`
}

// RepositoryPath returns a finding's file as the git repository around the root names it, with links resolved.
// Outside a repository it returns the file as it is.
func (r *Report) RepositoryPath(file string) string {
	return verify.RepositoryPath(r.Summary.Root, file)
}

func reportOf(r *verify.Report) *Report {
	if r == nil {
		return nil
	}
	sum := r.Summary
	return &Report{
		Status: Status(r.Status), Findings: convert(r.Findings, findingOf), Files: r.Files, Rules: convert(r.Rules, ruleOf),
		Unproved: convert(r.Unproved, func(u verify.Unproved) Unproved { return Unproved(u) }),
		Summary: Summary{
			Root: sum.Root, Total: sum.Total, ByKind: sum.ByKind, FilesChecked: sum.FilesChecked,
			CallSitesChecked: sum.CallSitesChecked, CallSitesGrounded: sum.CallSitesGrounded,
			NotChecked: convert(sum.NotChecked, func(file verify.NotChecked) NotChecked { return NotChecked(file) }),
			Unjudged:   Unjudged(sum.Unjudged), Environment: (*Environment)(sum.Environment), Notices: sum.Notices, Since: (*Since)(sum.Since),
		},
	}
}

func findingOf(f verify.Finding) Finding {
	return Finding{f.Kind, f.File, f.Line, f.Col, f.Symbol, f.Owner, f.Message, f.Evidence, Confidence(f.Confidence), f.Action, f.Fingerprint, inCell(f.Place)}
}
