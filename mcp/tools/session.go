// Package tools holds what each MCP tool does, as typed calls of the engine. It knows nothing of the protocol, so
// HonestCode's command line shares it. The tags of arguments and results give the tools their schemas.
package tools

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hc/hc/engine"
)

const (
	maxWatchers   = 4
	maxNamedRoots = 64
)

// errNoProject begins with HonestCode's words.
var errNoProject = errors.New("Project not indexed") //nolint:staticcheck // see above

// Config describes a session.
type Config struct {
	// Options.Dir, where relative paths start, defaults to Options.Root, CLAUDE_PROJECT_DIR or the working directory.
	Options engine.Options
	// Render gives VerifyFile its text.
	Render func(report *engine.Report, colour bool) string
	// Serving is false for a single call, whose lists are not cut short.
	Serving bool
	// AsHonestCode gives HonestCode's meaning to the few answers that have another in hc.
	AsHonestCode bool
}

// Session is what is remembered between calls. It is safe for concurrent use.
type Session struct {
	Config
	*memory
	// about is the folder or file that one call was about.
	about atomic.Pointer[string]
}

// memory is what all calls share.
type memory struct {
	verifier engine.Verifier
	started  time.Time

	mutex sync.Mutex
	// worktree is the top of the one that the agent was last seen in.
	worktree string
	// current is the root last indexed or verified in, and named holds those that were indexed.
	current string
	named   []string
	// watched has the most recently used last.
	watched []*watched
}

type watched struct {
	root    string
	watcher func() (*engine.Watcher, error)
}

func (w *watched) close() {
	if watcher, err := w.watcher(); err == nil {
		watcher.Close()
	}
}

// NewSession reads no project yet.
func NewSession(config Config) *Session {
	opts := &config.Options
	if opts.Getenv == nil {
		opts.Getenv = os.Getenv
	}
	for _, path := range []*string{&opts.Root, &opts.Python, &opts.Ledger} {
		if *path != "" {
			*path, _ = filepath.Abs(from(opts.Dir, *path))
		}
	}
	opts.Dir, _ = filepath.Abs(cmp.Or(opts.Dir, opts.Root, opts.Getenv("CLAUDE_PROJECT_DIR")))
	return &Session{Config: config, memory: &memory{started: time.Now(), worktree: engine.Worktree(opts.Dir)}}
}

func from(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

// Close finishes writing the cache.
func (s *Session) Close() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for _, w := range s.watched {
		w.close()
	}
}

// base is where relative paths start: the server's folder, or the current project if that folder is in none.
func (s *Session) base() string {
	s.mutex.Lock()
	current := s.current
	s.mutex.Unlock()
	if current != "" {
		if _, shared, _ := engine.FindRoot(s.Options); shared {
			return current
		}
	}
	return s.Options.Dir
}

// Folder returns a root that the client named.
func (s *Session) Folder(given string) (string, error) {
	path := from(s.base(), given)
	if info, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("Path does not exist: %s", given) //nolint:staticcheck // HonestCode's words
	} else if err != nil {
		return "", err
	} else if !info.IsDir() {
		return "", fmt.Errorf("%s is not a folder", given)
	}
	return path, nil
}

// root returns the project that is given, or else the current one, or else the server's.
func (s *Session) root(given string) (root string, err error) {
	opts := s.Options
	s.mutex.Lock()
	opts.Root = cmp.Or(s.current, opts.Root)
	s.mutex.Unlock()
	if given != "" {
		if opts.Root, err = s.Folder(given); err != nil {
			return "", err
		}
	}
	root, shared, err := engine.FindRoot(opts)
	if shared {
		return "", noProject(root)
	}
	s.about.Store(&root)
	return root, err
}

func noProject(folder string) error {
	return fmt.Errorf("%w. %s is not a project: pass a project's folder as root, or verify one of its files first", errNoProject, folder)
}

// enter makes a project the current one. If the client named it, it is also the root of the files in it.
func (s *Session) enter(root string, named bool) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.current = root; named && !slices.Contains(s.named, root) {
		s.named = append(s.named[max(0, len(s.named)+1-maxNamedRoots):], root)
	}
}

// namedRoot returns the deepest root that holds a file and was named, or "".
func (s *Session) namedRoot(file string) (deepest string) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for _, root := range append([]string{s.Options.Root}, s.named...) {
		root = engine.InWorktree(root, file)
		if below, err := filepath.Rel(root, file); err == nil && filepath.IsLocal(below) && len(root) > len(deepest) {
			deepest = root
		}
	}
	return deepest
}

// snapshot returns a project as it is now.
func (s *Session) snapshot(given string) (*engine.Snapshot, error) {
	root, err := s.root(given)
	if err != nil {
		return nil, err
	}
	w := s.watch(root)
	watcher, err := w.watcher()
	if err != nil {
		s.mutex.Lock()
		defer s.mutex.Unlock()
		s.watched = slices.DeleteFunc(s.watched, func(other *watched) bool { return other == w })
		return nil, err
	}
	return watcher.Snapshot()
}

func (s *Session) watch(root string) *watched {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	opts := s.Options
	opts.Root, opts.Dir = root, root
	w := &watched{root, sync.OnceValues(func() (*engine.Watcher, error) { return engine.Watch(opts) })}
	if i := slices.IndexFunc(s.watched, func(w *watched) bool { return w.root == root }); i >= 0 {
		w = s.watched[i]
		s.watched = slices.Delete(s.watched, i, i+1)
	} else if len(s.watched) == maxWatchers {
		go s.watched[0].close()
		s.watched = slices.Delete(s.watched, 0, 1)
	}
	s.watched = append(s.watched, w)
	return w
}

func (s *Session) holds(root string) bool {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return slices.ContainsFunc(s.watched, func(w *watched) bool { return w.root == root })
}

// mostItems is the longest list that is worth asking the engine for.
func (s *Session) mostItems() int {
	if s.Serving {
		return MaxItems
	}
	return engine.MaxLimit
}
