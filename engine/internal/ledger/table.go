package ledger

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Genesis is the hash before a chain's first row.
const Genesis = "0000000000000000000000000000000000000000000000000000000000000000"

// Table is one chain. A column whose name ends in _at holds seconds since 1970, and any other holds text.
type Table struct {
	Name    string
	Columns []string
	// Unique names a column that no two rows may share, and Index one by which rows are found. Either may be "".
	Unique, Index string
	indexName     string
	// embedsJSON says that a column X_json is hashed as the JSON that it holds, under the key X.
	embedsJSON bool
	// refersTo, if set, is an earlier chain, whose Unique column must hold the value of this one's column of that name.
	refersTo *Table
}

// The chains. INVARA reads the first two, and passes over those that start with hc_.
var (
	Contracts = &Table{Name: "contract", Columns: []string{"task_id", "intent", "contract_json", "falsifier", "sealed_at"}, Unique: "task_id", embedsJSON: true}
	Verdicts  = &Table{Name: "verdict", Columns: []string{"task_id", "status", "reason", "detail_json", "observations_json", "observed_at"},
		Index: "task_id", indexName: "verdict_by_task", embedsJSON: true, refersTo: Contracts}
	DryRuns = &Table{Name: "hc_dry_run", Columns: []string{"task_id", "status", "reason", "observed_at"}, Index: "task_id", refersTo: Contracts}
	Reviews = &Table{Name: "hc_review", Columns: []string{"task_id", "verdict_hash", "check_id", "decision", "reviewer", "note", "reviewed_at"}, Index: "task_id", refersTo: Contracts}
	// Events holds the history of each session of hc assure and hc repair, and Evidence the records of runs that they refer to.
	Events   = &Table{Name: "hc_session_event", Columns: []string{"session_id", "event", "from_state", "to_state", "payload_json", "recorded_at"}, Index: "session_id"}
	Evidence = &Table{Name: "hc_evidence", Columns: []string{"digest", "record_json", "recorded_at"}, Unique: "digest"}
)

// chains holds every table that is verified, and so every one that can be appended to. hc never writes INVARA's assurance sessions.
var chains = []*Table{
	Contracts, Verdicts, DryRuns, Reviews, Events, Evidence,
	{Name: "assurance_manifest", Columns: []string{"digest", "session_id", "schema_version", "manifest_json", "recorded_at"}},
	{Name: "assurance_observation", Columns: []string{"digest", "session_id", "kind", "run_key", "record_json", "recorded_at"}},
	{Name: "assurance_event", Columns: []string{"session_id", "event", "from_state", "to_state", "payload_json", "recorded_at"}},
}

// Record is one row of a chain.
type Record struct {
	Seq            int64
	PrevHash, Hash string

	table  *Table
	values []any
}

// Text returns a column of text.
func (r Record) Text(column string) string {
	text, _ := r.values[slices.Index(r.table.Columns, column)].(string)
	return text
}

// Time returns a column of seconds.
func (r Record) Time(column string) float64 {
	seconds, _ := r.values[slices.Index(r.table.Columns, column)].(float64)
	return seconds
}

func (t *Table) definition() string {
	columns := ""
	for _, column := range t.Columns {
		switch {
		case strings.HasSuffix(column, "_at"):
			columns += column + " REAL NOT NULL, "
		case column == t.Unique:
			columns += column + " TEXT NOT NULL UNIQUE, "
		default:
			columns += column + " TEXT NOT NULL, "
		}
	}
	definition := fmt.Sprintf("CREATE TABLE %s (seq INTEGER PRIMARY KEY, %sprev_hash TEXT NOT NULL, record_hash TEXT NOT NULL) STRICT;", t.Name, columns)
	if t.Index != "" {
		definition += fmt.Sprintf("CREATE INDEX IF NOT EXISTS %s ON %s(%s, seq);", cmp.Or(t.indexName, t.Name+"_by_"+t.Index), t.Name, t.Index)
	}
	return definition
}

