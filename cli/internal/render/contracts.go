package render

import (
	"slices"
	"strings"

	"github.com/hc/hc/engine"
)

// Sealing returns what hc seal prints.
func Sealing(s *engine.Sealing) string {
	var p page
	p.line("sealed %s  at %s", Escape(s.TaskID), s.SealedAt)
	p.line("  intent     %s", Escape(s.Intent))
	p.line("  protects   %d path(s)", s.ProtectedPaths)
	for _, script := range s.ProtectedScripts {
		p.line("             and %s, which a check runs", Escape(script))
	}
	p.line("  checks     %d", s.Checks)
	p.line("  fails if   %s", s.FailsIf)
	p.line("  head       %s", s.Head)
	return p.String()
}

// Judgement returns what hc judge prints.
func Judgement(j *engine.Judgement) string {
	const linesOfOutput = 12
	var p page
	p.line("judging %s  (sealed %s)\n  %s\n", Escape(j.TaskID), j.SealedAt, Escape(j.Intent))
	for _, item := range j.Observations {
		mark := "!!"
		if !item.Ran {
			mark = ".."
		} else if slices.Contains(j.Evidence.Passed, item.ID) {
			mark = "ok"
		}
		p.line("  %s %-28s %s", mark, Escape(item.ID), Escape(item.Detail))
		lines := strings.Split(strings.TrimSpace(strings.ReplaceAll(j.Output[item.ID], "\r\n", "\n")), "\n")
		if len(lines) > 1 || lines[0] != "" && !strings.Contains(item.Detail, lines[0]) {
			for _, line := range lines[max(0, len(lines)-linesOfOutput):] {
				p.line("       | %s", Escape(strings.ReplaceAll(line, "\t", "    ")))
			}
		}
	}
	p.line("")
	p.decision(j.Decision)
	p.given("worktree", j.Worktree)
	if j.Recorded {
		p.line("  recorded")
	} else {
		p.line("  (dry run; pass --commit to record)")
	}
	p.line("  head: %s", j.Head)
	return p.String()
}

func (p *page) decision(d engine.Decision) {
	p.line("  %s: %s\n  decided by: %s", Escape(d.Status), Escape(d.Reason), Escape(d.DecidedBy))
}

// Replay returns what hc replay prints.
func Replay(r *engine.Replay) string {
	var p page
	p.line("replaying %s  (judged %s)\n  %s\n", Escape(r.TaskID), r.ObservedAt, Escape(r.Intent))
	p.decision(r.Decision)
	p.given("worktree", r.Worktree)
	if r.Matches {
		p.line("  verdict matches stored")
	} else {
		p.line("  MISMATCH verdict changed:\n    stored:   %s: %s", Escape(r.StoredStatus), Escape(r.StoredReason))
		p.line("    replayed: %s: %s", Escape(r.Status), Escape(r.Reason))
		p.line("    differs:  %s, at seq %d", r.Differs, r.Seq)
	}
	return p.String()
}

// Replays returns what hc replay --all prints.
func Replays(all *engine.Replays) string {
	var p page
	for _, mismatch := range all.Mismatches {
		p.line("%s", Replay(&mismatch))
	}
	if all.Matches {
		p.line("replayed %d verdict(s): every verdict matches stored", all.Replayed)
	} else {
		p.line("replayed %d verdict(s): %d MISMATCH", all.Replayed, len(all.Mismatches))
	}
	if all.Skipped > 0 {
		p.line("skipped %d that were stored without their digests", all.Skipped)
	}
	return p.String()
}

// TaskList returns what hc list prints.
func TaskList(list *engine.TaskList) string {
	if len(list.Tasks) == 0 {
		return "nothing sealed yet\n"
	}
	var p page
	for _, task := range list.Tasks {
		judged := "never"
		if task.JudgedAt != nil {
			judged = task.JudgedAt.String() + inWorktree(task.Worktree)
		}
		p.line("%-34s %-14s judged %s\n    %s", Escape(task.TaskID), Escape(task.Status), judged, Escape(task.Intent))
	}
	return p.String()
}

func inWorktree(top string) string {
	if top == "" {
		return ""
	}
	return " in " + Escape(top)
}

// Log returns what hc log prints.
func Log(log *engine.Log) string {
	var p page
	if len(log.Verdicts) == 0 {
		p.line("%s has never been judged", Escape(log.TaskID))
	}
	reviews := map[string]string{}
	for _, review := range log.Reviews {
		reviews[review.VerdictHash] += "    " + Review(review)
	}
	for _, verdict := range log.Verdicts {
		decidedBy := ""
		if verdict.DecidedBy != nil {
			decidedBy = "  [" + Escape(*verdict.DecidedBy) + "]"
		}
		p.line("%s  %s%s\n    %s", verdict.ObservedAt, Escape(verdict.Status), decidedBy+inWorktree(verdict.Worktree), Escape(verdict.Reason))
		p.WriteString(reviews[verdict.Hash])
	}
	if count := len(log.DryRuns); count > 0 {
		p.line("(%d dry run(s), the last at %s; --format json lists them)", count, log.DryRuns[count-1].ObservedAt)
	}
	return p.String()
}

// Review returns one line about a review.
func Review(r engine.Review) string {
	return Escape(strings.TrimSuffix(r.CheckID+" "+r.Decision+" by "+r.Reviewer+" at "+r.ReviewedAt.String()+": "+r.Note, ": ")) + "\n"
}
