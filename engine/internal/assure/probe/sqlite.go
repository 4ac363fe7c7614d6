package probe

import (
	"cmp"
	"context"
	"crypto/sha256"
	"database/sql/driver"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/mattn/go-sqlite3"

	"github.com/hc/hc/engine/internal/assure/exact"
	"github.com/hc/hc/engine/internal/assure/manifest"
)

const largestDatabase, largestCell = 1 << 30, 64 << 20

// database can reach no file but its own, and calls no function with side effects for that file's schema.
type database struct{ *sqlite3.SQLiteConn }

func openDatabase(path string) (database, error) {
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: "_sync=OFF"}
	connection, err := (&sqlite3.SQLiteDriver{}).Open(address.String())
	if err != nil {
		return database{}, err
	}
	db := database{connection.(*sqlite3.SQLiteConn)}
	db.SetLimit(sqlite3.SQLITE_LIMIT_ATTACHED, 0)
	db.SetLimit(sqlite3.SQLITE_LIMIT_LENGTH, largestCell)
	if _, err := db.Exec("PRAGMA trusted_schema = OFF; PRAGMA cell_size_check = ON", nil); err != nil {
		return db, errors.Join(err, db.Close())
	}
	return db, nil
}

func (db database) each(ctx context.Context, query string, visit func(row []driver.Value), arguments ...driver.NamedValue) error {
	rows, err := db.QueryContext(ctx, query, arguments)
	if err != nil {
		return err
	}
	defer func() { _ = rows.Close() }()
	for row := make([]driver.Value, len(rows.Columns())); ; visit(row) {
		if err := rows.Next(row); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
}

// readDatabase reads a copy, as opening a database may change it, and another probe may look at its files.
func (r *run) readDatabase(ctx context.Context, p manifest.Probe) (tree, error) {
	if _, info, err := r.locateFile(p.Path); info == nil {
		return tree{"missing": true}, err
	}
	folder, err := newWorkspace()
	if err != nil {
		return nil, err
	}
	defer removeWorkspace(folder)
	copied := filepath.Join(folder, "copy")
	for _, suffix := range []string{"", "-wal", "-journal"} {
		if err := r.copyPart(ctx, p.Path+suffix, copied+suffix); err != nil {
			return nil, err
		}
	}
	db, err := openDatabase(copied)
	if err != nil {
		return nil, fail(malformed, "%s: %v", p.Path, err)
	}
	defer func() { _ = db.Close() }()
	tables := tree{}
	for _, table := range p.Tables {
		if tables[table.Name], err = r.readTable(ctx, db, table); err != nil {
			return nil, fail(malformed, "%s, table %s: %v", p.Path, table.Name, err)
		}
	}
	return tree{"tables": tables}, nil
}

func (r *run) copyPart(ctx context.Context, written, to string) error {
	path, info, err := r.locateFile(written)
	if info == nil {
		return err
	} else if info.Size() > largestDatabase {
		return fmt.Errorf("%s is larger than %d MiB", written, largestDatabase>>20)
	}
	file, err := os.Create(to)
	if err != nil {
		return err
	}
	return errors.Join(copyFile(ctx, file, path, info.Size(), nil), file.Close())
}

// layout is what a table's definition says.
type layout struct {
	kind, schema        string
	withoutRowid        bool
	columns, primaryKey []string
}

func (db database) layoutOf(ctx context.Context, table string) (l layout, err error) {
	name := driver.NamedValue{Ordinal: 1, Value: table}
	err = db.each(ctx, "SELECT type, sql FROM sqlite_master WHERE name = ? COLLATE NOCASE AND type IN ('table', 'view')", func(row []driver.Value) {
		l.kind, _ = row[0].(string)
		l.schema, _ = row[1].(string)
	}, name)
	if err != nil || l.kind != "table" {
		return l, err
	}
	// The statements, unlike the functions of the same names, cannot be hidden by a table.
	err = db.each(ctx, "PRAGMA main.table_list("+quote(table)+")", func(row []driver.Value) { l.withoutRowid = row[4] == int64(1) })
	return l, cmp.Or(err, db.each(ctx, "PRAGMA main.table_xinfo("+quote(table)+")", func(row []driver.Value) {
		column, _ := row[1].(string)
		if isHidden := row[6] == int64(1); !isHidden {
			l.columns = append(l.columns, column)
		}
		if row[5] != int64(0) {
			l.primaryKey = append(l.primaryKey, column)
		}
	}))
}

func (l layout) has(column string) bool {
	return slices.ContainsFunc(l.columns, func(name string) bool { return strings.EqualFold(name, column) })
}

// order returns the name of the rows' order, and its SQL. All columns break a tie, so that it never depends on chance.
func (l layout) order(table manifest.Table) (name, clause string) {
	name, key := "all_columns", table.Key
	switch {
	case table.Order == "unordered" && len(key) > 0:
		name = "key:" + strings.Join(key, ",")
	case table.Order == "unordered":
	case l.withoutRowid:
		name, key = "primary_key", l.primaryKey
	default:
		for _, alias := range []string{"_rowid_", "rowid", "oid"} {
			if !l.has(alias) {
				return "rowid", alias
			}
		}
	}
	var terms []string
	for _, column := range slices.Concat(key, l.columns) {
		if l.has(column) {
			terms = append(terms, quote(column)+" COLLATE BINARY")
		}
	}
	for _, column := range l.columns {
		terms = append(terms, "typeof("+quote(column)+")")
	}
	return name, strings.Join(terms, ", ")
}

func (r *run) readTable(ctx context.Context, db database, table manifest.Table) (tree, error) {
	l, err := db.layoutOf(ctx, table.Name)
	if err != nil || l.kind == "" {
		return tree{"missing": true}, err
	} else if l.kind != "table" {
		return nil, errors.New("it is a view, and only tables are read")
	}
	var selected []string
	var columns []any
	for _, column := range l.columns {
		// The plus hides the declared type, from which the driver would make times and booleans.
		selected, columns = append(selected, "+"+quote(column)), append(columns, r.text(column))
	}
	order, clause := l.order(table)
	rows, whole, size, omitted := []any{}, sha256.New(), 0, 0
	err = db.each(ctx, "SELECT "+strings.Join(selected, ", ")+" FROM main."+quote(table.Name)+" ORDER BY "+clause, func(values []driver.Value) {
		row := make(tree, len(values))
		for i, value := range values {
			row[columns[i].(string)] = r.value(l.columns[i], cell(value))
		}
		text := exact.Marshal(row)
		_, _ = whole.Write(text)
		if size += len(text); len(rows) < table.MaxRows && size <= table.MaxBytes {
			rows = append(rows, row)
		} else {
			omitted++
		}
	})
	seen := tree{"schema": r.text(l.schema), "columns": columns, "row_order": order, "rows": rows}
	if omitted > 0 {
		seen["rows_omitted"], seen["rows_digest"] = number(omitted), hex.EncodeToString(whole.Sum(nil))
	}
	return seen, err
}

func cell(value driver.Value) any {
	switch value := value.(type) {
	case int64:
		return number(value)
	case float64:
		if math.IsInf(value, 0) {
			// This is how SQLite spells infinity.
			return json.Number(strconv.Itoa(int(math.Copysign(9, value))) + ".0e+999")
		}
		spelled, _ := exact.Number(strconv.FormatFloat(value, 'e', -1, 64))
		return spelled
	case []byte:
		return tree{"blob_digest": digest(value), "blob_bytes": number(len(value))}
	}
	return value
}

func quote(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }
