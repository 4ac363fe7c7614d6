package engine

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/hc/hc/engine/internal/questions"
	"github.com/hc/hc/engine/internal/verify"
	"github.com/hc/hc/engine/internal/workspace"
	"github.com/hc/hc/extract/notebook"
)

// Outcome says what became of a reference.
type Outcome string

// Outcomes of a reference.
const (
	// Resolved was found, or for a call fits a signature.
	Resolved Outcome = "resolved"
	// Reported was not found, and is a finding. Excuses may have lowered its confidence.
	Reported Outcome = "finding"
	// Excused was not found, but an excuse silences it.
	Excused Outcome = "excused"
	// Unresolvable could not be looked up, as its receiver or its callee's parameters are unknown.
	Unresolvable Outcome = "unknown"
)

// Explanation is the answer of Why.
type Explanation struct {
	File string `json:"file"`
	Line int    `json:"line"`
	InCell
	Text string `json:"text"`
	// Note, if set, says why hc verify does not check the file.
	Note       string      `json:"note,omitempty"`
	References []Reference `json:"references"`
}

// Reference is one name, attribute, import or call on a line.
type Reference struct {
	Col     int     `json:"col"`
	Kind    string  `json:"kind"`
	Symbol  string  `json:"symbol"`
	Outcome Outcome `json:"outcome"`
	// Target is the qualified name or the signature that it resolved to.
	Target    string `json:"target,omitempty"`
	DefinedAt string `json:"defined_at,omitempty"`
	// UnknownBecause and LostAt say why, and where, inference lost the receiver.
	UnknownBecause string   `json:"unknown_because,omitempty"`
	LostAt         string   `json:"lost_at,omitempty"`
	Finding        *Finding `json:"finding,omitempty"`
	Excuses        []Excuse `json:"excuses,omitempty"`
}

// Excuse is one reason for silence, or for a lower confidence.
type Excuse struct {
	Name string `json:"excuse"`
	// Effect is "silence" or "likely".
	Effect string `json:"effect"`
	Doc    string `json:"doc"`
	// Witness says in a few words what stands at WitnessFile and WitnessLine.
	Witness     string `json:"witness,omitempty"`
	WitnessFile string `json:"witness_file,omitempty"`
	WitnessLine int    `json:"witness_line,omitempty"`
	// WitnessAt words the two, with the cell in a notebook.
	WitnessAt string `json:"witness_at,omitempty"`
}

// Why says what became of each reference on one line of a file, which is given from the working directory or the root.
func (s *Snapshot) Why(ctx context.Context, path string, line int) (*Explanation, error) {
	file, err := questions.ProjectFile(s.internal(), path)
	if err != nil {
		return nil, err
	}
	var found *verify.Explanation
	err = s.internal().Use(ctx, func(w *workspace.Workspace) (err error) {
		found, err = verify.Why(ctx, w, file, line)
		return err
	})
	if err != nil {
		return nil, err
	}
	return s.explanationOf(found, file.Rel, line), nil
}

func (s *Snapshot) explanationOf(found *verify.Explanation, file string, line int) *Explanation {
	explanation := &Explanation{File: file, Line: line, InCell: s.InCell(file, line), Text: found.Text, Note: found.Note, References: []Reference{}}
	for _, r := range found.References {
		explanation.References = append(explanation.References, s.publicReference(r))
	}
	return explanation
}

// WhyInCell is Why for a line of a notebook's cell.
func (s *Snapshot) WhyInCell(ctx context.Context, path string, cell, line int) (*Explanation, error) {
	file, err := questions.ProjectFile(s.internal(), path)
	if err != nil {
		return nil, err
	} else if !notebook.IsName(file.Path) {
		return nil, fmt.Errorf("%s is not a notebook, so it has no cells", file.Rel)
	}
	// If it cannot be read, Why says why.
	if read := s.internal().Workspace().Project.Notebook(file.Path); read != nil {
		if line, err = read.Line(cell, line); err != nil {
			return nil, fmt.Errorf("%s: %w", file.Rel, err)
		}
	}
	return s.Why(ctx, path, line)
}

// InCell places a line of a file, which is given from the root, in its notebook.
func (s *Snapshot) InCell(file string, line int) InCell {
	p := s.internal().Workspace().Project
	return inCell(p.Notebook(filepath.Join(p.Root, file)).Place(line))
}

// place words a line of a file, or for line 0 the whole file.
func (s *Snapshot) place(file string, line int) string {
	if line == 0 {
		return file
	}
	return s.InCell(file, line).Place(file, line)
}

func (s *Snapshot) publicReference(r verify.Reference) Reference {
	reference := Reference{Col: r.Site.Col, Kind: string(r.Kind), Symbol: r.Symbol, Outcome: Excused, Target: r.Target, UnknownBecause: r.Unknown}
	place := s.place(r.File, r.Line)
	if r.Unknown != "" {
		reference.Outcome, reference.LostAt = Unresolvable, place
	} else if r.MissID == 0 {
		reference.Outcome, reference.DefinedAt = Resolved, place
	}
	for _, e := range r.Excuses {
		reference.Outcome = Excused
		reference.Excuses = append(reference.Excuses, Excuse{e.Name, string(e.Effect), e.Doc, e.Reason, e.WitnessFile, e.WitnessLine, s.place(e.WitnessFile, e.WitnessLine)})
	}
	if r.Finding != nil {
		finding := findingOf(*r.Finding)
		reference.Outcome, reference.Finding = Reported, &finding
	}
	return reference
}
