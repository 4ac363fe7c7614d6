package workspace

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/hc/hc/engine/guard"
	"github.com/hc/hc/extract/observe"
	"github.com/hc/hc/extract/project"
	"github.com/hc/hc/schema"
)

// DefaultEffectStore is where an effect store is, from the project's root.
const DefaultEffectStore = ".runtime/effects.db"

// EffectStores returns the store that a repository's worktrees share, which is the main checkout's and need not exist,
// with those that exist in its linked worktrees.
func (o Options) EffectStores() guard.Stores {
	start := observe.Resolved(o.Absolute(o.Root))
	here := project.WorktreeOf(start)
	if !here.IsOneOfSeveral() {
		return guard.Stores{Path: o.effectStoreFrom(o.Absolute(o.Root))}
	}
	// A bare repository has no main checkout.
	stores, main := guard.Stores{Path: filepath.Join(here.GitDir, DefaultEffectStore)}, here.Main()
	for _, top := range append(here.Others(), here.Top) {
		path := o.effectStoreFrom(here.Respell(start, top))
		if top == main {
			stores.Path = path
		} else if _, err := os.Lstat(path); err == nil {
			stores.Others = append(stores.Others, path)
		}
	}
	return stores
}

// effectStoreFrom reads no settings and knows no language, so that every folder of a project finds the same store
// whatever state its code is in.
func (o Options) effectStoreFrom(start string) string {
	if o.Root != "" {
		return filepath.Join(start, DefaultEffectStore)
	}
	start, outermost := observe.Resolved(start), ""
	home, _ := os.UserHomeDir()
	home = observe.Resolved(cmp.Or(home, "/"))
	for dir := start; ; {
		holds := func(names ...string) bool {
			return slices.ContainsFunc(names, func(name string) bool { _, err := os.Lstat(filepath.Join(dir, name)); return err == nil })
		}
		if holds(DefaultEffectStore, ".git", ".honestcode/config.json") {
			return filepath.Join(dir, DefaultEffectStore)
		}
		// The outermost, because a docs/requirements.txt starts no project.
		if holds("pyproject.toml", "setup.py", "requirements.txt", "package.json", "go.mod", "Cargo.toml") {
			outermost = dir
		}
		if dir = filepath.Dir(dir); dir == home || dir == filepath.Dir(dir) || isCommonFolder(dir) {
			return filepath.Join(cmp.Or(outermost, start), DefaultEffectStore)
		}
	}
}

// isCommonFolder reports whether dir is like /tmp, where a store may be a stranger's.
func isCommonFolder(dir string) bool {
	info, err := os.Stat(dir)
	return err == nil && info.Mode()&os.ModeSticky != 0 || dir == observe.Resolved(os.TempDir())
}

func effectRows(stores guard.Stores) (schema.Rows, error) {
	records, err := stores.Survey(guard.Filter{})
	if err != nil {
		return nil, err
	}
	when := func(milliseconds int64) string {
		if milliseconds == 0 {
			return ""
		}
		return time.UnixMilli(milliseconds).UTC().Format(time.DateTime)
	}
	rows := make([]schema.Effect, len(records))
	for i, r := range records {
		rows[i] = schema.Effect{
			EffectID: r.ID, Scope: r.Scope, SessionID: r.Session, ActionType: r.Action, Target: r.Target,
			EffectClass: string(r.Class), Status: string(r.Status), PayloadHash: r.PayloadHash, ResponseHash: r.ResponseHash,
			CreatedAt: when(r.CreatedAt), UpdatedAt: when(r.UpdatedAt), CommittedAt: when(r.CommittedAt),
		}
	}
	return schema.RowsOf(schema.Effects, rows), nil
}
