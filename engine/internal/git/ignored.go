package git

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hc/hc/extract/project"
)

// ExcludeFiles returns the user's and the repository's own files of ignore rules, in rising order of precedence.
// They need not exist.
func (r *Repository) ExcludeFiles(ctx context.Context) []string {
	global, err := r.Output(ctx, "config", "--type=path", "core.excludesFile")
	if err != nil {
		home, _ := os.UserHomeDir()
		global = filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config")), "git", "ignore")
	}
	local, _ := r.Output(ctx, "rev-parse", "--git-path", "info/exclude")
	return []string{r.absolute(global), r.absolute(local)}
}

// absolute takes a path as git prints it.
func (r *Repository) absolute(line string) string {
	if path := strings.TrimSuffix(line, "\n"); !filepath.IsAbs(path) {
		return filepath.Join(r.Top, path)
	}
	return strings.TrimSuffix(line, "\n")
}

// TrackedAndIgnored returns the files that git tracks although an ignore rule matches them, from the top.
func (r *Repository) TrackedAndIgnored(ctx context.Context) []string {
	out, _ := r.run(ctx, nil, nil, "ls-files", "-z", "--cached", "--ignored", "--exclude-standard")
	return records(out)
}

// Ignored returns those of some absolute paths that git ignores and does not track.
func (r *Repository) Ignored(ctx context.Context, paths []string) (ignored []string) {
	// Git refuses to speak of a path in a submodule. It can speak of another repository's, which it may ignore whole.
	byTop := map[string][]string{}
	for _, path := range paths {
		top := project.GitRoot(filepath.Dir(path))
		byTop[top] = append(byTop[top], path)
	}
	for top, paths := range byTop {
		for _, asked := range slices.Compact([]string{r.Top, cmp.Or(top, r.Top)}) {
			// It fails when none is ignored.
			out, _ := (&Repository{Top: asked}).run(ctx, strings.NewReader(strings.Join(paths, "\x00")), nil, "check-ignore", "-z", "--stdin")
			ignored = append(ignored, records(out)...)
		}
	}
	return ignored
}
