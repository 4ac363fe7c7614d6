package lsp

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hc/hc/engine"
)

// state is what the client has told of its files, at one moment. It is replaced, and never changed.
type state struct {
	options   engine.Options
	folders   folders
	documents map[string]document // by URI
	// ctx ends when a later state takes this one's place.
	ctx context.Context
}

// document is an open file.
type document struct {
	uri, path, text string
	version         int
	// isNameless says that path is made up, for Python whose own name would not say so. No other file sees it.
	isNameless bool
}

// draft returns a file or folder as `hc verify` would see it from the workspace folder around it.
func (st *state) draft(path string) engine.Draft {
	draft := engine.Draft{Options: st.options, Path: path, Buffers: map[string]string{}}
	if draft.Options.Dir = st.folders.around(path); draft.Options.Dir == "" {
		draft.Options.Dir, draft.Options.Root = filepath.Dir(path), ""
	}
	for _, d := range st.documents {
		if !d.isNameless {
			draft.Buffers[d.path] = d.text
		}
	}
	return draft
}

func (st *state) draftOf(d document) engine.Draft {
	draft := st.draft(d.path)
	draft.Buffers[d.path] = d.text
	return draft
}

// advance starts a new state, and stops the work on the last. The caller holds the mutex.
func (s *server) advance(change func(next *state)) {
	next := *s.state
	next.documents = maps.Clone(next.documents)
	change(&next)
	s.outdate()
	next.ctx, s.outdate = context.WithCancel(s.ctx)
	s.state = &next
	go func() {
		s.checkEdited(&next)
		s.checkAll(&next)
	}()
}

// locate gives a document its path, which is "" if it is neither Python nor a template.
func (s *server) locate(st *state, uri string, isPython bool) (path string, isNameless bool) {
	const madeUp = "unsaved-buffer.py"
	switch path = pathOf(uri); {
	case path != "" && s.editor.Checks(path):
		return st.folders.respell(path), false
	case !isPython || strings.HasSuffix(path, ".ipynb"):
		return "", false
	case path != "" && path != filepath.Dir(path):
		return st.folders.respell(filepath.Join(filepath.Dir(path), madeUp)), true
	case !strings.HasPrefix(uri, "untitled:") && !strings.HasPrefix(uri, "file:"):
		return "", false // a notebook's cell, an old revision or the like
	case len(st.folders) > 0:
		return filepath.Join(st.folders[0], madeUp), true
	}
	path, _ = filepath.Abs(madeUp)
	return path, true
}

func (s *server) didOpen(p documentParams) {
	d := document{uri: p.TextDocument.URI, text: p.TextDocument.Text, version: p.TextDocument.Version}
	if d.path, d.isNameless = s.locate(s.state, d.uri, p.TextDocument.LanguageID == "python"); d.path != "" {
		s.edited(d)
	}
}

func (s *server) didChange(p documentParams) {
	d, isOpen := s.state.documents[p.TextDocument.URI]
	if !isOpen {
		return
	}
	for _, change := range p.ContentChanges {
		if change.Range == nil {
			d.text = change.Text
		} else {
			d.text = s.encoding.replace(d.text, *change.Range, change.Text)
		}
	}
	d.version = p.TextDocument.Version
	s.edited(d)
}

func (s *server) edited(d document) {
	s.awaited[d.uri] = true
	s.advance(func(next *state) { next.documents[d.uri] = d })
}

func (s *server) didClose(p documentParams) {
	delete(s.awaited, p.TextDocument.URI)
	s.advance(func(next *state) { delete(next.documents, p.TextDocument.URI) })
}

// didSave looks at the disk again, for a client that does not watch it.
func (s *server) didSave(documentParams) { s.advance(func(*state) {}) }

func (s *server) didChangeWatchedFiles(p watchedFilesParams) {
	for _, change := range p.Changes {
		if path := pathOf(change.URI); s.editor.Reads(path) || mayBeSourceFolder(path, change.Type) {
			s.advance(func(*state) {})
			return
		}
	}
}

// mayBeSourceFolder reports whether a folder may have come or gone: clients then say nothing of the files in it.
func mayBeSourceFolder(path string, change int) bool {
	if parts := strings.Split(filepath.ToSlash(path), "/"); slices.Contains(parts, ".git") || slices.Contains(parts, "__pycache__") {
		return false
	}
	info, err := os.Stat(path)
	return change == fileCreated && err == nil && info.IsDir() || change == fileDeleted && filepath.Ext(path) == ""
}

func (s *server) didChangeFolders(p foldersParams) {
	if s.state.options.Root != "" {
		return
	}
	s.advance(func(next *state) {
		removed := foldersOf(p.Event.Removed)
		kept := slices.DeleteFunc(slices.Clone(next.folders), func(folder string) bool { return slices.Contains(removed, folder) })
		next.folders = append(kept, foldersOf(p.Event.Added)...)
		for uri, d := range next.documents {
			d.path, d.isNameless = s.locate(next, uri, true)
			next.documents[uri] = d
		}
	})
}

func foldersOf(named []workspaceFolder) (all folders) {
	for _, folder := range named {
		if path := pathOf(folder.URI); path != "" {
			all = append(all, path)
		}
	}
	return all
}
