package sqldb

import (
	"slices"

	"github.com/hc/hc/schema"
)

// Prefetch starts to build a table and the indexes of some columns, on another core than the queries that will want them.
func (db *DB) Prefetch(table *schema.Table, columns ...string) {
	go func() {
		// The query that reads the table runs into the same fault, and reports it.
		defer survive(new(error))
		content, err := db.content(table)
		for i, column := range table.Columns() {
			if err == nil && slices.Contains(columns, column.Name) {
				content.indexes[i]()
			}
		}
	}()
}
