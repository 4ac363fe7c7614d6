package lsp

import (
	"maps"
	"runtime"
	"slices"
	"time"

	"github.com/hc/hc/cli/internal/render"
	"github.com/hc/hc/engine"
)

// pause is how long the user must leave the files alone before the whole workspace is checked.
const pause = 300 * time.Millisecond

// checkEdited checks each file whose client is waiting, alone and at once.
func (s *server) checkEdited(st *state) {
	s.checkingEdited.Lock()
	defer s.checkingEdited.Unlock()
	var uris []string
	s.whileCurrent(st, func() { uris = slices.Sorted(maps.Keys(s.awaited)) })
	for _, uri := range uris {
		found := s.checkAlone(st, st.documents[uri])
		s.whileCurrent(st, func() { s.publish(st, uri, found) })
	}
}

// checkAll checks the workspace's folders, and the open files that those leave out.
func (s *server) checkAll(st *state) {
	select {
	case <-time.After(pause):
	case <-st.ctx.Done():
		return
	}
	s.checkingAll.Lock()
	defer s.checkingAll.Unlock()
	byPath := map[string][]engine.Diagnostic{}
	for _, folder := range st.folders {
		for path, found := range s.check(st, st.draft(folder)) {
			if st.folders.around(path) == folder {
				byPath[path] = found
			}
		}
	}
	byURI := map[string][]diagnostic{}
	for uri, d := range st.documents {
		if found, ok := byPath[d.path]; ok && !d.isNameless {
			byURI[uri] = s.diagnostics(d.text, found)
		} else {
			byURI[uri] = s.checkAlone(st, d)
		}
	}
	for _, d := range st.documents {
		delete(byPath, d.path)
	}
	for path, found := range byPath {
		if len(found) > 0 {
			byURI[uriOf(path)] = s.diagnostics("", found)
		}
	}
	s.whileCurrent(st, func() { s.publishAll(st, byURI) })
	if st.ctx.Err() == nil {
		runtime.GC() // while nobody waits, as it takes longer than checking the next edit
	}
}

func (s *server) checkAlone(st *state, d document) []diagnostic {
	return s.diagnostics(d.text, s.check(st, st.draftOf(d))[d.path])
}

// check finds nothing where it fails: what was found before may no longer be true.
func (s *server) check(st *state, draft engine.Draft) map[string][]engine.Diagnostic {
	if st.ctx.Err() != nil {
		return nil
	}
	found, err := s.editor.Check(st.ctx, draft)
	if err != nil {
		found = &engine.Diagnostics{Notices: []string{err.Error()}}
	}
	s.whileCurrent(st, func() { s.tell(found.Notices...) })
	return found.ByPath
}

// whileCurrent does nothing for a state that is out of date, and keeps the state from changing meanwhile.
func (s *server) whileCurrent(st *state, do func()) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if st.ctx.Err() == nil {
		do()
	}
}

// publishAll also clears the files that are not among those given. A client may take two spellings of a URI for one
// file, so it clears first, and then sends the other spelling again.
func (s *server) publishAll(st *state, byURI map[string][]diagnostic) {
	cleared := map[string]bool{}
	for uri := range s.published {
		if _, ok := byURI[uri]; !ok {
			s.publish(st, uri, nil)
			cleared[pathOf(uri)] = true
		}
	}
	for _, uri := range slices.Sorted(maps.Keys(byURI)) {
		if cleared[pathOf(uri)] && len(byURI[uri]) > 0 {
			delete(s.published, uri)
		}
		s.publish(st, uri, byURI[uri])
	}
}

// publish sends what is news: a change, or the answer to an edit.
func (s *server) publish(st *state, uri string, found []diagnostic) {
	if !s.awaited[uri] && slices.Equal(found, s.published[uri]) {
		return
	}
	delete(s.awaited, uri)
	if s.published[uri] = found; len(found) == 0 {
		found = []diagnostic{}
		delete(s.published, uri)
	}
	params := object{"uri": uri, "diagnostics": found}
	if d, isOpen := st.documents[uri]; isOpen {
		params["version"] = d.version
	}
	s.notify("textDocument/publishDiagnostics", params)
}

func (s *server) diagnostics(text string, found []engine.Diagnostic) (all []diagnostic) {
	for _, each := range found {
		all = append(all, s.diagnostic(text, each))
	}
	return all
}

func (s *server) diagnostic(text string, found engine.Diagnostic) diagnostic {
	severity := severityError
	if found.Confidence == engine.Likely {
		severity = severityWarning
	}
	return diagnostic{s.encoding.textRange(text, found.Range), severity, found.Kind, "hc", render.Message(found.Finding)}
}

// tell shows each notice once in the server's life. The caller holds the mutex.
func (s *server) tell(notices ...string) {
	for _, notice := range notices {
		if !s.told[notice] {
			s.told[notice] = true
			s.notify("window/showMessage", object{"type": messageWarning, "message": "hc: " + render.Escape(notice)})
		}
	}
}
