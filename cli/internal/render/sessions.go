package render

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hc/hc/engine"
)

// escapedLines gathers text in which each line is escaped.
type escapedLines struct{ strings.Builder }

func (l *escapedLines) add(format string, arguments ...any) {
	l.WriteString(Escape(fmt.Sprintf(format, arguments...)) + "\n")
}

func sessionLines(s *engine.SessionStatus) *escapedLines {
	out := &escapedLines{}
	out.add("session %s  %s", s.SessionID, s.State)
	return out
}

// Created describes a new session.
func Created(s *engine.SessionStatus) string {
	out := sessionLines(s)
	out.add("  manifest   %s", s.ManifestDigest)
	out.add("  source     %s", s.SourceRoot)
	out.add("  target     %s", s.TargetRoot)
	return out.String()
}

// Characterized says where the source varies.
func Characterized(s *engine.SessionStatus) string {
	out := sessionLines(s)
	out.add("  inputs     %d  runs %d", s.Inputs, s.Runs)
	out.add("  volatile   %d path(s)", len(s.Volatile))
	for _, volatile := range s.Volatile {
		out.add("    %s: proposed %s (inferred, not accepted)", volatile.Path, volatile.Proposal.Kind)
	}
	return out.String()
}

// Frozen describes a baseline.
func Frozen(s *engine.SessionStatus) string {
	out := sessionLines(s)
	out.add("  baseline   %s", s.BaselineDigest)
	out.add("  manifest   %s", s.ManifestDigest)
	out.add("  inputs     %d", s.Inputs)
	return out.String()
}

// Sessions has a line for each.
func Sessions(list []*engine.SessionStatus) string {
	if len(list) == 0 {
		return "no assurance sessions yet\n"
	}
	out := &escapedLines{}
	for _, s := range list {
		out.add("%-30s %-8s %s", s.SessionID, s.Kind, s.State)
	}
	return out.String()
}

// Amendment says who changed a manifest, and whether that lowered the bar.
func Amendment(id string, a *engine.Amendment) string {
	out := &escapedLines{}
	out.add("amended %s", id)
	out.add("  old        %s", a.OldDigest)
	out.add("  new        %s", a.NewDigest)
	out.add("  by         %s: %s", a.RequestedBy, a.Reason)
	for _, how := range a.Weakens {
		out.add("  caps the verdict at HUMAN_REVIEW: %s", how)
	}
	return out.String()
}

// ClaimResult gives a claim's status, with its first divergences.
func ClaimResult(r *engine.ClaimResult) string {
	const shown = 10
	out := &escapedLines{}
	out.add("%s: %s  (%s)", r.ClaimID, r.Status, r.Detail)
	out.add(`  coverage: {"compared": %d, "members": %d}`, r.Compared, r.Inputs)
	for _, d := range r.Divergences[:min(shown, len(r.Divergences))] {
		out.add("  %s: %s [%s] raw %s: %s", map[bool]string{true: "divergence", false: "informational"}[d.Mandatory], d.Path, d.InputID, d.Change(), d.Why)
	}
	if len(r.Divergences) > shown {
		out.add("  and %d more, which --format json lists", len(r.Divergences)-shown)
	}
	if smallest, original := r.Counterexample(); smallest != "" {
		out.add("  counterexample minimized: %s", smallest)
		out.add("  counterexample original:  %s", original)
	}
	if r.Partial && r.Status != "DIVERGED" {
		out.add("  this was less effort than the manifest asks, so it does not count towards the verdict")
	}
	return out.String()
}

// SessionVerdict gives a verdict with all that stands in the way of a PASS.
func SessionVerdict(v *engine.SessionVerdict) string {
	out := &escapedLines{}
	out.add("%s: %s", v.Status, v.Reason)
	out.add("decided by: %s", v.DecidedBy)
	names := []string{"integrity", "constraint_breaks", "diverged", "never_evaluated", "unverifiable", "needs_human"}
	for i, list := range [][]string{v.Integrity, v.ConstraintBreaks, v.Diverged, v.NeverEvaluated, v.Unverifiable, v.NeedsHuman} {
		for _, entry := range list {
			out.add("  %s: %s", names[i], entry)
		}
	}
	for _, claim := range slices.Sorted(maps.Keys(v.InformationalStatuses)) {
		out.add("  informational: %s: %s", claim, v.InformationalStatuses[claim])
	}
	return out.String()
}

// Completed describes the end of a session.
func Completed(id string, v *engine.SessionVerdict) string {
	out := &escapedLines{}
	out.add("session %s  COMPLETED", id)
	out.add("  verdict    %s (decided by %s)", v.Status, v.DecidedBy)
	return out.String()
}

// SessionSummary gives a report's verdict and its three questions.
func SessionSummary(r *engine.SessionReport) string {
	out, verdict, session := &escapedLines{}, r.Summary.Verdict, r.Technical.Session
	out.add("%s  %s  (decided by %s)", verdict.Status, verdict.Label, verdict.DecidedBy)
	for _, question := range r.Summary.Questions {
		out.add("- %s [%s]", question.Text, question.Status)
		for _, line := range question.Answer {
			out.add("    %s", line)
		}
	}
	out.add("roots: source %s; target %s", session.SourceRoot, session.TargetRoot)
	return out.String()
}

// Written has a line for each file of a report.
func Written(files engine.ReportFiles) string {
	out := &escapedLines{}
	for _, file := range []string{files.JSON, files.Markdown, files.HTML} {
		if file != "" {
			out.add("wrote %s", file)
		}
	}
	return out.String()
}
