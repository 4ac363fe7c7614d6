package evidence

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/hc/hc/engine/internal/assure"
	"github.com/hc/hc/engine/internal/ledger"
)

// Inspection is what rechecking a package found.
type Inspection struct {
	// OK says that the package is consistent, whatever its verdict.
	OK        bool     `json:"ok"`
	Problems  []string `json:"problems"`
	SessionID string   `json:"session_id"`
	Head      string   `json:"head"`
	// Signed is always false.
	Signed bool `json:"signed"`
	Checks struct {
		Records       int  `json:"content_addresses"`
		Events        int  `json:"events_replayed"`
		Results       int  `json:"claims_cross_checked"`
		VerdictAgrees bool `json:"verdict_agrees"`
	} `json:"checks"`
	// Verdict is the recomputed one. It is nil unless OK is set.
	Verdict  *assure.Verdict `json:"verdict"`
	Recorded *assure.Verdict `json:"recorded_verdict"`

	session *assure.Session
}

// Inspect rechecks a package, and returns its session if that is consistent. It uses no ledger and runs nothing.
// What cannot be opened within the limits is refused.
func Inspect(ctx context.Context, manager assure.Manager, file io.ReaderAt, size int64) (*Inspection, *assure.Session, error) {
	members, err := unpack(file, size)
	if err != nil {
		return nil, nil, err
	}
	in := &Inspection{Problems: []string{}}
	contents, err := in.checkMembers(members)
	if err != nil || len(in.Problems) > 0 {
		return in, nil, err
	}
	if err := in.replay(ctx, manager, contents); ctx.Err() != nil {
		return nil, nil, ctx.Err()
	} else if ledger.IsRefusal(err, "unsupported_schema") {
		return nil, nil, err
	} else if err != nil {
		in.fail("%v", err)
	}
	if in.OK = len(in.Problems) == 0; !in.OK {
		in.Verdict, in.session = nil, nil
	}
	return in, in.session, nil
}

func (in *Inspection) fail(format string, arguments ...any) {
	in.Problems = append(in.Problems, fmt.Sprintf(format, arguments...))
}

func (in *Inspection) checkMembers(members []member) (map[string][]byte, error) {
	names, contents := []string{indexName, verdictName, eventsName, recordsName}, map[string][]byte{}
	for _, m := range members {
		if _, seen := contents[m.name]; seen {
			in.fail("duplicate member %.80q", m.name)
		} else if !slices.Contains(names, m.name) {
			in.fail("extra member %.80q", m.name)
		}
		contents[m.name] = m.content
	}
	var list index
	unreadable := json.Unmarshal(contents[indexName], &list)
	if list.Version != Version && list.Version != "" {
		return nil, ledger.Refuse("unsupported_schema", "the package has the format %.80q, and this hc reads %s", list.Version, Version)
	}
	in.SessionID = list.SessionID
	for _, name := range names {
		switch content, present := contents[name]; {
		case !present:
			in.fail("missing member %q", name)
		case name == indexName && (unreadable != nil || list.Version == "" || len(list.Members) != len(names)-1):
			in.fail("%s is not an index of the members", name)
		case name != indexName && list.Members[name] != digestOf(content):
			in.fail("%s does not have the digest that the index gives", name)
		}
	}
	return contents, nil
}

func (in *Inspection) restore(manager assure.Manager, contents map[string][]byte) (*assure.Session, error) {
	var events []assure.Event
	for line := range bytes.Lines(contents[eventsName]) {
		var event assure.Event
		if err := json.Unmarshal(line, &event); err != nil {
			return nil, fmt.Errorf("event %d: %w", len(events)+1, err)
		} else if event.Hash == "" {
			return nil, fmt.Errorf("event %d has no hash", len(events)+1)
		}
		events = append(events, event)
	}
	texts := map[string][]byte{}
	for line := range bytes.Lines(contents[recordsName]) {
		text := bytes.TrimSuffix(line, []byte("\n"))
		if texts[digestOf(text)] = text; len(texts) == in.Checks.Records {
			return nil, errors.New("a record is there twice")
		}
		in.Checks.Records++
	}
	return manager.Restore(in.SessionID, events, texts)
}

func (in *Inspection) replay(ctx context.Context, manager assure.Manager, contents map[string][]byte) error {
	if err := json.Unmarshal(contents[verdictName], &in.Recorded); err != nil || in.Recorded == nil {
		return errors.New(verdictName + " holds no verdict")
	}
	s, err := in.restore(manager, contents)
	if err != nil {
		return err
	}
	in.session, in.Head, in.Checks.Events = s, s.Head(), len(s.Events)
	if used, err := s.Records(ctx); err != nil {
		return err
	} else if extra := in.Checks.Records - len(used); extra > 0 {
		in.fail("%d record(s) belong to no event", extra)
	}
	problems, err := s.Recheck(ctx)
	if err != nil {
		return err
	}
	in.Problems, in.Checks.Results = append(in.Problems, problems...), len(s.Results)
	subject := in.Recorded.Subject
	if s.Kind != assure.KindAssure {
		subject = s.LastAccepted()
	}
	if in.Verdict, err = s.VerdictOn(ctx, subject, in.Recorded.RuleVersion); err != nil {
		return err
	}
	if in.Checks.VerdictAgrees = bytes.Equal(indented(in.Verdict), indented(in.Recorded)); !in.Checks.VerdictAgrees {
		in.fail("the recorded verdict is not the one that the events give, %s: %s", in.Verdict.Status, in.Verdict.Reason)
	}
	return nil
}
