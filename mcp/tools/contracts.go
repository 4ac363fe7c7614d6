package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/hc/hc/engine"
)

type LedgerArguments struct {
	DB   string `json:"db,omitempty" jsonschema:"The ledger's file (default .runtime/verify.db)"`
	Root string `json:"root,omitempty" jsonschema:"The project's folder (default: the server's)"`
	ListArguments
}

type TaskArguments struct {
	TaskID string `json:"task_id"`
	LedgerArguments
}

// ledgerOptions keeps the ledger with the server's project, or with the given one if the server has none.
func (s *Session) ledgerOptions(in LedgerArguments) (opts engine.Options, err error) {
	opts = s.Options
	opts.Dir, opts.Ledger = s.base(), cmp.Or(in.DB, opts.Ledger)
	if in.Root != "" {
		if opts.Root, err = s.Folder(in.Root); err != nil {
			return opts, err
		}
		if _, shared, _ := engine.FindRoot(s.Options); shared {
			opts.Dir = opts.Root
		}
	}
	return opts, nil
}

func onLedger[Answer any](s *Session, in LedgerArguments, request func(*engine.Ledger) (*Answer, error)) (*Answer, error) {
	opts, err := s.ledgerOptions(in)
	if err != nil {
		return nil, err
	}
	return request(engine.OpenLedger(opts))
}

type SealArguments struct {
	TaskFile string `json:"task_file" jsonschema:"The path of a task.json"`
	LedgerArguments
}

// Seal seals a task file.
func (s *Session) Seal(ctx context.Context, in SealArguments) (*engine.Sealing, error) {
	opts, err := s.ledgerOptions(in.LedgerArguments)
	if err != nil {
		return nil, err
	}
	if root, shared, _ := engine.FindRoot(opts); shared {
		return nil, noProject(root)
	}
	return engine.OpenLedger(opts).Seal(ctx, in.TaskFile)
}

type JudgeArguments struct {
	TaskArguments
	Commit  bool     `json:"commit,omitempty" jsonschema:"Record the verdict"`
	Seconds *float64 `json:"timeout_s,omitempty" jsonschema:"The seconds that each check may take"`
}

// Judge runs a contract's checks.
func (s *Session) Judge(ctx context.Context, in JudgeArguments) (*engine.Judgement, error) {
	opts := engine.JudgeOptions{Commit: in.Commit}
	if in.Seconds != nil {
		const year = 366 * 24 * 3600
		if opts.Timeout = time.Duration(*in.Seconds * float64(time.Second)); opts.Timeout <= 0 || *in.Seconds > year {
			return nil, fmt.Errorf("timeout_s takes seconds, above 0 and up to %d", year)
		}
	}
	return onLedger(s, in.LedgerArguments, func(l *engine.Ledger) (*engine.Judgement, error) { return l.Judge(ctx, in.TaskID, opts) })
}

// List lists the sealed contracts.
func (s *Session) List(ctx context.Context, in LedgerArguments) (*engine.TaskList, error) {
	return onLedger(s, in, func(l *engine.Ledger) (*engine.TaskList, error) { return l.List(ctx) })
}

// Log lists a contract's verdicts.
func (s *Session) Log(ctx context.Context, in TaskArguments) (*engine.Log, error) {
	return onLedger(s, in.LedgerArguments, func(l *engine.Ledger) (*engine.Log, error) { return l.Log(ctx, in.TaskID) })
}

// Chain verifies the ledger.
func (s *Session) Chain(ctx context.Context, in LedgerArguments) (*engine.ChainReport, error) {
	return onLedger(s, in, func(l *engine.Ledger) (*engine.ChainReport, error) { return l.Chain(ctx) })
}

// NothingToReplay is a refusal that INVARA gives as an ordinary result.
type NothingToReplay struct {
	*engine.Refusal
	TaskID string
}

func (n *NothingToReplay) Unwrap() error { return n.Refusal }

// Replay decides a contract's latest verdict again.
func (s *Session) Replay(ctx context.Context, in TaskArguments) (*engine.Replay, error) {
	replay, err := onLedger(s, in.LedgerArguments, func(l *engine.Ledger) (*engine.Replay, error) { return l.Replay(ctx, in.TaskID) })
	if refusal, ok := errors.AsType[*engine.Refusal](err); ok && (refusal.Code == "never_judged" || refusal.Code == "no_current_stored") {
		return nil, &NothingToReplay{refusal, in.TaskID}
	}
	return replay, err
}
