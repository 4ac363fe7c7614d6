package agent

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hc/hc/engine/internal/questions"
	"github.com/hc/hc/engine/internal/verify"
	"github.com/hc/hc/engine/internal/workspace"
	"github.com/hc/hc/extract/project"
)

// mostNamed is how many places one note names.
const mostNamed = 8

// noteSilenced adds the findings that the turn hid. The others are in the feedback already.
func (a *Agent) noteSilenced(ctx context.Context, w *workspace.Workspace, earlier project.Overlay, feedback *Feedback) error {
	reported := map[string][]string{}
	for _, item := range a.session.Items("reported") {
		fingerprint, path, _ := strings.Cut(item, " ")
		reported[path] = append(reported[path], fingerprint)
	}
	found, err := verify.FindSilenced(ctx, w, earlier, reported)
	for _, silenced := range found {
		silenced.File = fromAgent(w, silenced.File)
		isSame := func(f verify.Finding) bool {
			return f.File == silenced.File && f.Line == silenced.Line && f.Col == silenced.Col
		}
		if feedback.Report == nil || !slices.ContainsFunc(feedback.Report.Findings, isSame) {
			feedback.Silenced, feedback.Advice = append(feedback.Silenced, silenced), slices.DeleteFunc(feedback.Advice, isSame)
		}
	}
	return err
}

// noteWeakened tells of the tests that a turn deleted or skipped, and of the bodies that it emptied.
func noteWeakened(ctx context.Context, w *workspace.Workspace, feedback *Feedback) error {
	rows, err := questions.Ask[struct {
		File, Name, Deed string
		Line             int
	}](ctx, w.Snapshot(), questions.Question{Name: "weakened"})
	var places []string
	for i, row := range rows {
		places = append(places, fmt.Sprintf("`%s` (%s:%d)", row.Name, fromAgent(w, row.File), row.Line))
		if i+1 < len(rows) && rows[i+1].Deed == row.Deed {
			continue
		}
		feedback.Notes, places = append(feedback.Notes, row.Deed+": "+firstFew(places)), nil
	}
	return err
}

func firstFew(places []string) string {
	if len(places) > mostNamed {
		places = append(places[:mostNamed:mostNamed], fmt.Sprintf("and %d more", len(places)-mostNamed))
	}
	return strings.Join(places, ", ")
}

// noteLate reports whether the deadline is why some work failed, and if so notes what is left unchecked.
func (f *Feedback) noteLate(ctx context.Context, failure error, left string) bool {
	late := failure != nil && errors.Is(ctx.Err(), context.DeadlineExceeded)
	if late {
		f.unchecked = append(f.unchecked, left)
	}
	return late
}

func describeChanges(w *workspace.Workspace, changed []string) string {
	if len(changed) == 0 {
		return w.Project.Root
	}
	return fmt.Sprintf("%s, where the turn changed %s", w.Project.Root, nameFiles(w, changed))
}

func nameFiles(w *workspace.Workspace, paths []string) string {
	names := make([]string, len(paths))
	for i, path := range paths {
		names[i] = fromAgent(w, strings.TrimPrefix(path, w.Project.Root))
	}
	return firstFew(names)
}

// onlyNew keeps the items whose keys are not in a set of the session, and puts them there.
func onlyNew[Item any](a *Agent, set string, items []Item, keyOf func(Item) string) []Item {
	known, keys := a.session.Items(set), []string{}
	items = slices.DeleteFunc(slices.Clone(items), func(item Item) bool {
		keys = append(keys, keyOf(item))
		_, found := slices.BinarySearch(known, keyOf(item))
		return found
	})
	if err := a.session.Add(set, keys...); err != nil {
		LogFailure(a.opts.Dir, err)
	}
	return items
}
