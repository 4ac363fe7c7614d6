package export

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/hc/hc/engine/internal/git"
	"github.com/hc/hc/extract/project"
)

// The keys of a partition's path.
const (
	repositoryKey = "repository"
	commitKey     = "commit"
)

// unversioned is the commit of code that has none.
const unversioned = "unversioned"

// origin is what git says of a project.
type origin struct {
	repository string
	// head is "" for code that is in no commit.
	head        string
	committedAt int64
	dirty       bool
}

func (o origin) commit() string {
	switch {
	case o.head == "":
		return unversioned
	case o.dirty:
		return o.head + "-dirty"
	}
	return o.head
}

func originOf(ctx context.Context, root string) (origin, error) {
	o := origin{repository: filepath.Base(root)}
	repository, err := git.Open(root)
	if errors.Is(err, git.ErrNoRepository) || errors.Is(err, git.ErrNoGit) {
		return o, nil
	} else if err != nil {
		return o, err
	}
	below, err := filepath.Rel(repository.Top, root)
	if err != nil {
		return o, err
	}
	below = filepath.ToSlash(below)
	// A folder may lie in a work tree that knows nothing of it, as under a home folder's dotfiles.
	if below != "." {
		if _, err := repository.Output(ctx, "cat-file", "-e", "HEAD:"+below); err != nil {
			return o, ctx.Err()
		}
	}
	o.repository = path.Join(nameOf(ctx, repository), below)
	head, err := repository.Output(ctx, "log", "-1", "--no-show-signature", "--format=%H %ct", "--ignore-missing", "HEAD", "--")
	if err != nil || head == "" {
		return o, err
	}
	hash, seconds, _ := strings.Cut(strings.TrimSpace(head), " ")
	o.head = hash
	o.committedAt, _ = strconv.ParseInt(seconds, 10, 64) // a commit with a damaged date has none
	changes, err := repository.Changes(ctx, hash, "")
	matters := func(name string) bool {
		if name == "" || below != "." && !strings.HasPrefix(name, below+"/") {
			return false
		}
		// A folder is a submodule, or a repository of its own.
		info, err := os.Lstat(filepath.Join(repository.Top, name))
		return project.MayRead(name) || err == nil && info.IsDir()
	}
	o.dirty = slices.ContainsFunc(changes, func(change git.Change) bool { return matters(change.Path) || matters(change.OldPath) })
	return o, err
}

// nameOf is the same for each clone and worktree of a repository.
func nameOf(ctx context.Context, repository *git.Repository) string {
	if url, err := repository.Output(ctx, "config", "--get", "remote.origin.url"); err == nil {
		if name := nameInURL(strings.TrimSpace(url)); name != "" {
			return name
		}
	}
	if shared := project.WorktreeOf(repository.Top).GitDir; filepath.Base(shared) == ".git" {
		return filepath.Base(filepath.Dir(shared))
	}
	return filepath.Base(repository.Top)
}

// nameInURL returns the path on the host, and so never a user or a token; or the last part of a local path.
func nameInURL(url string) string {
	scheme, rest, hasScheme := strings.Cut(url, "://")
	host, name, hasHost := strings.Cut(url, ":")
	isLocal := scheme == "file" || !hasScheme && (!hasHost || len(host) == 1 || strings.Contains(host, "/"))
	if hasScheme && !isLocal {
		rest, _, _ = strings.Cut(rest[strings.LastIndexByte(rest, '@')+1:], "?")
		_, name, _ = strings.Cut(rest, "/")
	} else if isLocal {
		name = strings.ReplaceAll(url, `\`, "/")
	}
	if name = strings.Trim(strings.TrimSuffix(strings.TrimRight(name, "/"), ".git"), "/"); isLocal {
		name = name[strings.LastIndexByte(name, '/')+1:]
	}
	return strings.Trim(name, ".")
}

// folderFor returns `key=value`, escaped as Hive does. Spark reads each escape as a character, so only ASCII is escaped.
func folderFor(key, value string) (string, error) {
	const longestName = 255
	folder := []byte(key + "=")
	for i, c := range []byte(value) {
		// Windows drops a dot at the end of a name.
		if c >= utf8.RuneSelf || c == '-' || c == '_' || c == '.' && i+1 < len(value) || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z' {
			folder = append(folder, c)
		} else {
			folder = fmt.Appendf(folder, "%%%02X", c)
		}
	}
	fault := ""
	switch {
	case !utf8.ValidString(value):
		fault = "is not UTF-8"
	case strings.EqualFold(value, "null") || value == "__HIVE_DEFAULT_PARTITION__":
		fault = "would be read as NULL"
	case len(folder) > longestName:
		fault = "is too long for a folder's name"
	default:
		return string(folder), nil
	}
	return "", fmt.Errorf("the %s %q %s: give another with --%s", key, value, fault, key)
}
