// Package export writes a project's public tables as Parquet files, in folders that are named as Hive's partitions are.
package export

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hc/hc/engine/internal/workspace"
	"github.com/hc/hc/schema"
)

// Options has the fields of engine.ExportOptions.
type Options struct {
	Dir, Repository, Commit string
	Tables                  []string
	Prune                   bool
	Version                 string
}

// Summary says what was written.
type Summary struct {
	Dir, Repository, Commit string
	Dirty                   bool
	Rows                    map[string]int
	Pruned                  int
	Notices                 []string
}

// Run exports a project. No reader sees a file of it until all are written.
func Run(ctx context.Context, w *workspace.Workspace, opts Options) (*Summary, error) {
	if opts.Dir == "" || strings.Contains(opts.Dir, "://") {
		return nil, fmt.Errorf("the export needs a local folder; got %q", opts.Dir)
	}
	tables, err := tablesNamed(opts.Tables)
	if err != nil {
		return nil, err
	}
	from, err := opts.origin(ctx, w)
	if err != nil {
		return nil, err
	}
	done := &Summary{
		Dir: w.Options.Absolute(opts.Dir), Repository: cmp.Or(opts.Repository, from.repository), Commit: cmp.Or(opts.Commit, from.commit()),
		Dirty: from.dirty, Rows: map[string]int{},
	}
	to, err := openStore(done.Dir, done.Repository, done.Commit)
	if err != nil {
		return nil, err
	}
	defer to.close()
	for _, table := range tables {
		// Each table has a source of its own, so that its rows are freed before the next is built.
		rows, err := w.Program.Whole().Rows(table)
		if err = cmp.Or(ctx.Err(), err); err == nil {
			err = to.stage(ctx, table, rows)
		}
		if err != nil {
			return nil, fmt.Errorf("table %s: %w", table.Name, err)
		}
		done.Rows[table.Name] = rows.Len()
	}
	if now, err := opts.origin(ctx, w); err != nil || now != from {
		return nil, cmp.Or(err, errors.New("the work tree changed during the export, so nothing was written: run it again"))
	}
	record := schema.Export{CommittedAt: from.committedAt, ExportedAt: time.Now().UnixMilli(), Dirty: from.dirty, Version: opts.Version}
	if err := to.stage(ctx, schema.Exports, schema.RowsOf(schema.Exports, []schema.Export{record})); err != nil {
		return nil, err
	}
	if err := to.publish(); err != nil {
		return nil, err
	}
	if opts.Prune {
		if done.Pruned, err = to.prune(); err != nil {
			return nil, fmt.Errorf("the export is complete, but pruning failed: %w", err)
		}
	}
	done.Notices = append(w.Notices(), notices(w, from, done.Commit)...)
	return done, nil
}

// origin lets git fail if both names are given, as it does in a checkout that belongs to another user.
func (o Options) origin(ctx context.Context, w *workspace.Workspace) (origin, error) {
	from, err := originOf(ctx, w.Project.Root)
	switch {
	case err == nil || ctx.Err() != nil:
		return from, ctx.Err()
	case o.Repository == "" || o.Commit == "":
		return from, fmt.Errorf("%w; with --repository and --commit, git is not needed", err)
	}
	return origin{}, nil
}

func notices(w *workspace.Workspace, from origin, commit string) (all []string) {
	if from.dirty {
		all = append(all, "the files differ from HEAD, and were exported as they are, as the commit "+commit)
	} else if commit == unversioned {
		all = append(all, "the project is in no git commit, so it was exported as the commit "+unversioned+": --commit names another")
	}
	if len(w.Project.Files()) == 0 {
		all = append(all, "found no Python file to export")
	}
	return all
}

// tablesNamed returns all for no names.
func tablesNamed(names []string) ([]*schema.Table, error) {
	var tables []*schema.Table
	var known []string
	for _, table := range schema.CodeTables() {
		if known = append(known, table.Name); len(names) == 0 || slices.Contains(names, table.Name) {
			tables = append(tables, table)
		}
	}
	for _, name := range names {
		if !slices.Contains(known, name) {
			return nil, fmt.Errorf("%q is no table that can be exported; there are: %s", name, strings.Join(known, ", "))
		}
	}
	return tables, nil
}
