package assure

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/hc/hc/engine/internal/assure/probe"
	"github.com/hc/hc/engine/internal/ledger"
)

// mostEvidence is how many bytes of records one command may gather.
const mostEvidence = 1 << 30

// records holds runs' records as text, by its SHA-256. It is safe for concurrent use.
type records struct {
	read func(ctx context.Context, digests []string) (map[string][]byte, error)

	mutex    sync.Mutex
	texts    map[string][]byte
	gathered int
}

func newRecords(read func(context.Context, []string) (map[string][]byte, error)) *records {
	return &records{read: read, texts: map[string][]byte{}}
}

func digestOf(text []byte) string { return fmt.Sprintf("%x", sha256.Sum256(text)) }

func (r *records) add(record *probe.Record) (digest string, err error) {
	text, err := json.Marshal(record)
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.gathered += len(text); r.gathered > mostEvidence {
		return "", ledger.Refuse("budget_exceeded", "the observations take over %d MiB; capture less, or use fewer inputs", mostEvidence>>20)
	}
	digest = digestOf(text)
	r.texts[digest] = text
	return digest, err
}

// fetch makes records available to get.
func (r *records) fetch(ctx context.Context, digests []string) error {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	missing := slices.DeleteFunc(slices.Clone(digests), func(digest string) bool { return r.texts[digest] != nil })
	if len(missing) == 0 {
		return nil
	}
	texts, err := r.read(ctx, missing)
	if err != nil {
		return err
	}
	for _, digest := range missing {
		if digestOf(texts[digest]) != digest {
			return ledger.AsRefusal(fmt.Errorf("%w: the record %.12s is missing or altered", ledger.ErrDamaged, digest))
		}
		r.texts[digest] = texts[digest]
	}
	return nil
}

// get decodes afresh, so that a run is compared exactly as a later reader will find it.
func (r *records) get(digest string) *probe.Record {
	r.mutex.Lock()
	text := r.texts[digest]
	r.mutex.Unlock()
	record := &probe.Record{}
	if decode(text, record) != nil {
		return &probe.Record{Status: "unverifiable", Detail: "there is no record of this input"}
	}
	return record
}

func (r *records) save(tx *ledger.Tx, digest string, at ledger.Seconds) error {
	if stored, err := tx.Last(ledger.Evidence, digest); err != nil || stored.Seq != 0 {
		return err
	}
	_, err := tx.Append(ledger.Evidence, digest, string(r.texts[digest]), float64(at))
	return err
}

// digests returns the records that a change refers to, sorted.
func (c Change) digests() []string {
	var digests []string
	if c.Baseline != nil {
		digests = slices.Concat(slices.Collect(maps.Values(c.Baseline.Records))...)
	}
	for _, result := range c.Results {
		for _, trial := range result.Trials {
			digests = append(append(digests, trial.Source...), trial.Target...)
		}
	}
	slices.Sort(digests)
	return slices.Compact(digests)
}

// Records returns the text of every record that the session refers to, by its digest.
func (s *Session) Records(ctx context.Context) (map[string][]byte, error) {
	digests, texts := Change{Baseline: s.Baseline, Results: s.Results}.digests(), map[string][]byte{}
	err := s.records.fetch(ctx, digests)
	for _, digest := range digests {
		texts[digest] = s.records.texts[digest]
	}
	return texts, err
}
