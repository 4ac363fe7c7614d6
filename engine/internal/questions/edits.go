package questions

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/hc/hc/engine/internal/sqldb"
	"github.com/hc/hc/engine/internal/workspace"
	"github.com/hc/hc/queries"
	"github.com/hc/hc/schema"
)

// Ignore takes the files that match any of some globs out of the diff.
func (d *Diff) Ignore(globs []string) error {
	for _, glob := range globs {
		if glob == "" {
			continue
		}
		pattern, err := sqldb.CompileGlob(glob)
		if err != nil {
			return fmt.Errorf("ignore %q: %w", glob, err)
		}
		for _, files := range []*[]string{&d.Changed, &d.Traced, &d.Untraced} {
			*files = slices.DeleteFunc(*files, pattern.MatchString)
		}
		d.gone = slices.DeleteFunc(d.gone, func(m goneModule) bool { return pattern.MatchString(m.Path) })
	}
	return nil
}

// Edits returns the definitions that differ between the revisions that the diff was read from.
func (d *Diff) Edits(ctx context.Context, s *workspace.Snapshot, base, head string) (edits []schema.Edit, err error) {
	if len(d.Traced) == 0 {
		return nil, nil
	}
	err = s.Use(ctx, func(w *workspace.Workspace) (err error) {
		edits, err = d.editsIn(ctx, w, base, head)
		return err
	})
	return edits, err
}

func (d *Diff) editsIn(ctx context.Context, w *workspace.Workspace, base, head string) ([]schema.Edit, error) {
	states := [2]*workspace.Workspace{nil, w}
	for i, revision := range []string{cmp.Or(base, "HEAD"), head} {
		if revision == "" {
			continue
		}
		overlay, err := w.RewindTo(ctx, revision)
		if err != nil {
			return nil, err
		}
		if states[i], err = w.OpenEarlier(overlay, nil); err != nil {
			return nil, err
		}
		defer states[i].Close()
	}
	return states[1].Program.Edits(states[0].Program, d.Traced)
}

// SymbolsQuestion asks which tests some edits reach.
func (d *Diff) SymbolsQuestion(edits []schema.Edit) Question {
	rows := make([]map[string]any, len(edits))
	for i, edit := range edits {
		if rows[i] = (map[string]any{"file": edit.File, "name": edit.Name, "kind": edit.Kind, "what": edit.What, "acts": 0}); edit.Acts {
			rows[i]["acts"] = 1
		}
	}
	// Strings and integers always encode.
	edited, _ := json.Marshal(rows)
	untraced, _ := json.Marshal(d.Untraced)
	gone, _ := json.Marshal(d.gone)
	return Question{"affected_symbols", queries.Arguments{"edits": string(edited), "untraced": string(untraced), "gone": string(gone)}}
}
