package export

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/hc/hc/schema"
)

const (
	// fileName is the same each time, so that an export replaces an earlier one in one step.
	fileName = "data.parquet"
	// stagingPrefix starts with a dot, and the files below it have no extension, so that readers pass them over.
	stagingPrefix = ".hc-export-"
	// abandonedAfter is far longer than a table takes.
	abandonedAfter = 24 * time.Hour
)

// store is one partition of each table in a folder.
type store struct {
	// repository and commit are the names of folders.
	dir, repository, commit string
	staging                 string
	staged                  []string
}

func openStore(dir, repository, commit string) (_ *store, err error) {
	s := &store{dir: dir}
	if s.repository, err = folderFor(repositoryKey, repository); err != nil {
		return nil, err
	}
	if s.commit, err = folderFor(commitKey, commit); err != nil {
		return nil, err
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	// What a killed export left behind does no harm, so neither does a failure to remove it.
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && strings.HasPrefix(entry.Name(), stagingPrefix) && time.Since(info.ModTime()) > abandonedAfter {
			_ = os.RemoveAll(filepath.Join(dir, entry.Name()))
		}
	}
	s.staging, err = os.MkdirTemp(dir, stagingPrefix)
	return s, err
}

func (s *store) close() { _ = os.RemoveAll(s.staging) }

func (s *store) fileOf(table, commit string) string {
	return filepath.Join(s.dir, table, s.repository, commit, fileName)
}

// stage writes a table where no reader looks.
func (s *store) stage(ctx context.Context, table *schema.Table, rows schema.Rows) error {
	file, err := os.Create(filepath.Join(s.staging, table.Name))
	if err != nil {
		return err
	}
	s.staged = append(s.staged, table.Name)
	return cmp.Or(writeParquet(ctx, file, table, rows), file.Sync(), file.Close())
}

// publish moves the tables into place, in the order of staging. The last is the record, which is absent meanwhile.
func (s *store) publish() error {
	for _, table := range s.staged {
		if err := os.MkdirAll(filepath.Dir(s.fileOf(table, s.commit)), 0o777); err != nil {
			return err
		}
	}
	if err := os.Remove(s.fileOf(schema.Exports.Name, s.commit)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for _, table := range s.staged {
		if err := os.Rename(filepath.Join(s.staging, table), s.fileOf(table, s.commit)); err != nil {
			return err
		}
	}
	return nil
}

// prune removes what hc wrote for the repository's other commits, their records first, and counts those commits.
func (s *store) prune() (int, error) {
	removed := map[string]bool{}
	for _, table := range append([]*schema.Table{schema.Exports}, schema.CodeTables()...) {
		entries, err := os.ReadDir(filepath.Join(s.dir, table.Name, s.repository))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return 0, err
		}
		for _, entry := range entries {
			if !entry.IsDir() || !strings.HasPrefix(entry.Name(), commitKey+"=") || s.isOwn(table.Name, entry.Name()) {
				continue
			}
			file := s.fileOf(table.Name, entry.Name())
			if err := os.Remove(file); err == nil {
				removed[entry.Name()] = true
			} else if !errors.Is(err, fs.ErrNotExist) {
				return 0, err
			}
			_ = os.Remove(filepath.Dir(file)) // it stays if it holds something else
		}
	}
	return len(removed), nil
}

// isOwn also knows the store's own commit on a file system that ignores case.
func (s *store) isOwn(table, commit string) bool {
	own, ownErr := os.Stat(s.fileOf(table, s.commit))
	other, otherErr := os.Stat(s.fileOf(table, commit))
	return ownErr == nil && otherErr == nil && os.SameFile(own, other)
}
