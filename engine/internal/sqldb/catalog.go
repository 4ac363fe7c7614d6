package sqldb

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dolthub/go-mysql-server/sql"

	"github.com/hc/hc/schema"
)

// DatabaseName is the name of the one database.
const DatabaseName = "hc"

// maxViewsNamed stops a view that is defined by itself.
const maxViewsNamed = 2000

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

func (d *database) Name() string { return DatabaseName }

func (d *database) Database(ctx *sql.Context, name string) (sql.Database, error) {
	if strings.EqualFold(name, beforeName) {
		return beforeDatabase{d.tables}, nil
	}
	if !d.HasDatabase(ctx, name) {
		return nil, sql.ErrDatabaseNotFound.New(name)
	}
	return d, nil
}

func (d *database) HasDatabase(_ *sql.Context, name string) bool {
	return strings.EqualFold(name, DatabaseName) || strings.EqualFold(name, beforeName)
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
func (d *database) viewsFor(ctx *sql.Context) ([]View, error) {
	s, ok := ctx.Session.(*session)
	if !ok {
		return d.views, nil
	}
	db, err := s.project(ctx)
	if err != nil || len(db.views) == 0 {
		return d.views, err
	}
	views := slices.DeleteFunc(slices.Clone(d.views), func(view View) bool {
		return slices.ContainsFunc(db.views, func(own View) bool { return own.Name == view.Name })
	})
	return append(views, db.views...), nil
}

func (d *database) GetViewDefinition(ctx *sql.Context, name string) (sql.ViewDefinition, bool, error) {
	views, err := d.viewsFor(ctx)
	if err != nil {
		return sql.ViewDefinition{}, false, err
	}
	for _, view := range views {
		if strings.EqualFold(view.Name, name) {
			if s, ok := ctx.Session.(*session); ok && s.viewsNamed.Add(1) > maxViewsNamed {
				return sql.ViewDefinition{}, false, fmt.Errorf("views are named over %d times: does %s refer to itself?", maxViewsNamed, name)
			}
			return view.definition(), true, view.Err
		}
	}
	return sql.ViewDefinition{}, false, nil
}

func (d *database) AllViews(ctx *sql.Context) ([]sql.ViewDefinition, error) {
	views, err := d.viewsFor(ctx)
	definitions := make([]sql.ViewDefinition, len(views))
	for i, view := range views {
		definitions[i] = view.definition()
	}
	return definitions, err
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
func (d *database) Function(ctx *sql.Context, _, name string) (sql.Function, bool) {
	switch name = strings.ToLower(name); name {
	case "fingerprint":
		return sql.FunctionN{Name: name, Fn: newFingerprint}, true
	case "evidence":
		return sql.FunctionN{Name: name, Fn: newEvidence}, true
	case "regex_find":
		return sql.FunctionN{Name: name, Fn: newRegexFind}, true
	case "glob_match":
		return sql.FunctionN{Name: name, Fn: newGlobMatch}, true
	case "load_file":
		refuse := func(*sql.Context, ...sql.Expression) (sql.Expression, error) { return nil, errLoadFile }
		return sql.FunctionN{Name: name, Fn: refuse}, true
	case "get_lock":
		refuse := func(*sql.Context, ...sql.Expression) (sql.Expression, error) { return nil, errGetLock }
		return sql.FunctionN{Name: name, Fn: refuse}, true
	}
	if s, ok := ctx.Session.(*session); ok && s.budget != nil {
		return growing(name)
	}
	return nil, false
}
