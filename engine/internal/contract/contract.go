// Package contract seals contracts, observes the work, and has SQL turn the observations into verdicts.
package contract

import (
	"encoding/json"
	"fmt"

	"github.com/hc/hc/engine/internal/canon"
	"github.com/hc/hc/engine/internal/ledger"
	"github.com/hc/hc/extract/evidence"
	"github.com/hc/hc/extract/observe"
)

// format is the newest version of what hc stores under the key "hc", in contracts and in observations.
const format = 2

// Kinds of constraint.
const (
	pathsUnchanged = "paths_unchanged"
	changesOnlyIn  = "changes_only_in"
	pathsAbsent    = "paths_absent"
	testsOnlyGrow  = "tests_only_grow"
)

// Terms is a contract as INVARA knows it, with hc's further kinds of check and constraint.
type Terms struct {
	TaskID      string       `json:"task_id"`
	Intent      string       `json:"intent"`
	Constraints []Constraint `json:"constraints"`
	DoneWhen    []Check      `json:"done_when"`
	SealedAt    canon.Float  `json:"sealed_at,omitempty"`
}

// Constraint limits what the work may change.
type Constraint struct {
	Kind   string   `json:"kind"`
	Paths  []string `json:"paths"`
	Reason string   `json:"reason"`
	// Baseline has a digest for each path as written. That of a folder or glob covers all its files.
	Baseline map[string]string `json:"baseline,omitzero"`
}

// Check is a command, a query, or a question for a person.
type Check struct {
	ID         string   `json:"id"`
	Command    []string `json:"command"`
	ExpectExit int      `json:"expect_exit"`
	Reason     string   `json:"reason"`
	Human      bool     `json:"human"`
	Query      string   `json:"query,omitempty"`
	Expect     string   `json:"expect,omitempty"`
	// ProtectScript overrides the guess whether the script that the command runs is part of the contract.
	ProtectScript *bool `json:"protect_script,omitempty"`
	// Cwd is the folder that the command runs in, from the root.
	Cwd string `json:"cwd,omitempty"`
	// Report is the format of the command's report on tests. MayGo has patterns for those that need not stay.
	Report string   `json:"report,omitempty"`
	MayGo  []string `json:"may_go,omitempty"`
	// NewTestsFail asks that "any" or "all" of the added tests fail on the sealed code.
	NewTestsFail string `json:"new_tests_fail,omitempty"`
	// Coverage is the format of the command's coverage, and MinChangedCoverage the percentage of changed lines that must run.
	Coverage           string `json:"coverage,omitempty"`
	MinChangedCoverage int    `json:"min_changed_coverage,omitempty"`
}

// sealed is a contract as it is stored.
type sealed struct {
	Terms
	// HC is nil if INVARA sealed it.
	HC *seal `json:"hc,omitempty"`

	record ledger.Record
}

// seal is what hc fixes beyond INVARA's digests.
type seal struct {
	Format int `json:"format"`
	// Root is absolute, and RootFromLedger is the same from the ledger's folder. Links are resolved in both.
	Root           string `json:"root"`
	RootFromLedger string `json:"root_from_ledger"`
	// MainRoot is Root's counterpart in the main checkout, if Root is in a linked worktree.
	MainRoot string                `json:"main_root,omitempty"`
	Ignores  []observe.IgnoreRules `json:"ignores,omitempty"`
	// Watches has one for each constraint, and then one for each protected script.
	Watches     []watchedFiles    `json:"watches"`
	Environment map[string]string `json:"environment"`
	// Programs holds the file that each command's first word named, by the check's id.
	Programs map[string]string `json:"programs,omitempty"`
	// Code holds the project's settings, Unchecked the files that could not be checked, and Rows what each query returned.
	Code      json.RawMessage                `json:"code,omitempty"`
	Unchecked []string                       `json:"unchecked,omitempty"`
	Rows      map[string]map[string]rowGroup `json:"rows,omitempty"`
	// Tests has the outcomes at sealing, by the check's id. Sources is the digest of the archive of the sealed code.
	Tests   map[string]evidence.Tests `json:"tests,omitempty"`
	Sources string                    `json:"sources,omitempty"`
}

func (t *Terms) protectedPaths() int {
	count := 0
	for _, constraint := range t.Constraints {
		if constraint.Kind == pathsUnchanged || constraint.Kind == pathsAbsent {
			count += len(constraint.Paths)
		}
	}
	return count
}

func (t *Terms) falsifier() string {
	outside := ""
	for _, constraint := range t.Constraints {
		if constraint.Kind == changesOnlyIn {
			outside = " anything changes outside the allowed paths,"
		}
	}
	if t.needsSources() {
		outside += " a sealed test is weakened or no longer runs,"
	}
	return fmt.Sprintf("%d protected path(s) change,%s or any of %d completion check(s) does not return its expected exit code. "+
		"A check that cannot be run at all is not a pass either.", t.protectedPaths(), outside, len(t.DoneWhen))
}

func decodeContract(record ledger.Record) (*sealed, error) {
	contract := &sealed{record: record}
	if err := json.Unmarshal([]byte(record.Text("contract_json")), contract); err != nil {
		return nil, fmt.Errorf("%w: contract at seq %d: %w", ledger.ErrDamaged, record.Seq, err)
	}
	if contract.HC != nil && contract.HC.Format > format {
		return nil, fmt.Errorf("the contract %s has format %d, and this hc reads up to %d: upgrade hc", contract.TaskID, contract.HC.Format, format)
	}
	return contract, nil
}

func findContract(tx *ledger.Tx, id string) (*sealed, error) {
	record, err := tx.Last(ledger.Contracts, id)
	if err != nil {
		return nil, err
	} else if record.Seq == 0 || id == "" {
		return nil, &ledger.Refusal{Code: "no_such_task", Detail: "no sealed contract for " + id}
	}
	return decodeContract(record)
}
