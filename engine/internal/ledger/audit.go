package ledger

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

var errStop = errors.New("stop")

// Chain is the good part of one table: the rows before its first fault.
type Chain struct {
	Count int    `json:"count"`
	Head  string `json:"head"`
}

// Audit is what verifying every chain found.
type Audit struct {
	// Chains has Contracts and Verdicts, and each other table that the ledger has.
	Chains   map[string]Chain
	Problems []string
}

// Err returns ErrDamaged with the problems, or nil if there are none.
func (a *Audit) Err() error {
	if len(a.Problems) == 0 {
		return nil
	}
	return fmt.Errorf("%w: %s", ErrDamaged, strings.Join(a.Problems, "; "))
}

// Audit recomputes every hash. Each of heads must be the hash of a good row.
func (tx *Tx) Audit(heads ...string) (*Audit, error) {
	audit := &Audit{Chains: map[string]Chain{}, Problems: []string{}}
	unseen := slices.DeleteFunc(slices.Clone(heads), func(head string) bool { return head == Genesis })
	for _, t := range chains {
		chain, problem := Chain{Head: Genesis}, ""
		err := tx.Each(t, "", func(r Record) error {
			if fault := r.fault(chain); fault != "" {
				problem = fmt.Sprintf("%s: %s at seq %d", t.Name, fault, r.Seq)
				return errStop
			}
			chain = Chain{chain.Count + 1, r.Hash}
			unseen = slices.DeleteFunc(unseen, func(head string) bool { return head == r.Hash })
			return nil
		})
		if err == nil {
			problem, err = tx.lostHead(t)
		}
		if err != nil && !errors.Is(err, errStop) {
			return nil, err
		}
		if problem != "" {
			audit.Problems = append(audit.Problems, problem)
		}
		if tx.tables[t.Name] || t == Contracts || t == Verdicts {
			audit.Chains[t.Name] = chain
		}
	}
	for _, head := range unseen {
		audit.Problems = append(audit.Problems, fmt.Sprintf("the head %s is in no chain", head))
	}
	return audit, nil
}

// fault says why a row cannot follow the chain so far, or returns "".
func (r Record) fault(before Chain) string {
	if r.PrevHash != before.Head || r.Seq != int64(before.Count)+1 {
		return "chain break"
	}
	const mismatch = "hash mismatch"
	var embedded []string
	for i, column := range r.table.Columns {
		text, isText := r.values[i].(string)
		// Each of these could otherwise change without changing the hashed bytes.
		if _, isBlob := r.values[i].([]byte); isBlob || isText && !utf8.ValidString(text) {
			return mismatch
		}
		if r.table.embedsJSON && strings.HasSuffix(column, "_json") {
			if embedded = append(embedded, text); !json.Valid([]byte(text)) {
				return mismatch
			}
		}
	}
	if hash, err := r.hash(false); err == nil && hash == r.Hash {
		return ""
	}
	// Another writer may have stored its JSON in another layout. hc never does.
	if hash, err := r.hash(true); err == nil && hash == r.Hash && !slices.ContainsFunc(embedded, hasOwnKey) {
		return ""
	}
	return mismatch
}

// hasOwnKey reports whether an object has the member in which hc keeps what INVARA does not know.
func hasOwnKey(object string) bool {
	var members map[string]json.RawMessage
	return json.Unmarshal([]byte(object), &members) == nil && members["hc"] != nil
}

// lostHead says if the last row that hc appended to a table is gone, which its chain alone cannot show.
func (tx *Tx) lostHead(t *Table) (problem string, err error) {
	if !tx.tables["hc_head"] {
		return "", nil
	}
	statement := "SELECT seq FROM hc_head h WHERE chain = ?"
	if tx.tables[t.Name] {
		statement += fmt.Sprintf(" AND NOT EXISTS (SELECT 1 FROM %s r WHERE r.seq = h.seq AND r.record_hash = h.record_hash)", t.Name)
	}
	var seq any
	err = tx.query(statement, []any{t.Name}, []any{&seq}, func() error {
		problem = fmt.Sprintf("%s: the row written at seq %v is gone", t.Name, seq)
		return nil
	})
	return problem, err
}

// Continues returns ErrDamaged unless every chain still has the head that an earlier audit found.
func (tx *Tx) Continues(earlier *Audit) error {
	for name, chain := range earlier.Chains {
		found := chain.Count == 0
		if tx.tables[name] {
			statement := fmt.Sprintf("SELECT 1 FROM %s WHERE seq = ? AND record_hash = ?", name)
			if err := tx.query(statement, []any{chain.Count, chain.Head}, []any{&found}, func() error { return nil }); err != nil {
				return err
			}
		}
		if !found {
			return fmt.Errorf("%w: %s: the row at seq %d was replaced just now", ErrDamaged, name, chain.Count)
		}
	}
	return nil
}
