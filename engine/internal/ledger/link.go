package ledger

// Hash returns the record_hash of a row that follows prevHash, given a string or a float64 for each column.
func (t *Table) Hash(prevHash string, values ...any) (string, error) {
	return newHasher(t).hash(Record{PrevHash: prevHash, table: t, values: values})
}

// HasInvaraSession reports whether INVARA wrote an assurance session of this id.
func (tx *Tx) HasInvaraSession(id string) (bool, error) {
	if !tx.tables["assurance_event"] {
		return false, nil
	}
	found := false
	err := tx.query("SELECT 1 FROM assurance_event WHERE session_id = ? LIMIT 1", []any{id}, []any{&found}, func() error { return nil })
	return found, err
}
