package ledger

import (
	"errors"
	"fmt"
	"slices"
	"strings"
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
	// fingerprint, if set, is of a file in which nothing was wrong.
	fingerprint string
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
	a := &auditor{Tx: tx, unseen: map[string]bool{}, known: map[*Table]map[string]string{}}
	for _, head := range heads {
		a.unseen[head] = head != Genesis
	}
	for _, t := range chains {
		chain, problem, err := a.walk(t)
		if err != nil {
			return nil, err
		} else if problem != "" {
			audit.Problems = append(audit.Problems, problem)
		}
		if tx.tables[t.Name] || t == Contracts || t == Verdicts {
			audit.Chains[t.Name] = chain
		}
	}
	for _, head := range slices.Compact(slices.Sorted(slices.Values(heads))) {
		if a.unseen[head] {
			audit.Problems = append(audit.Problems, fmt.Sprintf("the head %s is in no chain", head))
		}
	}
	problem, err := tx.structuralFault()
	if problem != "" {
		audit.Problems = append(audit.Problems, problem)
	}
	return audit, err
}

type auditor struct {
	*Tx
	unseen map[string]bool
	// known holds, for each sound chain with a Unique column, the hash of each row by that column.
	known map[*Table]map[string]string
}

func (a *auditor) walk(t *Table) (chain Chain, problem string, err error) {
	chain.Head = Genesis
	hasher, hashes := newHasher(t), map[string]string{}
	err = a.Each(t, "", func(r Record) error {
		fault := hasher.fault(r, chain)
		if fault == "" {
			fault = a.badReference(r)
		}
		if t.Unique != "" && fault == "" {
			if hashes[r.Text(t.Unique)] != "" {
				fault = "repeated " + t.Unique
			}
			hashes[r.Text(t.Unique)] = r.Hash
		}
		if fault != "" {
			problem = fmt.Sprintf("%s: %s at seq %d", t.Name, fault, r.Seq)
			return errStop
		}
		chain = Chain{chain.Count + 1, r.Hash}
		delete(a.unseen, r.Hash)
		return nil
	})
	if errors.Is(err, errStop) {
		return chain, problem, nil
	} else if err != nil {
		return chain, "", err
	}
	if problem, err = a.lostHead(t); problem == "" {
		a.known[t] = hashes
	}
	return chain, problem, err
}

// badReference ties the chains together, so that the head of the verdicts vouches for their contracts too.
func (a *auditor) badReference(r Record) string {
	parent := r.table.refersTo
	if a.known[parent] == nil {
		return ""
	}
	hash := a.known[parent][r.Text(parent.Unique)]
	if hash == "" {
		return "missing " + parent.Name
	}
	if r.table == Verdicts {
		// The text is canonical, and in a string these quotes would be escaped.
		if _, cited, cites := strings.Cut(r.Text("detail_json"), `"contract_hash":"`); cites && !strings.HasPrefix(cited, hash) {
			return "replaced " + parent.Name
		}
	}
	return ""
}

// structuralFault finds, above all, an index that disagrees with its table: no hash covers that, yet rows are found by it.
func (tx *Tx) structuralFault() (problem string, err error) {
	if tx.conn == nil {
		return "", nil
	}
	var finding string
	err = tx.query("PRAGMA integrity_check(1)", nil, []any{&finding}, func() error {
		if finding != "ok" {
			problem = "the file's structure: " + strings.Join(strings.Fields(finding), " ")
		}
		return nil
	})
	return problem, err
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

// Continues returns ErrDamaged unless the ledger is still sound, and has every head that an earlier audit found.
func (tx *Tx) Continues(earlier *Audit) error {
	// The same bytes would give the same audit. Sizes and times prove nothing: a check can set them.
	if earlier.fingerprint != "" && earlier.fingerprint == tx.fingerprint() {
		return nil
	}
	var heads []string
	for _, chain := range earlier.Chains {
		heads = append(heads, chain.Head)
	}
	audit, err := tx.Audit(heads...)
	if err != nil {
		return err
	} else if err := audit.Err(); err != nil {
		return fmt.Errorf("%w; it was sound when this command began", err)
	}
	return nil
}
