// Package evidence writes a session as a zip that can be rechecked elsewhere, and rechecks one. Packages are
// not signed: one that passes is consistent, which does not show who made it.
package evidence

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/hc/hc/engine/internal/assure"
)

// Version is the format of a package.
const Version = "hc.assurance.package/1"

// The members. Those that end in .jsonl have a value on each line.
const (
	indexName   = "index.json"
	eventsName  = "events.jsonl"
	recordsName = "records.jsonl"
	verdictName = "verdict.json"
)

type index struct {
	Version   string `json:"package_version"`
	SessionID string `json:"session_id"`
	// Members has the SHA-256 of each of the others.
	Members map[string]string `json:"members"`
}

// Receipt describes a package that was written.
type Receipt struct {
	Version   string `json:"package_version"`
	Path      string `json:"path"`
	Entries   int    `json:"entries"`
	SessionID string `json:"session_id"`
	Verdict   string `json:"verdict"`
	// Head is the hash of the session's last event, as the ledger has it.
	Head string `json:"head"`
}

func digestOf(content []byte) string { return fmt.Sprintf("%x", sha256.Sum256(content)) }

// Export returns the package of a session and its verdict. The same two give the same bytes.
func Export(ctx context.Context, s *assure.Session, verdict *assure.Verdict) ([]byte, *Receipt, error) {
	texts, err := s.Records(ctx)
	if err != nil {
		return nil, nil, err
	}
	var events, records []byte
	for _, event := range s.Events {
		// A payload is as json.Marshal wrote it, so this keeps the text that was hashed.
		line, err := json.Marshal(event)
		if err != nil {
			return nil, nil, err
		}
		events = append(append(events, line...), '\n')
	}
	for _, digest := range slices.Sorted(maps.Keys(texts)) {
		records = append(append(records, texts[digest]...), '\n')
	}
	members := indexed(s.ID, member{verdictName, indented(verdict)}, member{eventsName, events}, member{recordsName, records})
	archive, err := pack(members)
	return archive, &Receipt{Version: Version, Entries: len(members), SessionID: s.ID, Verdict: verdict.Status, Head: s.Head()}, err
}

func indexed(sessionID string, members ...member) []member {
	list := index{Version, sessionID, map[string]string{}}
	for _, m := range members {
		list.Members[m.name] = digestOf(m.content)
	}
	return append([]member{{indexName, indented(list)}}, members...)
}

// indented takes a value of text, numbers and lists alone.
func indented(value any) []byte {
	text, _ := json.MarshalIndent(value, "", " ")
	return append(text, '\n')
}
