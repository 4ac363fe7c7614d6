package sqldb

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dolthub/go-mysql-server/sql"

	"github.com/hc/hc/schema"
)

const databaseName = "hc"

// database is the one database, and its own provider.
type database struct {
	tables []*schema.Table
	views  []View
}

var (
	_ sql.DatabaseProvider = (*database)(nil)
	_ sql.FunctionProvider = (*database)(nil)
	_ sql.ViewDatabase     = (*database)(nil)
)

func (d *database) Name() string { return databaseName }

func (d *database) Database(ctx *sql.Context, name string) (sql.Database, error) {
	if !d.HasDatabase(ctx, name) {
		return nil, sql.ErrDatabaseNotFound.New(name)
	}
	return d, nil
}

func (d *database) HasDatabase(_ *sql.Context, name string) bool {
	return strings.EqualFold(name, databaseName)
}

func (d *database) AllDatabases(*sql.Context) []sql.Database { return []sql.Database{d} }

func (d *database) GetTableInsensitive(_ *sql.Context, name string) (sql.Table, bool, error) {
	for _, declared := range d.tables {
		if strings.EqualFold(declared.Name, name) {
			return newTable(declared), true, nil
		}
	}
	return nil, false, nil
}

func (d *database) GetTableNames(*sql.Context) ([]string, error) {
	names := make([]string, len(d.tables))
	for i, declared := range d.tables {
		names[i] = declared.Name
	}
	return names, nil
}

// viewsFor returns the catalog's views together with those of the query's DB.
func (d *database) viewsFor(ctx *sql.Context) []View {
	s, ok := ctx.Session.(*session)
	if !ok || s.db == nil || len(s.db.views) == 0 {
		return d.views
	}
	views := slices.DeleteFunc(slices.Clone(d.views), func(view View) bool {
		return slices.ContainsFunc(s.db.views, func(own View) bool { return own.Name == view.Name })
	})
	return append(views, s.db.views...)
}

func (d *database) GetViewDefinition(ctx *sql.Context, name string) (sql.ViewDefinition, bool, error) {
	for _, view := range d.viewsFor(ctx) {
		if strings.EqualFold(view.Name, name) {
			return view.definition(), true, nil
		}
	}
	return sql.ViewDefinition{}, false, nil
}

func (d *database) AllViews(ctx *sql.Context) ([]sql.ViewDefinition, error) {
	views := d.viewsFor(ctx)
	definitions := make([]sql.ViewDefinition, len(views))
	for i, view := range views {
		definitions[i] = view.definition()
	}
	return definitions, nil
}

func (d *database) CreateView(*sql.Context, string, string, string) error { return errNotReadOnly }

func (d *database) DropView(*sql.Context, string) error { return errNotReadOnly }

func (v View) definition() sql.ViewDefinition {
	text := keepWildcardEscapes(sql.RemoveSpaceAndDelimiter(v.SQL, ';'))
	return sql.ViewDefinition{
		Name:                v.Name,
		TextDefinition:      text,
		CreateViewStatement: fmt.Sprintf("CREATE VIEW `%s` AS\n%s", v.Name, text),
	}
}

// Function is asked before the engine's own functions, so it can also take one away.
func (d *database) Function(_ *sql.Context, _, name string) (sql.Function, bool) {
	switch name = strings.ToLower(name); name {
	case "fingerprint":
		return sql.FunctionN{Name: name, Fn: newFingerprint}, true
	case "evidence":
		return sql.FunctionN{Name: name, Fn: newEvidence}, true
	case "load_file":
		refuse := func(*sql.Context, ...sql.Expression) (sql.Expression, error) { return nil, errLoadFile }
		return sql.FunctionN{Name: name, Fn: refuse}, true
	}
	return nil, false
}