// create makes what is missing of the ledger's own tables, and of t.
func (tx *Tx) create(t *Table) error {
	var definitions string
	if !tx.tables["hc_meta"] {
		definitions = fmt.Sprintf("CREATE TABLE hc_meta (key TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT; INSERT INTO hc_meta VALUES ('format', '%d');", Format)
	}
	if !tx.tables["hc_head"] {
		definitions += "CREATE TABLE hc_head (chain TEXT PRIMARY KEY, seq INTEGER NOT NULL, record_hash TEXT NOT NULL) STRICT;"
	}
	for _, table := range []*Table{Contracts, Verdicts, t} {
		if !tx.tables[table.Name] {
			definitions, tx.tables[table.Name] = definitions+table.definition(), true
		}
	}
	if tx.tables["hc_meta"], tx.tables["hc_head"] = true, true; definitions == "" {
		return nil
	}
	return tx.exec(definitions)
}

// Append adds a row, given a string or a float64 for each column. JSON must be canonical.
func (tx *Tx) Append(t *Table, values ...any) (Record, error) {
	if !tx.writes || !slices.Contains(chains, t) {
		return Record{}, errors.New("a row can be appended only to a listed chain, during Write")
	}
	if err := tx.create(t); err != nil {
		return Record{}, err
	}
	// Appending moves the noted head, which would hide that the chain had been cut short.
	if problem, err := tx.lostHead(t); err != nil {
		return Record{}, err
	} else if problem != "" {
		return Record{}, fmt.Errorf("%w: %s", ErrDamaged, problem)
	}
	last, err := tx.Last(t, "")
	if err != nil {
		return Record{}, err
	}
	values = slices.Clone(values)
	for i, value := range values {
		if text, ok := value.(string); ok {
			values[i] = strings.ToValidUTF8(text, "\uFFFD")
		}
	}
	r := Record{Seq: last.Seq + 1, PrevHash: last.Hash, table: t, values: values}
	hasher := newHasher(t)
	if r.Hash, err = hasher.hash(r); err != nil {
		return Record{}, fmt.Errorf("%s: %w", t.Name, err)
	}
	insert := fmt.Sprintf("INSERT INTO %s (%s, seq, prev_hash, record_hash) VALUES (%s?, ?, ?)", t.Name, strings.Join(t.Columns, ", "), strings.Repeat("?, ", len(values)))
	if err := tx.exec(insert, append(slices.Clone(values), r.Seq, r.PrevHash, r.Hash)...); err != nil {
		return Record{}, err
	}
	if err := tx.exec("INSERT OR REPLACE INTO hc_head VALUES (?, ?, ?)", t.Name, r.Seq, r.Hash); err != nil {
		return Record{}, err
	}
	// A trigger or a conflict clause can drop or alter a row without an error.
	stored, err := tx.Last(t, "")
	if err == nil && (stored.Hash != r.Hash || hasher.fault(stored, Chain{int(last.Seq), last.Hash}) != "") {
		err = fmt.Errorf("%w: %s: the table does not keep what is written to it", ErrDamaged, t.Name)
	}
	return r, err
}

// Each visits the rows, oldest first, whose Index column, or else Unique column, holds key; all of them if key is "".
func (tx *Tx) Each(t *Table, key string, visit func(Record) error) error {
	return tx.selectRows(t, key, "ORDER BY seq", visit)
}

// Last returns the newest of the rows that Each would visit. With none, Seq is 0 and Hash is Genesis.
func (tx *Tx) Last(t *Table, key string) (Record, error) {
	last := Record{Hash: Genesis, table: t, values: make([]any, len(t.Columns))}
	err := tx.selectRows(t, key, "ORDER BY seq DESC LIMIT 1", func(r Record) error { last = r; return nil })
	return last, err
}

func (tx *Tx) selectRows(t *Table, key, order string, visit func(Record) error) error {
	if !tx.tables[t.Name] {
		return nil
	}
	statement, arguments := fmt.Sprintf("SELECT seq, prev_hash, record_hash, %s FROM %s ", strings.Join(t.Columns, ", "), t.Name), []any{}
	if key != "" {
		statement, arguments = statement+"WHERE "+cmp.Or(t.Index, t.Unique)+" = ? COLLATE BINARY ", []any{key}
	}
	cells := make([]any, 3+len(t.Columns))
	targets := make([]any, len(cells))
	for i := range cells {
		targets[i] = &cells[i]
	}
	return tx.query(statement+order, arguments, targets, func() error {
		r := Record{table: t, values: slices.Clone(cells[3:])}
		r.Seq, _ = cells[0].(int64)
		r.PrevHash, _ = cells[1].(string)
		r.Hash, _ = cells[2].(string)
		return visit(r)
	})
}
