package workspace

import (
	"cmp"
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"runtime"

	"github.com/hc/hc/engine/internal/assure"
	"github.com/hc/hc/engine/internal/catalog"
	"github.com/hc/hc/engine/internal/contract"
	"github.com/hc/hc/engine/internal/ledger"
	"github.com/hc/hc/extract/project"
)

// FindLedger returns the one that is named, or else the first that exists in the folders, or else the first folder's.
func (o Options) FindLedger(folders ...string) ledger.Ledger {
	if o.Ledger != "" {
		return ledger.Ledger(o.Absolute(o.Ledger))
	}
	in := func(folder string) ledger.Ledger {
		return ledger.Ledger(filepath.Join(o.Absolute(folder), ledger.DefaultPath))
	}
	for _, folder := range append(folders, "") {
		if in(folder).Exists() {
			return in(folder)
		}
	}
	for dir, top := o.Absolute(""), project.GitRoot(o.Absolute("")); top != "" && dir != top && o.Root == ""; {
		if dir = filepath.Dir(dir); in(dir).Exists() {
			return in(dir)
		}
	}
	return in(folders[0])
}

// Contracts returns the manager of the ledger that these options lead to.
func (o Options) Contracts() contract.Manager {
	manager := contract.Manager{
		Ledger: o.FindLedger("", o.Root), Dir: o.Absolute(""), Environment: os.Environ(), Catalog: catalog.Shared(),
		OpenCode: func(root string, environment []string, settings json.RawMessage) (contract.Code, error) {
			return o.OpenSealed(root, environment, settings)
		},
	}
	if o.Root != "" {
		manager.Root = o.Absolute(o.Root)
	}
	return manager
}

// Judge runs the checks of a contract in that ledger, and has SQL give the verdict.
func (o Options) Judge(ctx context.Context, id string, opts contract.JudgeOptions) (*contract.Judgement, error) {
	manager := o.Contracts()
	if o.Ledger == "" && o.Root == "" {
		// INVARA seals no root. Its paths are from the folder that the ledger was found in, which may be above this one.
		manager.Dir = filepath.Dir(filepath.Dir(string(manager.Ledger)))
	}
	return manager.Judge(ctx, id, opts)
}

// Sessions returns the manager of the sessions in that ledger.
func (o Options) Sessions() assure.Manager {
	workers := min(max(cmp.Or(o.Workers, runtime.GOMAXPROCS(0)), 1), MaxWorkers)
	return assure.Manager{Ledger: o.FindLedger("", o.Root), Catalog: catalog.Shared(), Environment: os.Environ(), Workers: workers}
}
