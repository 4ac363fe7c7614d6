package assure

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"

	"github.com/hc/hc/engine/internal/assure/manifest"
	"github.com/hc/hc/engine/internal/ledger"
	"github.com/hc/hc/engine/internal/sqldb"
	"github.com/hc/hc/extract/observe"
)

// Manager creates and loads the sessions of one ledger.
type Manager struct {
	Ledger ledger.Ledger
	// Catalog has the sessions' tables.
	Catalog *sqldb.Catalog
	// Environment is hc's own.
	Environment []string
	// Workers is how many runs may be under way at once; at least 1.
	Workers int
	// Progress, if set, is told of each run, by one goroutine at a time.
	Progress func(step string, done, total int)
}

func (mgr Manager) newSession(id string, audit *ledger.Audit) *Session {
	return &Session{ID: id, manager: mgr, audit: audit, records: newRecords(mgr.readRecords)}
}

// Create begins a session. data, which may be nil, is stored with its first event.
func (mgr Manager) Create(ctx context.Context, m *manifest.Manifest, origin Origin, data any) (*Session, error) {
	for _, root := range []*string{&origin.SourceRoot, &origin.TargetRoot} {
		if info, err := os.Stat(*root); err != nil || !info.IsDir() {
			return nil, ledger.Refuse("root_missing", "%s is not a folder", *root)
		}
		*root = observe.Resolved(*root)
	}
	var s *Session
	if err := mgr.Ledger.Audited(ctx, func(tx *ledger.Tx, audit *ledger.Audit) error {
		s = mgr.newSession(m.SessionID, audit)
		return mgr.refuseInvaras(tx, s.ID)
	}); err != nil {
		return nil, err
	}
	origin.Format = format
	return s, s.Record(ctx, "created", Created, Change{Origin: &origin, Manifest: m.Text(), Data: data})
}

// Load replays a session's events. It refuses a damaged ledger with store_corrupt.
func (mgr Manager) Load(ctx context.Context, id string) (*Session, error) {
	sessions, err := mgr.load(ctx, id)
	if err == nil && (id == "" || len(sessions) == 0) {
		err = ledger.Refuse("no_session", "no session named %q in %s", id, mgr.Ledger)
	}
	if err != nil {
		return nil, err
	}
	return sessions[0], nil
}

// All returns every session, oldest first.
func (mgr Manager) All(ctx context.Context) ([]*Session, error) { return mgr.load(ctx, "") }

func (mgr Manager) load(ctx context.Context, id string) (sessions []*Session, err error) {
	err = mgr.Ledger.Audited(ctx, func(tx *ledger.Tx, audit *ledger.Audit) error {
		if sessions, err = mgr.Read(tx, audit, id); err != nil || id == "" || len(sessions) > 0 {
			return err
		}
		return mgr.refuseInvaras(tx, id)
	})
	return sessions, err
}

func (mgr Manager) refuseInvaras(tx *ledger.Tx, id string) error {
	found, err := tx.HasInvaraSession(id)
	if found {
		return ledger.Refuse("invara_session", "INVARA wrote the session %q in %s; hc keeps such sessions intact, but does not open them: use another session_id", id, mgr.Ledger)
	}
	return err
}

// Read replays one session of an audited ledger, or all of them if id is "".
func (mgr Manager) Read(tx *ledger.Tx, audit *ledger.Audit, id string) ([]*Session, error) {
	var sessions []*Session
	byID := map[string]*Session{}
	err := tx.Each(ledger.Events, id, func(row ledger.Record) error {
		s := byID[row.Text("session_id")]
		if s == nil {
			s = mgr.newSession(row.Text("session_id"), audit)
			byID[s.ID], sessions = s, append(sessions, s)
		}
		return s.apply(eventOf(row))
	})
	return sessions, err
}

func eventOf(row ledger.Record) Event {
	return Event{
		row.Text("event"), row.Text("from_state"), row.Text("to_state"), json.RawMessage(row.Text("payload_json")),
		ledger.Seconds(row.Time("recorded_at")), row.PrevHash, row.Hash,
	}
}

// Restore replays events from elsewhere than a ledger, with the text of their records by digest. Nothing can be recorded in it.
func (mgr Manager) Restore(id string, events []Event, texts map[string][]byte) (*Session, error) {
	s := &Session{ID: id, manager: mgr, records: newRecords(func(context.Context, []string) (map[string][]byte, error) { return texts, nil })}
	for i, event := range events {
		if hash, err := ledger.Events.Hash(event.PrevHash, id, event.Name, event.From, event.To, string(event.Payload), float64(event.At)); err != nil || hash != event.Hash {
			return nil, fmt.Errorf("event %d: hash mismatch", i+1)
		} else if err := s.apply(event); err != nil {
			return nil, err
		}
	}
	if len(events) == 0 {
		return nil, errors.New("a session needs an event")
	}
	return s, nil
}

func (mgr Manager) readRecords(ctx context.Context, digests []string) (map[string][]byte, error) {
	texts := map[string][]byte{}
	return texts, ledger.AsRefusal(mgr.Ledger.Read(ctx, func(tx *ledger.Tx) error {
		for _, digest := range digests {
			row, err := tx.Last(ledger.Evidence, digest)
			if err != nil {
				return err
			} else if row.Seq != 0 {
				texts[digest] = []byte(row.Text("record_json"))
			}
		}
		return nil
	}))
}

// Record appends an event, with the records that it refers to, and applies it. It refuses if another
// process has added to the session since it was loaded, as the event was worked out without that.
func (s *Session) Record(ctx context.Context, name, to string, change Change) error {
	change.Follows = s.Head()
	payload, err := json.Marshal(change)
	if err != nil {
		return err
	}
	var row ledger.Record
	now := ledger.Now()
	if err := ledger.AsRefusal(s.manager.Ledger.Write(ctx, func(tx *ledger.Tx) error {
		if err := errors.Join(tx.Continues(s.audit), s.requireLatest(tx)); err != nil {
			return err
		}
		for _, digest := range change.digests() {
			if err := s.records.save(tx, digest, now); err != nil {
				return err
			}
		}
		row, err = tx.Append(ledger.Events, s.ID, name, s.State, to, string(payload), float64(now))
		return err
	})); err != nil {
		return err
	}
	return s.apply(eventOf(row))
}

func (s *Session) requireLatest(tx *ledger.Tx) error {
	last, err := tx.Last(ledger.Events, s.ID)
	switch {
	case err != nil:
		return err
	case len(s.Events) == 0 && last.Seq != 0:
		return ledger.Refuse("session_exists", "there is already a session named %q in %s", s.ID, s.manager.Ledger)
	case len(s.Events) > 0 && last.Hash != s.Head():
		return fmt.Errorf("%w: another process has changed the session %s meanwhile; try again", ledger.ErrBusy, s.ID)
	}
	return nil
}
