package engine

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/hc/hc/engine/internal/contract"
	"github.com/hc/hc/engine/internal/ledger"
	"github.com/hc/hc/extract/project"
)

// What the functions on contracts take and return.
type (
	// Refusal is the error for a request that was understood and will not be carried out.
	Refusal      = ledger.Refusal
	Sealing      = contract.Sealing
	JudgeOptions = contract.JudgeOptions
	Judgement    = contract.Judgement
	Decision     = contract.Decision
	Replay       = contract.Replay
	Replays      = contract.Replays
	TaskList     = contract.TaskList
	Log          = contract.Log
	ChainReport  = contract.ChainReport
	Review       = contract.Review
)

// Statuses of a verdict.
const (
	VerdictPass         = contract.Pass
	VerdictBlock        = contract.Block
	VerdictUnverifiable = contract.Unverifiable
	VerdictHumanReview  = contract.HumanReview
)

// DefaultLedger is where Seal keeps contracts, from Options.Dir, unless Options.Ledger is set.
const DefaultLedger = ledger.DefaultPath

// DefaultCheckTimeout is how long each check of a contract may run.
const DefaultCheckTimeout = contract.DefaultTimeout

// Ledger seals and judges contracts, and holds their history. Unlike the rest of this package, it
// writes to its file, and Judge runs the commands that a contract names.
type Ledger struct{ opts Options }

// OpenLedger touches no file. If Options.Ledger is "", Seal uses DefaultLedger, and the other methods use
// the first of those that exists in Options.Dir, in Options.Root, or above Options.Dir within its git repository.
func OpenLedger(opts Options) *Ledger { return &Ledger{opts} }

func (o Options) absolute(path string) string {
	if !filepath.IsAbs(path) {
		path = filepath.Join(o.Dir, path)
	}
	absolute, _ := filepath.Abs(path)
	return absolute
}

// ledger returns the one that is named, or else the first that exists in the folders, or else the first folder's.
func (o Options) ledger(folders ...string) ledger.Ledger {
	if o.Ledger != "" {
		return ledger.Ledger(o.absolute(o.Ledger))
	}
	in := func(folder string) ledger.Ledger {
		return ledger.Ledger(filepath.Join(o.absolute(folder), DefaultLedger))
	}
	for _, folder := range append(folders, "") {
		if in(folder).Exists() {
			return in(folder)
		}
	}
	for dir, top := o.absolute(""), project.GitRoot(o.absolute("")); top != "" && dir != top && o.Root == ""; {
		if dir = filepath.Dir(dir); in(dir).Exists() {
			return in(dir)
		}
	}
	return in(folders[0])
}

func (l *Ledger) office() contract.Office {
	o := l.opts
	office := contract.Office{Ledger: o.ledger("", o.Root), Dir: o.absolute(""), Environment: os.Environ(), Catalog: catalog(), OpenCode: o.openSealed}
	if o.Root != "" {
		office.Root = o.absolute(o.Root)
	}
	return office
}

// Path returns the ledger's file, which need not exist.
func (l *Ledger) Path() string { return string(l.office().Ledger) }

// Seal records a task file, with the state of all that it is about.
func (l *Ledger) Seal(ctx context.Context, taskFile string) (*Sealing, error) {
	file, err := os.Open(l.opts.absolute(taskFile))
	if err != nil {
		return nil, &Refusal{Code: "file_missing", Detail: err.Error()}
	}
	defer func() { _ = file.Close() }()
	return l.SealFrom(ctx, file)
}

// SealFrom is Seal for the content of a task file.
func (l *Ledger) SealFrom(ctx context.Context, task io.Reader) (*Sealing, error) {
	// A terminal or a pipe may never end, and a read cannot be interrupted.
	var text []byte
	read := make(chan error, 1)
	go func() {
		var err error
		text, err = io.ReadAll(io.LimitReader(task, contract.MaxTaskBytes+1))
		read <- err
	}()
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case err := <-read:
		if err != nil {
			return nil, fmt.Errorf("cannot read the task file: %w", err)
		}
	}
	here := l.opts
	here.Ledger = cmp.Or(here.Ledger, DefaultLedger)
	return OpenLedger(here).office().Seal(ctx, text)
}

// Judge runs a contract's checks, and has SQL give the verdict.
func (l *Ledger) Judge(ctx context.Context, id string, opts JudgeOptions) (*Judgement, error) {
	office := l.office()
	if l.opts.Ledger == "" && l.opts.Root == "" {
		// INVARA seals no root. Its paths are from the folder that the ledger was found in, which may be above this one.
		office.Dir = filepath.Dir(filepath.Dir(string(office.Ledger)))
	}
	return office.Judge(ctx, id, opts)
}

// Replay decides a contract's latest verdict again, from its stored observations alone.
func (l *Ledger) Replay(ctx context.Context, id string) (*Replay, error) {
	return l.office().Replay(ctx, id)
}

// ReplayAll replays every verdict on a contract, or in the whole ledger if id is "".
func (l *Ledger) ReplayAll(ctx context.Context, id string) (*Replays, error) {
	return l.office().ReplayAll(ctx, id)
}

// List returns every contract with its latest verdict.
func (l *Ledger) List(ctx context.Context) (*TaskList, error) { return l.office().List(ctx) }

// Log returns a contract's verdicts, dry runs and reviews.
func (l *Ledger) Log(ctx context.Context, id string) (*Log, error) { return l.office().Log(ctx, id) }

// Show returns a sealed contract, ready to be written as JSON. With all, that includes each digest, row and setting.
func (l *Ledger) Show(ctx context.Context, id string, all bool) (any, error) {
	return l.office().Show(ctx, id, all)
}

// Chain verifies the ledger, and that each of heads is still in it.
func (l *Ledger) Chain(ctx context.Context, heads ...string) (*ChainReport, error) {
	return l.office().Chain(ctx, heads...)
}

// Review records a person's decision on a check of the latest verdict. It changes no verdict.
func (l *Ledger) Review(ctx context.Context, review Review) (*Review, error) {
	return l.office().Review(ctx, review)
}
