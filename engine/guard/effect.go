// Package guard runs a side effect at most once, across crashes and racing processes.
//
// A caller claims a [Call] in a [Store], makes the call only if the [Answer] says so, and then records
// what happened. A claim without a record is an unknown outcome, which stays until someone resolves it.
// Keys and stores are those of HonestCode 0.5.
package guard

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Class says how much harm running an effect twice would do.
type Class string

// Classes, by rising severity.
const (
	Pure         Class = "pure"
	Idempotent   Class = "idempotent"
	Reversible   Class = "reversible"
	Irreversible Class = "irreversible"
)

func (c Class) known() bool {
	return slices.Contains([]Class{Pure, Idempotent, Reversible, Irreversible}, c)
}

// Classify returns an action's class. An action that it does not know is irreversible.
func Classify(action string) Class {
	switch strings.ReplaceAll(strings.ToLower(strings.TrimSpace(action)), "-", "_") {
	case "read_file", "read", "read_text", "grep", "glob", "search", "ls", "list", "list_dir", "list_files",
		"calculate", "compute", "fetch_url", "get", "stat", "diff", "view":
		return Pure
	case "upsert", "replace_text", "write_file", "write", "set", "put", "create_or_update", "ensure", "mkdir":
		return Idempotent
	case "edit_file", "edit", "create_file", "create", "patch", "rename", "move", "copy", "insert", "append":
		return Reversible
	}
	return Irreversible
}

// Status is where an effect stands.
type Status string

// Statuses. Only HonestCode writes Pending, which means the same as Executing: running, or of unknown outcome.
const (
	Pending   Status = "pending"
	Executing Status = "executing"
	Committed Status = "committed"
	Failed    Status = "failed"
	// Compensated means that the effect was undone or never happened, and may run again.
	Compensated Status = "compensated"
)

func (s Status) check() error {
	if !slices.Contains([]Status{Pending, Executing, Committed, Failed, Compensated}, s) {
		return fmt.Errorf("%w: %q is no status; use pending, executing, committed, failed or compensated", ErrBadRequest, s)
	}
	return nil
}

// Refusals, for errors.Is. None of them writes anything. Any other error is the store's.
var (
	ErrNeedsApproval = errors.New("approval is needed")
	ErrNotRunnable   = errors.New("not run")
	ErrNotFound      = errors.New("no such effect")
	ErrBadTransition = errors.New("cannot resolve")
	ErrStaleClaim    = errors.New("the claim is no longer held")
	ErrBadRequest    = errors.New("bad request")
)

// Record is what a store knows of one effect. Times are Unix milliseconds.
type Record struct {
	ID            string   `json:"effect_id"`
	Session       string   `json:"session_id"`
	Key           string   `json:"idempotency_key"`
	Action        string   `json:"action_type"`
	Target        string   `json:"target"`
	Class         Class    `json:"effect_class"`
	PayloadHash   string   `json:"payload_hash"`
	Preconditions []string `json:"preconditions"`
	Status        Status   `json:"status"`
	Scope         string   `json:"scope,omitempty"`
	Outcome
	// Compensation is JSON text that says how to undo the effect.
	Compensation string `json:"compensation,omitempty"`
	CreatedAt    int64  `json:"created_at"`
	UpdatedAt    int64  `json:"updated_at"`
	CommittedAt  int64  `json:"committed_at,omitempty"`
	// RunningPID is the process that holds the claim, if it seems alive. It is a guess, for people to read.
	RunningPID int `json:"running_pid,omitempty"`

	claim    string
	previous Status
}

// Outcome is what an effect returned.
type Outcome struct {
	// Result is JSON text. It is empty if JSON cannot hold the result, or HonestCode recorded it.
	Result string `json:"result,omitempty"`
	// ResponseHash is the hash of Result, unless the caller gives another.
	ResponseHash string `json:"response_hash,omitempty"`
}

func (r *Record) unfinished() bool { return r.Status == Pending || r.Status == Executing }
