package engine

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"

	"github.com/hc/hc/engine/internal/contract"
	"github.com/hc/hc/engine/internal/ledger"
	"github.com/hc/hc/engine/internal/workspace"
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
type Ledger struct{ opts workspace.Options }

// OpenLedger touches no file. If Options.Ledger is "", Seal uses DefaultLedger, and the other methods use
// the first of those that exists in Options.Dir, in Options.Root, or above Options.Dir within its git repository.
// A linked worktree that has none uses the main checkout's, if that exists.
func OpenLedger(opts Options) *Ledger { return &Ledger{opts.internal()} }

// Path returns the ledger's file, which need not exist.
func (l *Ledger) Path() string { return string(l.opts.Contracts().Ledger) }

// Seal records a task file, with the state of all that it is about. It runs each check that has a report.
func (l *Ledger) Seal(ctx context.Context, taskFile string) (*Sealing, error) {
	file, err := os.Open(l.opts.Absolute(taskFile))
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
	return here.Contracts().Seal(ctx, text)
}

// Judge runs a contract's checks, and has SQL give the verdict.
func (l *Ledger) Judge(ctx context.Context, id string, opts JudgeOptions) (*Judgement, error) {
	return l.opts.Judge(ctx, id, opts)
}

// Replay decides a contract's latest verdict again, from its stored observations alone.
func (l *Ledger) Replay(ctx context.Context, id string) (*Replay, error) {
	return l.opts.ContractsWith(ctx, id).Replay(ctx, id)
}

// ReplayAll replays every verdict on a contract, or in the whole ledger if id is "".
func (l *Ledger) ReplayAll(ctx context.Context, id string) (*Replays, error) {
	return l.opts.ContractsWith(ctx, id).ReplayAll(ctx, id)
}

// List returns every contract with its latest verdict.
func (l *Ledger) List(ctx context.Context) (*TaskList, error) { return l.opts.Contracts().List(ctx) }

// Log returns a contract's verdicts, dry runs and reviews.
func (l *Ledger) Log(ctx context.Context, id string) (*Log, error) {
	return l.opts.ContractsWith(ctx, id).Log(ctx, id)
}

// Show returns a sealed contract, ready to be written as JSON. With all, that includes each digest, row and setting.
func (l *Ledger) Show(ctx context.Context, id string, all bool) (any, error) {
	return l.opts.ContractsWith(ctx, id).Show(ctx, id, all)
}

// Chain verifies the ledger, and that each of heads is still in it.
func (l *Ledger) Chain(ctx context.Context, heads ...string) (*ChainReport, error) {
	return l.opts.Contracts().Chain(ctx, heads...)
}

// Review records a person's decision on a check of the latest verdict. It changes no verdict.
func (l *Ledger) Review(ctx context.Context, review Review) (*Review, error) {
	return l.opts.ContractsWith(ctx, review.TaskID).Review(ctx, review)
}

// Page is the HTML report on one contract.
type Page = contract.Page

// Page returns a contract, its latest verdict and its history as one page that needs no other file.
func (l *Ledger) Page(ctx context.Context, id string) (*Page, error) {
	return l.opts.ContractsWith(ctx, id).Page(ctx, id)
}

// SavePage writes that page to a file, or beside the ledger if file is "".
func (l *Ledger) SavePage(ctx context.Context, id, file string) (*Page, error) {
	if file != "" {
		file = l.opts.Absolute(file)
	}
	return l.opts.ContractsWith(ctx, id).SavePage(ctx, id, file)
}

// Proposal is a task file, once written as JSON.
type Proposal = contract.Proposal

// Propose drafts a contract around the project's own test command. It writes nothing, and runs none of
// the project's code. An id or intent of "" gets a default.
func (l *Ledger) Propose(ctx context.Context, id, intent string) (*Proposal, error) {
	return l.opts.Contracts().Propose(ctx, id, intent, false)
}

// ProposeWithEvidence is Propose for a contract that judges each test, and lets the tests grow. Sealing it runs them once.
func (l *Ledger) ProposeWithEvidence(ctx context.Context, id, intent string) (*Proposal, error) {
	return l.opts.Contracts().Propose(ctx, id, intent, true)
}
