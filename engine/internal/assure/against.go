package assure

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"

	"github.com/hc/hc/engine/internal/assure/manifest"
	"github.com/hc/hc/engine/internal/git"
	"github.com/hc/hc/engine/internal/ledger"
	"github.com/hc/hc/extract/observe"
)

// Against makes a git revision's copy of the target's folder the source. If the manifest's session exists with
// another source, the manifest that it returns has an id of its own.
func (mgr Manager) Against(ctx context.Context, m *manifest.Manifest, origin Origin, revision string) (*manifest.Manifest, Origin, error) {
	if info, err := os.Stat(origin.TargetRoot); err != nil || !info.IsDir() {
		return nil, origin, ledger.Refuse("root_missing", "%s is not a folder", origin.TargetRoot)
	}
	folder, err := git.FolderAt(ctx, origin.TargetRoot, revision)
	switch {
	case ctx.Err() != nil:
		return nil, origin, ctx.Err()
	case errors.Is(err, git.ErrNoRepository), errors.Is(err, git.ErrNoGit):
		return nil, origin, ledger.Refuse("not_a_repository", "%v", err)
	case err != nil:
		return nil, origin, ledger.Refuse("bad_revision", "%v", err)
	}
	sources := filepath.Join(mgr.Ledger.Folder(), "hc-sources")
	origin.SourceRoot = filepath.Join(sources, folder.Tree)
	if err := os.MkdirAll(sources, 0o777); err != nil {
		return nil, origin, err
	}
	// The copies usually lie inside the work tree, of which they are no part.
	if ignore := filepath.Join(sources, ".gitignore"); !exists(ignore) {
		if err := os.WriteFile(ignore, []byte("*\n"), 0o666); err != nil {
			return nil, origin, err
		}
	}
	if err := folder.WriteOnce(ctx, origin.SourceRoot); err != nil {
		return nil, origin, err
	}
	s, err := mgr.Load(ctx, m.SessionID)
	if ledger.IsRefusal(err, "no_session") || err == nil && s.SourceRoot == observe.Resolved(origin.SourceRoot) {
		return m, origin, nil
	} else if err != nil {
		return nil, origin, err
	}
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(m.Text(), &fields); err != nil {
		return nil, origin, err
	}
	fields["session_id"] = json.RawMessage(asJSON(m.SessionID + "-" + folder.Tree[:10]))
	m, err = manifest.Parse([]byte(asJSON(fields)))
	return m, origin, err
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
