package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/hc/hc/engine"
)

func contractTools() []tool {
	return []tool{{
		name: "invara_seal", title: "Seal a contract", effect: appends, handler: handle((*session).seal),
		description: "Seal a task file before the work begins: what must not change, and the checks that must pass. An id can be sealed once.",
	}, {
		name: "invara_judge", title: "Judge a contract", effect: runsCommands, handler: handle((*session).judge),
		description: "Run a sealed contract's commands and checks, and give the verdict: PASS, BLOCK, UNVERIFIABLE or HUMAN_REVIEW. Only PASS accepts the work.",
	}, {
		name: "invara_list", title: "List contracts", handler: handle((*session).list),
		description: "List the sealed contracts, oldest first, each with its latest verdict.",
	}, {
		name: "invara_log", title: "List a contract's verdicts", handler: handle((*session).log),
		description: "List a contract's verdicts, dry runs and reviews, oldest first.",
	}, {
		name: "invara_chain", title: "Verify the ledger", handler: handle((*session).chain),
		description: "Verify the hash chains of the ledger that holds contracts and verdicts.",
	}, {
		name: "invara_replay", title: "Replay a verdict", handler: handle((*session).replay),
		description: "Decide a contract's latest verdict again from its stored observations, and say whether it matches. It runs no command.",
	}}
}

type inLedger struct {
	DB   string `json:"db,omitempty" jsonschema:"The ledger's file (default .runtime/verify.db)"`
	Root string `json:"root,omitempty" jsonschema:"The project's folder (default: the server's)"`
	listing
}

type aboutTask struct {
	TaskID string `json:"task_id"`
	inLedger
}

// ledgerOptions keeps the ledger with the server's project, or with the given one if the server has none.
func (s *session) ledgerOptions(in inLedger) (opts engine.Options, err error) {
	opts = s.Options
	opts.Dir, opts.Ledger = s.base(), cmp.Or(in.DB, opts.Ledger)
	if in.Root != "" {
		if opts.Root, err = s.folder(in.Root); err != nil {
			return opts, err
		}
		if _, shared, _ := engine.FindRoot(s.Options); shared {
			opts.Dir = opts.Root
		}
	}
	return opts, nil
}

func onLedger[Answer any](s *session, in inLedger, request func(*engine.Ledger) (*Answer, error)) (*Answer, error) {
	opts, err := s.ledgerOptions(in)
	if err != nil {
		return nil, err
	}
	return request(engine.OpenLedger(opts))
}

func (s *session) seal(ctx context.Context, in struct {
	TaskFile string `json:"task_file" jsonschema:"The path of a task.json"`
	inLedger
}) (*engine.Sealing, error) {
	opts, err := s.ledgerOptions(in.inLedger)
	if err != nil {
		return nil, err
	}
	if root, shared, _ := engine.FindRoot(opts); shared {
		return nil, noProject(root)
	}
	return engine.OpenLedger(opts).Seal(ctx, in.TaskFile)
}

func (s *session) judge(ctx context.Context, in struct {
	aboutTask
	Commit  bool     `json:"commit,omitempty" jsonschema:"Record the verdict"`
	Seconds *float64 `json:"timeout_s,omitempty" jsonschema:"The seconds that each check may take"`
}) (*engine.Judgement, error) {
	opts := engine.JudgeOptions{Commit: in.Commit}
	if in.Seconds != nil {
		const year = 366 * 24 * 3600
		if opts.Timeout = time.Duration(*in.Seconds * float64(time.Second)); opts.Timeout <= 0 || *in.Seconds > year {
			return nil, fmt.Errorf("timeout_s takes seconds, above 0 and up to %d", year)
		}
	}
	return onLedger(s, in.inLedger, func(l *engine.Ledger) (*engine.Judgement, error) { return l.Judge(ctx, in.TaskID, opts) })
}

func (s *session) list(ctx context.Context, in inLedger) (*engine.TaskList, error) {
	return onLedger(s, in, func(l *engine.Ledger) (*engine.TaskList, error) { return l.List(ctx) })
}

func (s *session) log(ctx context.Context, in aboutTask) (*engine.Log, error) {
	return onLedger(s, in.inLedger, func(l *engine.Ledger) (*engine.Log, error) { return l.Log(ctx, in.TaskID) })
}

func (s *session) chain(ctx context.Context, in inLedger) (*engine.ChainReport, error) {
	return onLedger(s, in, func(l *engine.Ledger) (*engine.ChainReport, error) { return l.Chain(ctx) })
}

// nothingToReplay is a refusal that INVARA gives as an ordinary result.
type nothingToReplay struct {
	*engine.Refusal
	taskID string
}

func (n *nothingToReplay) Unwrap() error { return n.Refusal }

func (s *session) replay(ctx context.Context, in aboutTask) (*engine.Replay, error) {
	replay, err := onLedger(s, in.inLedger, func(l *engine.Ledger) (*engine.Replay, error) { return l.Replay(ctx, in.TaskID) })
	if refusal, ok := errors.AsType[*engine.Refusal](err); ok && (refusal.Code == "never_judged" || refusal.Code == "no_current_stored") {
		return nil, &nothingToReplay{refusal, in.TaskID}
	}
	return replay, err
}
