// Package verify runs the rules on a project's files, and tells new findings from old ones.
package verify

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"sync"

	"github.com/hc/hc/engine/internal/catalog"
	"github.com/hc/hc/engine/internal/workspace"
	"github.com/hc/hc/extract/project"
	"github.com/hc/hc/queries"
)

// Paths runs every rule on the files and folders in paths, or on the whole project if there are none.
// The paths may lie in several projects.
func Paths(ctx context.Context, opts workspace.Options, paths ...string) (*Report, error) {
	opts, err := opts.Complete()
	if err != nil {
		return nil, err
	}
	if opts.Coverage != "" && opts.Since == "" {
		return nil, errors.New("--coverage needs --since, to tell which lines are new")
	}
	groups, err := project.Group(opts.ForProject(), paths)
	if err != nil {
		return nil, err
	}
	parts := make([]*Report, len(groups))
	for i, group := range groups {
		if parts[i], err = verifyProject(ctx, opts, group); err != nil {
			return nil, err
		}
	}
	report := NewReport(commonRoot(parts))
	if opts.Coverage != "" {
		report.Unproved = []Unproved{}
	}
	for _, part := range parts {
		prefix, err := filepath.Rel(report.Summary.Root, part.Summary.Root)
		if err != nil {
			prefix = part.Summary.Root // on another drive
		}
		report.merge(part, filepath.ToSlash(prefix))
	}
	report.Conclude()
	return report, nil
}

func commonRoot(parts []*Report) string {
	root := parts[0].Summary.Root
	for _, part := range parts[1:] {
		for root != filepath.Dir(root) {
			if below, err := filepath.Rel(root, part.Summary.Root); err == nil && filepath.IsLocal(below) {
				break
			}
			root = filepath.Dir(root)
		}
	}
	return root
}

func verifyProject(ctx context.Context, opts workspace.Options, paths []string) (*Report, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	w, err := workspace.Open(opts, paths)
	if err != nil {
		return nil, err
	}
	defer w.Close()
	files, wanted := w.Project.Targets(), w.Project.IsTargeted
	if opts.ForceExclude {
		files = slices.DeleteFunc(slices.Clone(files), func(file project.File) bool { return file.Excluded })
		wanted = func(rel string) bool {
			return w.Project.IsTargeted(rel) && !w.Project.IsExcluded(filepath.Join(w.Project.Root, rel))
		}
	}
	if opts.Since == "" {
		return Check(ctx, w, files, wanted)
	}
	earlier, err := w.RewindTo(ctx, opts.Since)
	if err != nil {
		return nil, err
	}
	report, known, err := CheckSince(ctx, w, files, wanted, earlier)
	if err != nil {
		return nil, err
	}
	report.Summary.Since = &Since{opts.Since, known}
	if opts.Coverage != "" {
		if err := report.addUnproved(ctx, w, files, earlier); err != nil {
			return nil, err
		}
	}
	return report, nil
}

// Check runs the built-in rules on files. A team's rules see the whole project, unless they say otherwise, and keep the rows of wanted paths.
func Check(ctx context.Context, w *workspace.Workspace, files []project.File, wanted func(rel string) bool) (*Report, error) {
	return usualRules(w).check(ctx, w, files, wanted)
}

func (r ruleSet) check(ctx context.Context, w *workspace.Workspace, files []project.File, wanted func(rel string) bool) (*Report, error) {
	defer w.HaltWith(ctx)()
	opts := w.Options
	files = w.Program.Checkable(files)
	manifests := slices.DeleteFunc(w.Program.Manifests(), func(file project.File) bool { return file.Excluded || !wanted(file.Rel) })
	teamRules := sync.OnceValue(func() teamResult { return runTeamRules(ctx, w, files) })
	if opts.Workers > 1 {
		go teamRules()
	}
	observed := slices.Concat(files, manifests)
	outcomes, err := r.outcomes(ctx, w, observed)
	team := teamRules()
	if err = cmp.Or(ctx.Err(), w.Program.Halted(), err, team.err); err != nil {
		return nil, err
	}
	report := &Report{Summary: Summary{Root: w.Project.Root, Unjudged: Unjudged{ByReason: map[string]int{}}, Environment: w.Environment(files)}}
	for i, outcome := range outcomes {
		report.add(observed[i].Rel, outcome)
	}
	report.Findings = append(report.Findings, slices.DeleteFunc(team.findings, func(f Finding) bool { return !wanted(f.File) || f.Confidence.Rank() < r.least.Rank() })...)
	for i, f := range report.Findings {
		report.Findings[i].Place = placeOf(w, f.File, f.Line)
	}
	for _, file := range files {
		report.Files = append(report.Files, file.Rel)
	}
	for _, file := range manifests {
		if slices.ContainsFunc(report.Findings, func(f Finding) bool { return f.File == file.Rel }) {
			report.Files = append(report.Files, file.Rel)
		}
	}
	report.Rules = catalog.Rules(queries.Verifying(), w.TeamRules)
	report.Summary.Notices = slices.Concat(w.Project.Notices(), catalog.StrayRules(w.Project, files), team.notices(wanted))
	report.Summary.Notices = append(report.Summary.Notices, otherKernels(w, files)...)
	return report, nil
}

func (r *Report) add(file string, o outcome) {
	s := &r.Summary
	if o.Problem != "" {
		s.NotChecked = append(s.NotChecked, NotChecked{file, o.Problem})
	} else if !project.HasEntryPoints(file) {
		s.FilesChecked++
	}
	s.CallSitesChecked, s.CallSitesGrounded = s.CallSitesChecked+o.CallSites, s.CallSitesGrounded+o.Grounded
	for reason, count := range o.Unjudged {
		s.Unjudged.ByReason[reason] += count
	}
	r.Findings = append(r.Findings, o.Findings...)
}

// otherKernels tells of the notebooks that have no Python 3 to check, once for each kernel.
func otherKernels(w *workspace.Workspace, files []project.File) (notices []string) {
	byKernel := map[string][]string{}
	for _, file := range files {
		if kernel := w.Program.OtherKernel(file); kernel != "" {
			byKernel[kernel] = append(byKernel[kernel], file.Rel)
		}
	}
	for kernel, names := range byKernel {
		more := ""
		if len(names) > 1 {
			more = fmt.Sprintf(" and %d more", len(names)-1)
		}
		notices = append(notices, fmt.Sprintf("passed over %s%s: the kernel is %s, not Python 3", names[0], more, kernel))
	}
	return notices
}
