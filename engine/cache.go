package engine

import (
	"github.com/hc/hc/engine/internal/cache"
	"github.com/hc/hc/engine/internal/workspace"
)

// Indexed is what Index did.
type Indexed struct {
	Root    string   `json:"root"`
	Files   int      `json:"files"`
	Notices []string `json:"notices"`
}

// Index warms the cache with the project's files, so that the next Verify is as quick as it can be.
func Index(opts Options) (*Indexed, error) {
	w, err := workspace.Open(opts.internal(), nil)
	if err != nil {
		return nil, err
	}
	defer w.Close()
	files := w.Program.Index()
	return &Indexed{Root: w.Project.Root, Files: files, Notices: w.Notices()}, nil
}

// Statistics describes a project and the cache.
type Statistics struct {
	Root  string `json:"root"`
	Files int    `json:"files"`
	// Excluded counts those of Files that supply names but are not checked.
	Excluded    int             `json:"excluded"`
	Environment *Environment    `json:"environment"`
	Cache       CacheStatistics `json:"cache"`
	Notices     []string        `json:"notices"`
}

// CacheStatistics describes the cache, which all projects share.
type CacheStatistics struct {
	// Dir is "" if there is no cache.
	Dir   string `json:"dir"`
	Bytes int64  `json:"bytes"`
	Limit int64  `json:"limit"`
	// Files counts the source files that this build of hc has cached.
	Files int `json:"files"`
}

// Stats reports on the project and the cache. It parses nothing.
func Stats(opts Options) (*Statistics, error) {
	w, err := workspace.Open(opts.internal(), nil)
	if err != nil {
		return nil, err
	}
	defer w.Close()
	files := w.Project.Files()
	stats := &Statistics{Root: w.Project.Root, Files: len(files), Environment: (*Environment)(w.Environment(files)), Cache: describeCache(w.Cache.Stats())}
	for _, file := range files {
		if file.Excluded {
			stats.Excluded++
		}
	}
	stats.Notices = w.Notices()
	return stats, nil
}

func describeCache(stats cache.Stats) CacheStatistics {
	return CacheStatistics{Dir: stats.Dir, Bytes: stats.Bytes, Limit: stats.Limit, Files: stats.Entries}
}
