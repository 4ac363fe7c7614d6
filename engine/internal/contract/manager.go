package contract

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/hc/hc/engine/internal/ledger"
	"github.com/hc/hc/engine/internal/sqldb"
	"github.com/hc/hc/extract/observe"
	"github.com/hc/hc/extract/project"
)

// Manager seals and judges the contracts of one ledger.
type Manager struct {
	// Ledger and Dir are absolute. Root is too, or else "": then sealing uses Dir, and judging the root that was sealed, in Dir's worktree.
	Ledger    ledger.Ledger
	Dir, Root string
	// Environment is what checks inherit.
	Environment []string
	// Catalog has the ledger's tables.
	Catalog *sqldb.Catalog
	// OpenCode reads the project with no cache: under the settings that Code.Seal gave, or under its own if they are nil.
	OpenCode func(root string, environment []string, settings json.RawMessage) (Code, error)
}

// Code is a snapshot of the project's code, as tables.
type Code interface {
	Query(ctx context.Context, statement string) (*sqldb.Result, error)
	// Seal returns every setting that decides what the tables see and excuse.
	Seal() (json.RawMessage, error)
	// Unchecked returns, by name, why each file is missing from the tables.
	Unchecked(ctx context.Context) (map[string]string, error)
	// AsSealed returns the code as it was at sealing, as far as that is known; or nil if this build of hc sealed it.
	AsSealed(ctx context.Context, sealedAt time.Time) (_ Code, whole bool, err error)
}

func checkedRoot(root string) (string, error) {
	switch info, err := os.Stat(root); {
	case errors.Is(err, fs.ErrNotExist):
		return "", ledger.Refuse("root_missing", "the root %s does not exist", root)
	case err != nil:
		return "", fmt.Errorf("the root: %w", err)
	case !info.IsDir():
		return "", ledger.Refuse("root_missing", "the root %s is not a folder", root)
	}
	return observe.Resolved(root), nil
}

// rootOf accepts the folder that was sealed, where it was or moved along with its ledger, or its counterpart
// in the caller's worktree of the same repository. It accepts no other copy.
func (mgr Manager) rootOf(contract *sealed) (string, error) {
	caller := observe.Resolved(cmp.Or(mgr.Root, mgr.Dir))
	if contract.HC == nil || caller == contract.HC.Root {
		return checkedRoot(caller)
	}
	root := project.InWorktreeOf(mgr.homeOf(contract.HC), caller)
	if mgr.Root == "" {
		return checkedRoot(root)
	}
	named, err := checkedRoot(mgr.Root)
	if err == nil && named != root {
		return "", ledger.Refuse("root_mismatch", "%s was sealed for %s, and cannot be judged on %s", contract.TaskID, root, named)
	}
	return named, err
}

// homeOf returns where the folder that was sealed is now.
func (mgr Manager) homeOf(s *seal) string {
	// A ledger outside the root says nothing about where the root went.
	moved := filepath.Join(mgr.Ledger.Folder(), s.RootFromLedger)
	if rel, err := filepath.Rel(moved, mgr.Ledger.Folder()); err == nil && filepath.IsLocal(rel) {
		return moved
	}
	// A contract outlives the worktree that it was sealed in, for a caller who is in the same repository.
	if s.MainRoot != "" && !exists(s.Root) && project.WorktreeOf(s.MainRoot).GitDir == project.WorktreeOf(mgr.Dir).GitDir {
		return s.MainRoot
	}
	return s.Root
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
