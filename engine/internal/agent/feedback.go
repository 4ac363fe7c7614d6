package agent

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/hc/hc/engine/internal/contract"
	"github.com/hc/hc/engine/internal/ledger"
	"github.com/hc/hc/engine/internal/verify"
	"github.com/hc/hc/engine/internal/workspace"
	"github.com/hc/hc/extract/project"
)

// Feedback is engine.Feedback, which documents its fields.
type Feedback struct {
	Report         *verify.Report
	Advice         []verify.Finding
	Uninstalled    []string
	Judgement      *contract.Judgement
	Refusal        *ledger.Refusal
	Blocks, GaveUp bool
	Notes          []string
	Silenced       []verify.Silenced
	// unjudged says which imports the check could not judge.
	unjudged string
	// unchecked says what the deadline cut short.
	unchecked []string
}

// introduced adds what is new in some files, and in the declarations that hold at some paths.
func introduced(ctx context.Context, w *workspace.Workspace, files []project.File, paths []string, earlier verify.Rewind, feedback *Feedback) error {
	uninstalled, err := newlyUninstalled(ctx, w, paths, earlier)
	if feedback.Uninstalled = append(feedback.Uninstalled, uninstalled...); err != nil || len(files) == 0 {
		return err
	}
	report, err := checkSince(ctx, w, files, earlier)
	if err != nil {
		return err
	}
	feedback.unjudged = cmp.Or(feedback.unjudged, verify.UnjudgedImports(report.Summary.Unjudged.ByReason))
	// A submodule is checked both as a project and as part of the one around it.
	known := feedback.places()
	for _, finding := range report.Findings {
		if finding.File = fromAgent(w, finding.File); known[placeOf(finding)] {
			continue
		}
		if finding.Confidence == workspace.Likely {
			feedback.Advice = append(feedback.Advice, finding)
			continue
		}
		if feedback.Report == nil {
			feedback.Report = verify.NewReport(w.Options.Dir)
		}
		feedback.Report.Findings, feedback.Report.Files = append(feedback.Report.Findings, finding), append(feedback.Report.Files, finding.File)
	}
	return nil
}

func placeOf(f verify.Finding) string { return fmt.Sprintln(f.File, f.Line, f.Col, f.Symbol) }

// places has those of the findings so far.
func (f *Feedback) places() map[string]bool {
	places := map[string]bool{}
	for _, finding := range slices.Concat(f.Advice, cmp.Or(f.Report, &verify.Report{}).Findings) {
		places[placeOf(finding)] = true
	}
	return places
}

// fromAgent gives a file of the project as the agent would name it, from its own folder.
func fromAgent(w *workspace.Workspace, file string) string {
	path := filepath.Join(w.Project.Root, file)
	if rel, err := filepath.Rel(w.Options.Dir, path); err == nil && filepath.IsLocal(rel) {
		return filepath.ToSlash(rel)
	}
	return path
}

// checkSince takes every finding for new if there is no earlier state.
func checkSince(ctx context.Context, w *workspace.Workspace, files []project.File, earlier verify.Rewind) (*verify.Report, error) {
	if earlier == nil {
		return verify.Check(ctx, w, files, w.Project.IsTargeted)
	}
	overlay, err := earlier(ctx)
	if err != nil {
		return nil, err
	}
	report, _, err := verify.CheckSince(ctx, w, files, w.Project.IsTargeted, overlay)
	return report, err
}

// newlyUninstalled returns the packages that are declared for these paths but not installed, and were not declared earlier.
func newlyUninstalled(ctx context.Context, w *workspace.Workspace, paths []string, earlier verify.Rewind) ([]string, error) {
	names := w.Project.Uninstalled(paths)
	if len(names) == 0 || earlier == nil {
		// With no history, only an edit of the manifest itself says that the agent declared them.
		if !slices.ContainsFunc(paths, func(path string) bool { return !project.IsSource(path) }) {
			return nil, nil
		}
		return names, nil
	}
	opts := w.Options.ForProject()
	opts.Root = w.Project.Root
	var err error
	if opts.Overlay, err = earlier(ctx); err != nil {
		return nil, err
	}
	old, err := project.Open(opts, nil)
	if err != nil {
		return nil, fmt.Errorf("when the agent began: %w", err)
	}
	known := old.Uninstalled(paths)
	return slices.DeleteFunc(names, func(name string) bool { return slices.Contains(known, name) }), nil
}

// mentionOnce finishes the feedback, and drops the advice that the agent has had.
func (a *Agent) mentionOnce(feedback *Feedback) {
	if feedback.Report != nil {
		feedback.Report.Conclude()
		onlyNew(a, "reported", feedback.Report.Findings, a.keyOf)
		// With an ignore comment it would come back as advice.
		onlyNew(a, "said", feedback.Report.Findings, a.keyOf)
	}
	slices.SortFunc(feedback.Advice, verify.CompareFindings)
	slices.Sort(feedback.Uninstalled)
	feedback.Advice = onlyNew(a, "said", feedback.Advice, a.keyOf)
	feedback.Uninstalled = onlyNew(a, "said", slices.Compact(feedback.Uninstalled), itself)
}

func (a *Agent) keyOf(f verify.Finding) string { return f.Fingerprint + " " + a.opts.Absolute(f.File) }

func itself(text string) string { return text }

// complaint sums up what stands in the way, so that a second look can tell whether the agent got anywhere.
func (f *Feedback) complaint() string {
	complaint := ""
	if f.Report != nil {
		for _, finding := range f.Report.Findings {
			complaint += finding.Fingerprint
		}
	}
	if j := f.Judgement; j != nil && (j.Status == contract.Block || j.Status == contract.Unverifiable) {
		// The reason holds a check's output, which can differ each time.
		complaint += fmt.Sprint(j.DecidedBy, j.Evidence.ConstraintBreaks, j.Evidence.Passed)
	}
	if f.Refusal != nil {
		complaint += f.Refusal.Code
	}
	return complaint
}
