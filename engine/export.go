package engine

import (
	"context"

	"github.com/hc/hc/engine/internal/export"
	"github.com/hc/hc/engine/internal/workspace"
)

// ExportOptions says where and under which names a project is exported.
type ExportOptions struct {
	// Dir is the folder that the exports of all repositories share. Repository and Commit come from git if they are "".
	Dir, Repository, Commit string
	// Tables picks some of the tables that describe code; nil is all.
	Tables []string
	// Prune removes the repository's other commits from Dir, once the export is complete.
	Prune bool
	// Version is recorded as the exporter's.
	Version string
}

// Exported is the answer of Export.
type Exported struct {
	Dir        string `json:"dir"`
	Repository string `json:"repository"`
	Commit     string `json:"commit"`
	// Dirty says that the files differ from git's HEAD.
	Dirty bool `json:"dirty"`
	// Rows counts the rows of each table.
	Rows map[string]int `json:"rows"`
	// Pruned counts the commits that were removed.
	Pruned  int      `json:"pruned"`
	Notices []string `json:"notices"`
}

// Export writes each table that describes the project's code to Dir/TABLE/repository=NAME/commit=HASH/data.parquet.
func Export(ctx context.Context, opts Options, to ExportOptions) (*Exported, error) {
	w, err := workspace.Open(opts.internal(), nil)
	if err != nil {
		return nil, err
	}
	defer w.Close()
	done, err := export.Run(ctx, w, export.Options(to))
	return (*Exported)(done), err
}
