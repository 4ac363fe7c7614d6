// Package assure compares a rewritten system with a frozen record of the original, and has SQL fold the results into a verdict.
package assure

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/hc/hc/engine/internal/assure/compare"
	"github.com/hc/hc/engine/internal/assure/manifest"
	"github.com/hc/hc/engine/internal/ledger"
)

// format is the version of the events' payloads, and of the records that they refer to.
const format = 1

// Kinds of session.
const (
	KindAssure = "assure"
	KindRepair = "repair"
)

// The states that all sessions share. A repair has more, in all of which its baseline is frozen.
const (
	Created   = "CREATED"
	Capturing = "BASELINE_CAPTURING"
	Frozen    = "BASELINE_FROZEN"
	Completed = "COMPLETED"
	Blocked   = "BLOCKED"
)

// Session is what a session's events add up to. It is not safe for concurrent use.
type Session struct {
	Origin
	ID, State string
	Manifest  *manifest.Manifest
	Events    []Event
	// Baseline is nil until the source has been characterised, and BaselineDigest "" until it is frozen.
	Baseline       *Baseline
	BaselineDigest string
	Results        []*Result
	Amendments     []Amended
	// Accepted is the last unit that a repair accepted, or nil.
	Accepted *Subject
	Outputs  Outputs

	manager Manager
	records *records
	// audit is of the ledger as it was loaded.
	audit *ledger.Audit
}

// Origin is how a session was set up.
type Origin struct {
	Format     int    `json:"format"`
	Kind       string `json:"kind"`
	SourceRoot string `json:"source_root"`
	TargetRoot string `json:"target_root"`
	Workspace  string `json:"workspace,omitempty"`
}

// Event is one row of a session's history.
type Event struct {
	Name    string          `json:"event"`
	From    string          `json:"from_state"`
	To      string          `json:"to_state"`
	Payload json.RawMessage `json:"payload"`
	At      ledger.Seconds  `json:"recorded_at"`
	// PrevHash and Hash are its row's. The row before it may be another session's.
	PrevHash string `json:"prev_hash"`
	Hash     string `json:"record_hash"`
}

// Change is an event's payload. Each member that is set changes the session.
type Change struct {
	// Follows is the hash of the session's previous event, so that a session is a chain even outside its ledger.
	Follows        string          `json:"follows,omitempty"`
	Origin         *Origin         `json:"origin,omitempty"`
	Manifest       json.RawMessage `json:"manifest,omitempty"`
	Baseline       *Baseline       `json:"baseline,omitempty"`
	BaselineDigest string          `json:"baseline_digest,omitempty"`
	Amendment      *Amended        `json:"amendment,omitempty"`
	Results        []*Result       `json:"results,omitempty"`
	Outputs        Outputs         `json:"outputs,omitzero"`
	Accepted       *Subject        `json:"accepted,omitempty"`
	// Verdict is one that was given. Nothing is decided from it.
	Verdict *Verdict `json:"verdict,omitempty"`
	// Data is for the workflow that wrote the event.
	Data any `json:"data,omitempty"`
}

// Baseline is what the source did.
type Baseline struct {
	// SourceDigest is of the source's files.
	SourceDigest string `json:"source_digest"`
	// Records has the digest of each run's record, by the input's id. The first run is the baseline.
	Records map[string][]string `json:"records"`
	Runs    int                 `json:"runs"`
}

// decode keeps numbers exact.
func decode(text []byte, into any) error {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	return decoder.Decode(into)
}

// Data decodes what the event's workflow stored.
func (e Event) Data(into any) error { return decode(e.Payload, &Change{Data: into}) }

func (s *Session) apply(event Event) error {
	var change Change
	if err := decode(event.Payload, &change); err != nil || event.From != s.State || change.Follows != s.Head() {
		return fmt.Errorf("%w: session %s: event %d cannot follow the ones before it", ledger.ErrDamaged, s.ID, len(s.Events)+1)
	}
	if change.Origin != nil {
		if s.Origin = *change.Origin; s.Format > format {
			return ledger.Refuse("unsupported_schema", "the session %s has format %d, and this hc reads up to %d: upgrade hc", s.ID, s.Format, format)
		}
	}
	if change.Manifest != nil {
		var err error
		if s.Manifest, err = manifest.Parse(change.Manifest); err != nil {
			return fmt.Errorf("%w: session %s: its manifest: %s", ledger.ErrDamaged, s.ID, err.Error())
		}
	}
	if s.Manifest == nil {
		return fmt.Errorf("%w: session %s has no manifest", ledger.ErrDamaged, s.ID)
	}
	if change.Baseline != nil {
		s.Baseline = change.Baseline
	}
	if change.BaselineDigest != "" {
		s.BaselineDigest = change.BaselineDigest
	}
	if change.Amendment != nil {
		s.Amendments = append(s.Amendments, *change.Amendment)
	}
	if change.Accepted != nil {
		s.Accepted = change.Accepted
	}
	if s.Baseline == nil && (s.BaselineDigest != "" || len(change.Results) > 0) || slices.Contains(change.Results, nil) {
		return fmt.Errorf("%w: session %s has a result without a baseline", ledger.ErrDamaged, s.ID)
	}
	for _, result := range change.Results {
		result.Number, result.RecordedAt = len(s.Results)+1, event.At
		s.Results = append(s.Results, result)
	}
	s.Outputs, s.State, s.Events = s.Outputs.with(change.Outputs), event.To, append(s.Events, event)
	return nil
}

// Head returns the hash of the last event, or "".
func (s *Session) Head() string {
	if len(s.Events) == 0 {
		return ""
	}
	return s.Events[len(s.Events)-1].Hash
}

func (s *Session) rules() *compare.Rules { return compare.New(s.Manifest) }

// inputs returns the corpus and then the finite domain.
func (s *Session) inputs() []manifest.Input {
	return append(append([]manifest.Input{}, s.Manifest.Domain.Corpus...), s.Manifest.Members()...)
}

// IsOver reports whether nothing more can happen to the session.
func (s *Session) IsOver() bool { return s.State == Completed || s.State == Blocked }

// Require refuses a step unless the session is in one of the states.
func (s *Session) Require(step string, states ...string) error {
	for _, state := range states {
		if s.State == state {
			return nil
		}
	}
	return ledger.Refuse("invalid_transition", "session %s is %s, and cannot %s from there", s.ID, s.State, step)
}
