package render

import (
	"strings"

	"github.com/hc/hc/engine"
)

func stepLines(s *engine.RepairStep) *escapedLines {
	return sessionLines(&engine.SessionStatus{SessionID: s.SessionID, State: s.State})
}

// RepairCreated describes a new repair.
func RepairCreated(s *engine.SessionStatus) string {
	out := sessionLines(s)
	out.add("  repository %s", s.Repository)
	out.add("  base       %s", s.BaseCommit)
	out.add("  baseline   %s", s.SourceRoot)
	out.add("  manifest   %s", s.ManifestDigest)
	return out.String()
}

// RepairAnalysis gives the metrics, and the first findings of each kind.
func RepairAnalysis(s *engine.RepairStep) string {
	const shown = 10
	out, m := stepLines(s), s.Analysis.Metrics
	out.add("  files      %d  lines %d", m.Files, m.Lines)
	out.add("  duplicates %d pair(s) of functions", m.Duplicates)
	out.add("  cycles     %d", m.Cycles)
	out.add("  dead code  %d symbol(s)", m.DeadSymbols)
	out.add("  findings   %d recorded", len(s.Analysis.Findings))
	seen, hidden := map[string]int{}, 0
	for _, f := range s.Analysis.Findings {
		if seen[f.Kind]++; seen[f.Kind] > shown {
			hidden++
		} else if len(f.Paths) > shown {
			out.add("    %s: %s (%s, and more)", f.ID, f.Summary, strings.Join(f.Paths[:shown], ", "))
		} else {
			out.add("    %s: %s (%s)", f.ID, f.Summary, strings.Join(f.Paths, ", "))
		}
	}
	if hidden > 0 {
		out.add("    and %d more, which status lists", hidden)
	}
	return out.String()
}

// RepairState gives the state, and the plan if the step recorded one.
func RepairState(s *engine.RepairStep) string {
	out := stepLines(s)
	for _, unit := range s.Plan {
		out.add("  unit %-12s %s", unit.ID, unit.Objective)
	}
	return out.String()
}

// UnitVerified gives each claim's result, and the verdict.
func UnitVerified(s *engine.RepairStep) string {
	out := &escapedLines{}
	out.add("unit %s  tree %s", s.Unit.ID, s.Unit.Tree)
	for _, claim := range s.Claims {
		out.WriteString(ClaimResult(claim))
	}
	return out.String() + SessionVerdict(s.Unit.Verdict)
}

// UnitFinished says whether the unit was accepted, and if not, what is in the way.
func UnitFinished(s *engine.RepairStep) string {
	out, v := &escapedLines{}, s.Unit.Verdict
	if s.Unit.Commit != "" {
		out.add("%s  (decided by %s)  accepted=yes", v.Status, v.DecidedBy)
		out.add("commit %s", s.Unit.Commit)
		out.add("next: continue, then start the next unit, or finish")
		return out.String()
	}
	out.add("%s  (decided by %s)  accepted=no", v.Status, v.DecidedBy)
	out.WriteString(UnitVerified(s))
	if v.Status == engine.VerdictHumanReview {
		out.add("next: have a person review the unit, then unit-accept it with --reviewed-by, or unit-reject it")
	} else {
		out.add("next: fix the unit in its worktree and run unit-finish again, or unit-reject it with the reason")
	}
	return out.String()
}

// UnitAccepted names the commit.
func UnitAccepted(s *engine.RepairStep) string {
	return Escape("accepted "+s.Unit.ID+" as "+s.Unit.Commit) + "\n"
}

// UnitRejected says where the work is kept.
func UnitRejected(s *engine.RepairStep) string {
	out := &escapedLines{}
	out.add("rejected %s  %s", s.Unit.ID, s.State)
	if s.Unit.Patch != "" {
		out.add("  patch      %s", s.Unit.Patch)
		out.add("  digest     %s", s.Unit.PatchDigest)
	}
	out.add("  accepted   %s (unchanged)", s.AcceptedCommit)
	return out.String()
}

// RepairFinished gives the verdict, and the branch with the accepted work.
func RepairFinished(s *engine.RepairStep) string {
	out := &escapedLines{}
	out.add("  accepted   %s", s.AcceptedCommit)
	out.add("  branch     %s", s.Branch)
	return Completed(s.SessionID, s.Verdict) + out.String()
}
