package workspace

import (
	"cmp"
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/hc/hc/engine/internal/assure"
	"github.com/hc/hc/engine/internal/catalog"
	"github.com/hc/hc/engine/internal/contract"
	"github.com/hc/hc/engine/internal/ledger"
	"github.com/hc/hc/extract/project"
)

// FindLedger returns the one that is named, or else the first that exists in the folders, or else the first folder's.
// A linked worktree that has none uses the main checkout's.
func (o Options) FindLedger(folders ...string) ledger.Ledger {
	own := o.ledgerPlaces(folders)
	return cmp.Or(firstExisting(own), firstExisting(o.inMainCheckout(own)), own[0])
}

// ledgerPlaces returns where this worktree may have its ledger.
func (o Options) ledgerPlaces(folders []string) (places []ledger.Ledger) {
	if o.Ledger != "" {
		return []ledger.Ledger{ledger.Ledger(o.Absolute(o.Ledger))}
	}
	folders = append(folders, "")
	for dir, top := o.Absolute(""), project.GitRoot(o.Absolute("")); top != "" && dir != top && o.Root == ""; {
		dir = filepath.Dir(dir)
		folders = append(folders, dir)
	}
	for _, folder := range folders {
		places = append(places, ledger.Ledger(filepath.Join(o.Absolute(folder), ledger.DefaultPath)))
	}
	return places
}

func (o Options) inMainCheckout(places []ledger.Ledger) (there []ledger.Ledger) {
	if filepath.IsAbs(o.Ledger) {
		return nil
	}
	for _, place := range places {
		there = append(there, ledger.Ledger(project.InMainCheckout(string(place))))
	}
	return there
}

func firstExisting(places []ledger.Ledger) ledger.Ledger {
	if i := slices.IndexFunc(places, ledger.Ledger.Exists); i >= 0 {
		return places[i]
	}
	return ""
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

// ContractsWith is Contracts for one contract, which a worktree's own ledger does not hide if the main checkout's has it.
func (o Options) ContractsWith(ctx context.Context, id string) contract.Manager {
	own := o.Contracts()
	main := own
	main.Ledger = firstExisting(o.inMainCheckout(o.ledgerPlaces([]string{"", o.Root})))
	if main.Ledger != "" && main.Ledger != own.Ledger && own.Lacks(ctx, id) && !main.Lacks(ctx, id) {
		return main
	}
	return own
}

// Judge runs the checks of a contract in that ledger, and has SQL give the verdict.
func (o Options) Judge(ctx context.Context, id string, opts contract.JudgeOptions) (*contract.Judgement, error) {
	manager := o.ContractsWith(ctx, id)
	if o.Ledger == "" && o.Root == "" {
		// INVARA seals no root. Its paths are from the folder that the ledger was found in, which may be above this one.
		manager.Dir = project.InWorktreeOf(filepath.Dir(filepath.Dir(string(manager.Ledger))), manager.Dir)
	}
	return manager.Judge(ctx, id, opts)
}

// Sessions returns the manager of the sessions in this worktree's own ledger, since a session is about one worktree's files.
func (o Options) Sessions() assure.Manager {
	workers := min(max(cmp.Or(o.Workers, runtime.GOMAXPROCS(0)), 1), MaxWorkers)
	places := o.ledgerPlaces([]string{"", o.Root})
	return assure.Manager{Ledger: cmp.Or(firstExisting(places), places[0]), Catalog: catalog.Shared(), Environment: os.Environ(), Workers: workers}
}
