package contract

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hc/hc/engine/internal/canon"
	"github.com/hc/hc/engine/internal/ledger"
	"github.com/hc/hc/schema"
)

// DefaultTimeout is how long each check may run.
const DefaultTimeout = 900 * time.Second

// JudgeOptions says how to judge.
type JudgeOptions struct {
	// Commit records the verdict. Without it, the ledger only notes that there was a dry run.
	Commit bool
	// Timeout is for each check; 0 is DefaultTimeout.
	Timeout time.Duration
	// Progress, if set, is called as each check starts.
	Progress func(checkID string)
}

// Judgement is a verdict that was just given.
type Judgement struct {
	TaskID string `json:"task_id"`
	Intent string `json:"intent"`
	Decision
	Place
	// Accepted is true for PASS alone.
	Accepted     bool     `json:"accepted"`
	Evidence     Evidence `json:"evidence"`
	Observations []Item   `json:"observations"`
	// Output has, by its id, the end of what each failed command printed, or the rows that failed a query.
	Output   map[string]string `json:"output"`
	Recorded bool              `json:"recorded"`
	// Head is the hash of the newest verdict in the ledger: this one, if it was recorded.
	Head         string         `json:"head"`
	ContractHash string         `json:"contract_hash"`
	RuleVersion  int            `json:"rule_version"`
	SealedAt     ledger.Seconds `json:"sealed_at"`
	Notices      []string       `json:"notices"`
}

// Judge observes the work, and has the verdict's query decide.
func (mgr Manager) Judge(ctx context.Context, id string, opts JudgeOptions) (*Judgement, error) {
	if opts.Timeout < 0 {
		return nil, errors.New("the timeout must be more than 0")
	}
	looker := &observer{Manager: mgr, timeout: cmp.Or(opts.Timeout, DefaultTimeout), progress: opts.Progress}
	var before *ledger.Audit
	err := mgr.Ledger.Audited(ctx, func(tx *ledger.Tx, audit *ledger.Audit) (err error) {
		before = audit
		looker.contract, err = findContract(tx, id)
		return err
	})
	if err != nil {
		return nil, err
	}
	contract := looker.contract
	if looker.root, err = mgr.rootOf(contract); err != nil {
		return nil, err
	}
	if err := looker.observe(ctx); err != nil {
		return nil, err
	}
	const seq = 1
	tables := &Tables{contracts: []schema.Contract{contract.row()}}
	tables.add(seq, contract, &looker.seen)
	verdicts, err := mgr.decide(ctx, contract.format(), tables)
	if err != nil {
		return nil, err
	}
	v := verdicts[seq]
	if v == nil {
		return nil, fmt.Errorf("the contract %s has no check, so there is no verdict", id)
	}
	v.ContractHash = contract.record.Hash
	j := &Judgement{
		TaskID: contract.TaskID, Intent: contract.Intent, Decision: v.Decision, Place: looker.seen.place(), Accepted: v.Status == Pass, Evidence: v.Evidence,
		Observations: looker.seen.Items, Output: outputs(&looker.seen, v.Evidence, contract), Head: before.Chains[ledger.Verdicts.Name].Head,
		ContractHash: v.ContractHash, RuleVersion: v.RuleVersion, SealedAt: ledger.Seconds(contract.SealedAt), Notices: append([]string{}, looker.notices...),
	}
	return j, mgr.record(ctx, j, v, &looker.seen, before, opts.Commit)
}

func (mgr Manager) record(ctx context.Context, j *Judgement, v *verdict, seen *observations, before *ledger.Audit, commit bool) error {
	detail, err := canon.Marshal(v)
	stored, storedErr := canon.Marshal(seen)
	if err = errors.Join(err, storedErr); err != nil {
		return err
	}
	var record ledger.Record
	err = mgr.Ledger.Write(ctx, func(tx *ledger.Tx) (err error) {
		// The checks ran the work's own code, which could have rewritten the ledger.
		if err := tx.Continues(before); err != nil {
			return err
		}
		if commit {
			record, err = tx.Append(ledger.Verdicts, j.TaskID, v.Status, v.Reason, string(detail), string(stored), float64(ledger.Now()))
		} else {
			_, err = tx.Append(ledger.DryRuns, j.TaskID, v.Status, v.Reason, float64(ledger.Now()))
		}
		return err
	})
	switch {
	case errors.Is(err, ledger.ErrDamaged), errors.Is(err, context.Canceled):
		return ledger.AsRefusal(err)
	case err != nil && commit:
		return fmt.Errorf("the verdict, %s, was not recorded: %w", v.Status, err)
	case err != nil:
		j.Notices = append(j.Notices, "the dry run left no trace: "+err.Error())
	case commit:
		j.Recorded, j.Head = true, record.Hash
	}
	return nil
}

// outputs gathers what a reader needs to mend each check that did not pass.
func outputs(seen *observations, evidence Evidence, c *sealed) map[string]string {
	output := map[string]string{}
	for _, check := range c.DoneWhen {
		if seen.HC == nil || slices.Contains(evidence.Passed, check.ID) {
			continue
		}
		text := seen.HC.Output[check.ID]
		for _, change := range seen.HC.Queries[check.ID].Changes {
			if change.Observed > change.Sealed {
				text += "+ " + change.Text + "\n"
			} else if check.Expect == "same_rows" {
				text += "- " + change.Text + "\n"
			}
		}
		if s := (sighting{contract: c, runs: seen.HC.Runs}); s.runs[check.ID] != nil {
			tests, lines := s.changedTests(check.ID), s.linesNotRun(check.ID)
			for i := range lines {
				lines[i] = "not run: " + cut(lines[i], longestDetail)
			}
			text = strings.TrimSpace(text + "\n" + strings.Join(slices.Concat(tests[:min(len(tests), shownItems)], lines[:min(len(lines), shownItems)]), "\n"))
		}
		if text != "" {
			output[check.ID] = text
		}
	}
	return output
}
