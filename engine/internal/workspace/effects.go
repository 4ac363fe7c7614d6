package workspace

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/hc/hc/engine/guard"
	"github.com/hc/hc/extract/observe"
	"github.com/hc/hc/schema"
)

// DefaultEffectStore is where an effect store is, from the project's root.
const DefaultEffectStore = ".runtime/effects.db"

// EffectStore returns the path of the project's effect store, which need not exist. It reads no settings
// and knows no language, so that every folder of a project finds the same store whatever state its code is in.
func (o Options) EffectStore() string {
	if o.Root != "" {
		return filepath.Join(o.Absolute(o.Root), DefaultEffectStore)
	}
	start, outermost := observe.Resolved(o.Absolute("")), ""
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

func effectRows(store string) (schema.Rows, error) {
	records, err := guard.Survey(store, guard.Filter{})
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
