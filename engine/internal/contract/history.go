package contract

import (
	"context"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/hc/hc/engine/internal/ledger"
)

// Task is a contract with its latest verdict.
type Task struct {
	TaskID string `json:"task_id"`
	Intent string `json:"intent"`
	// Status is "unjudged", and JudgedAt nil, if it has no verdict.
	Status   string          `json:"status"`
	JudgedAt *ledger.Seconds `json:"judged_at"`
	Place
}

// TaskList holds every contract, oldest first.
type TaskList struct {
	Tasks []Task `json:"tasks"`
}

// List returns every contract. Like Log and Show it refuses a damaged ledger, whose rows mean nothing.
func (mgr Manager) List(ctx context.Context) (*TaskList, error) {
	list := &TaskList{Tasks: []Task{}}
	return list, mgr.Ledger.Audited(ctx, func(tx *ledger.Tx, _ *ledger.Audit) error {
		return tx.Each(ledger.Contracts, "", func(contract ledger.Record) error {
			task := Task{TaskID: contract.Text("task_id"), Intent: contract.Text("intent"), Status: "unjudged"}
			latest, err := tx.Last(ledger.Verdicts, task.TaskID)
			if latest.Seq != 0 {
				task.Status, task.JudgedAt, task.Place = latest.Text("status"), new(ledger.Seconds(latest.Time("observed_at"))), storedPlace(latest)
			}
			list.Tasks = append(list.Tasks, task)
			return err
		})
	})
}

// Entry is one verdict or dry run in a Log.
type Entry struct {
	ObservedAt ledger.Seconds `json:"observed_at"`
	Status     string         `json:"status"`
	// DecidedBy is nil for a dry run, and for a row of an early version of INVARA.
	DecidedBy *string `json:"decided_by"`
	Reason    string  `json:"reason"`
	Hash      string  `json:"hash"`
	// Place is empty for a dry run.
	Place
}

// Log is all that happened to a contract, oldest first.
type Log struct {
	TaskID   string   `json:"task_id"`
	Verdicts []Entry  `json:"verdicts"`
	DryRuns  []Entry  `json:"dry_runs"`
	Reviews  []Review `json:"reviews"`
}

// Log returns a contract's history. That of an unknown id is empty, as it is in INVARA.
func (mgr Manager) Log(ctx context.Context, id string) (log *Log, err error) {
	err = mgr.Ledger.Audited(ctx, func(tx *ledger.Tx, _ *ledger.Audit) error {
		log, err = readLog(tx, id)
		return err
	})
	return log, err
}

func readLog(tx *ledger.Tx, id string) (*Log, error) {
	log := &Log{TaskID: id, Verdicts: []Entry{}, DryRuns: []Entry{}, Reviews: []Review{}}
	if id == "" {
		return log, nil
	}
	entryOf := func(record ledger.Record, decidedBy string) Entry {
		return Entry{ledger.Seconds(record.Time("observed_at")), record.Text("status"), orNull(decidedBy), record.Text("reason"), record.Hash, Place{}}
	}
	return log, errors.Join(
		tx.Each(ledger.Verdicts, id, func(record ledger.Record) error {
			var decision Decision
			err := json.Unmarshal([]byte(record.Text("detail_json")), &decision)
			entry := entryOf(record, decision.DecidedBy)
			entry.Place = storedPlace(record)
			log.Verdicts = append(log.Verdicts, entry)
			return err
		}),
		tx.Each(ledger.DryRuns, id, func(record ledger.Record) error {
			log.DryRuns = append(log.DryRuns, entryOf(record, ""))
			return nil
		}),
		tx.Each(ledger.Reviews, id, func(record ledger.Record) error {
			log.Reviews = append(log.Reviews, reviewOf(record))
			return nil
		}),
	)
}

// Lacks reports whether the ledger is sound enough to read, and has no such contract.
func (mgr Manager) Lacks(ctx context.Context, id string) bool {
	var record ledger.Record
	err := mgr.Ledger.Read(ctx, func(tx *ledger.Tx) (err error) {
		record, err = tx.Last(ledger.Contracts, id)
		return err
	})
	return err == nil && record.Seq == 0
}

// Show returns a sealed contract as JSON. With all, that includes what hc stored beside its terms.
func (mgr Manager) Show(ctx context.Context, id string, all bool) (shown any, err error) {
	err = mgr.Ledger.Audited(ctx, func(tx *ledger.Tx, _ *ledger.Audit) error {
		contract, err := findContract(tx, id)
		if shown = contract; err == nil && !all {
			shown = contract.Terms
		}
		return err
	})
	return shown, err
}

// ChainReport is the result of verifying a ledger.
type ChainReport struct {
	OK bool `json:"ok"`
	// Counts and Heads describe the good part of the chains contract and verdict.
	Counts   map[string]int    `json:"counts"`
	Heads    map[string]string `json:"heads"`
	Problems []string          `json:"problems"`
	// Others has the same for every other chain in the ledger.
	Others map[string]ledger.Chain `json:"others,omitempty"`
}

// Chain verifies every chain, and that each of heads is still in one.
func (mgr Manager) Chain(ctx context.Context, heads ...string) (*ChainReport, error) {
	wanted := make([]string, len(heads))
	for i, head := range heads {
		wanted[i] = strings.ToLower(strings.TrimSpace(head))
		if _, err := hex.DecodeString(wanted[i]); err != nil || len(wanted[i]) != len(ledger.Genesis) {
			return nil, fmt.Errorf("a head is 64 hex digits, and %.80q is not", head)
		}
	}
	empty := ledger.Chain{Head: ledger.Genesis}
	audit := &ledger.Audit{Chains: map[string]ledger.Chain{ledger.Contracts.Name: empty, ledger.Verdicts.Name: empty}}
	err := mgr.Ledger.Read(ctx, func(tx *ledger.Tx) error {
		found, err := tx.Audit(wanted...)
		if err == nil {
			audit = found
		}
		return err
	})
	if errors.Is(err, ledger.ErrDamaged) {
		audit.Problems = append(audit.Problems, err.Error())
	} else if err != nil {
		return nil, ledger.AsRefusal(err)
	}
	report := &ChainReport{OK: len(audit.Problems) == 0, Counts: map[string]int{}, Heads: map[string]string{}, Problems: audit.Problems, Others: audit.Chains}
	for _, name := range []string{ledger.Contracts.Name, ledger.Verdicts.Name} {
		report.Counts[name], report.Heads[name] = audit.Chains[name].Count, audit.Chains[name].Head
		delete(report.Others, name)
	}
	return report, nil
}
