package lsp

import (
	"context"
	"slices"
	"strings"

	"github.com/hc/hc/cli/internal/render"
	"github.com/hc/hc/engine"
)

const quickFix = "quickfix"

// hover gives what `hc why` says of the name under the cursor.
func (s *server) hover(ctx context.Context, st *state, d document, p documentParams) (any, error) {
	found, at, err := s.editor.Why(ctx, st.draftOf(d), p.Position.Line+1, s.encoding.column(d.text, p.Position))
	if err != nil || len(found.References) == 0 {
		return nil, err
	}
	text := "hc why\n" + render.References(found.References)
	if found.Note != "" {
		text += "  Note: " + render.Escape(found.Note)
	}
	return object{"contents": object{"kind": "plaintext", "value": strings.TrimSpace(text)}, "range": s.encoding.textRange(d.text, at)}, nil
}

// codeActions gives the quick fixes of the findings in a range.
func (s *server) codeActions(ctx context.Context, st *state, d document, p documentParams) (any, error) {
	actions := []object{}
	if len(p.Context.Only) > 0 && !slices.Contains(p.Context.Only, quickFix) || s.isKnownClean(st, d, p.Range) {
		return actions, nil
	}
	found, err := s.editor.Fixes(ctx, st.draftOf(d), func(r engine.Range) bool { return s.encoding.textRange(d.text, r).touches(p.Range) })
	for _, each := range found {
		for _, fix := range each.Fixes {
			actions = append(actions, object{
				"title": fix.Title, "kind": quickFix, "diagnostics": []diagnostic{s.diagnostic(d.text, each)}, "edit": s.workspaceEdit(d, fix),
			})
		}
	}
	return actions, err
}

// isKnownClean saves a check: some clients ask for actions at each move of the cursor.
func (s *server) isKnownClean(st *state, d document, at textRange) (isClean bool) {
	s.whileCurrent(st, func() {
		isClean = !s.awaited[d.uri] && !slices.ContainsFunc(s.published[d.uri], func(each diagnostic) bool { return each.Range.touches(at) })
	})
	return isClean
}

// workspaceEdit names the version where the client takes one, so that it can refuse an edit that comes too late.
func (s *server) workspaceEdit(d document, fix engine.Fix) object {
	var edits []textEdit
	for _, edit := range fix.Edits {
		edits = append(edits, textEdit{s.encoding.textRange(d.text, edit.Range), strings.ReplaceAll(edit.Text, "\n", lineBreak(d.text))})
	}
	if !s.client.Capabilities.Workspace.WorkspaceEdit.DocumentChanges {
		return object{"changes": object{d.uri: edits}}
	}
	return object{"documentChanges": []object{{"textDocument": object{"uri": d.uri, "version": d.version}, "edits": edits}}}
}
