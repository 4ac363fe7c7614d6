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
)

// Manager seals and judges the contracts of one ledger.
type Manager struct {
	// Ledger and Dir are absolute. Root is too, or else "": then sealing uses Dir, and judging the root that was sealed.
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

// rootOf accepts the folder that was sealed, where it was or moved along with its ledger, and no copy of it.
func (mgr Manager) rootOf(contract *sealed) (string, error) {
	if contract.HC == nil {
		return checkedRoot(cmp.Or(mgr.Root, mgr.Dir))
	}
	stayed, moved := contract.HC.Root, filepath.Join(mgr.Ledger.Folder(), contract.HC.RootFromLedger)
	// A ledger outside the root says nothing about where the root went.
	if rel, err := filepath.Rel(moved, mgr.Ledger.Folder()); err != nil || !filepath.IsLocal(rel) {
		moved = stayed
	}
	if mgr.Root == "" {
		if observe.Resolved(mgr.Dir) == stayed {
			return stayed, nil
		}
		return checkedRoot(moved)
	}
	root, err := checkedRoot(mgr.Root)
	if err == nil && root != stayed && root != moved {
		return "", ledger.Refuse("root_mismatch", "%s was sealed for %s, and cannot be judged on %s", contract.TaskID, moved, root)
	}
	return root, err
}
