package questions

import (
	"context"
	"fmt"
	"regexp"
	"slices"

	"github.com/hc/hc/engine/internal/workspace"
	"github.com/hc/hc/queries"
)

// DeadCodeOptions varies the dead_code view. The zero value gives the view itself.
type DeadCodeOptions struct {
	// Entrypoints name what is used from outside: main, Class.method, pkg.mod.main, pkg.mod:main or a module.
	Entrypoints []string
	// Ignore holds regular expressions for the paths in which nothing is reported.
	Ignore []string
	// NoTests leaves the tests out: they are not reported, and keep nothing alive.
	NoTests bool
}

// DeadSymbol is one dead function, class, method or variable.
type DeadSymbol struct {
	Symbol     string
	Locations  []DeadLocation
	Lines      int
	UsedOnlyBy []string
}

// DeadLocation is one place that defines a dead symbol. File is relative to the project's root.
type DeadLocation struct {
	File string
	Line int
	Kind string
}

// DeadCodeSQL returns the query that DeadCode runs.
func DeadCodeSQL(opts DeadCodeOptions) (string, error) {
	for _, pattern := range opts.Ignore {
		if _, err := regexp.Compile(pattern); err != nil {
			return "", fmt.Errorf("invalid pattern of paths to ignore: %w", err)
		}
	}
	return queries.DeadCode(opts.dottedEntrypoints(), opts.Ignore, !opts.NoTests)
}

func (o DeadCodeOptions) dottedEntrypoints() []string {
	names := make([]string, len(o.Entrypoints))
	for i, name := range o.Entrypoints {
		names[i] = dotted(name)
	}
	return names
}

// UnmatchedEntrypoints returns the entry points that name nothing.
func UnmatchedEntrypoints(ctx context.Context, s *workspace.Snapshot, opts DeadCodeOptions) ([]string, error) {
	if len(opts.Entrypoints) == 0 {
		return nil, nil
	}
	type entrypoint struct{ Name string }
	matched, err := Ask[entrypoint](ctx, s, Question{"dead_code_entrypoints", queries.Arguments{"entrypoints": opts.dottedEntrypoints()}})
	return slices.DeleteFunc(slices.Clone(opts.Entrypoints), func(name string) bool {
		return slices.Contains(matched, entrypoint{dotted(name)})
	}), err
}

// DeadCode finds the definitions that nothing alive uses.
func DeadCode(ctx context.Context, s *workspace.Snapshot, opts DeadCodeOptions) ([]DeadSymbol, error) {
	text, err := DeadCodeSQL(opts)
	if err != nil {
		return nil, err
	}
	rows, err := askSQL[struct {
		DeadLocation
		Symbol     string
		Lines      int      `json:"line_count"`
		UsedOnlyBy []string `json:"used_only_by"`
	}](ctx, s, "dead_code", text)
	if err != nil {
		return nil, err
	}
	var dead []DeadSymbol
	for i, row := range rows {
		if i == 0 || row.Symbol != rows[i-1].Symbol || row.File != rows[i-1].File {
			dead = append(dead, DeadSymbol{Symbol: row.Symbol, Lines: row.Lines, UsedOnlyBy: row.UsedOnlyBy})
		}
		last := &dead[len(dead)-1]
		last.Locations = append(last.Locations, row.DeadLocation)
	}
	return dead, nil
}
