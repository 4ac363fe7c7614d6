package probe

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/hc/hc/engine/internal/assure/exact"
	"github.com/hc/hc/engine/internal/assure/manifest"
)

// list returns a filesystem probe's folder, or "" if it is missing, and the sorted paths of what it includes.
func (r *run) list(ctx context.Context, p manifest.Probe) (root string, names []string, err error) {
	root, info, err := r.locate(p.Root)
	if info == nil {
		return "", nil, err
	} else if !info.IsDir() {
		return "", nil, fail(malformed, "%s is not a folder", p.Root)
	}
	// Only * and ? are wildcards.
	literal := strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "{", `\{`, "}", `\}`)
	var globs []string
	for _, glob := range p.Include {
		globs = append(globs, literal.Replace(glob))
		// In **.txt too, the stars cross folders.
		if before, after, found := strings.Cut(literal.Replace(glob), "**"); found && before+after != "" {
			globs = append(globs, crossing(before, after))
		}
	}
	err = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		rel, _ := filepath.Rel(root, path)
		name := filepath.ToSlash(rel)
		if !entry.IsDir() && slices.ContainsFunc(globs, func(glob string) bool { return doublestar.MatchUnvalidated(glob, name) }) {
			names = append(names, name)
		}
		return ctx.Err()
	})
	slices.Sort(names)
	return root, names, err
}

// crossing joins the two sides of a ** with one that is a whole segment.
func crossing(before, after string) string {
	if before != "" && !strings.HasSuffix(before, "/") {
		before += "*/"
	}
	if after != "" && !strings.HasPrefix(after, "/") {
		after = "/*" + after
	}
	return before + "**" + after
}

func (r *run) readFiles(ctx context.Context, p manifest.Probe) (tree, error) {
	root, names, err := r.list(ctx, p)
	if err != nil {
		return nil, err
	}
	entries, whole, textLeft := tree{}, sha256.New(), int64(p.MaxBytes)
	buffer := make([]byte, 16<<10)
	for i, name := range names {
		textLimit := int64(-1)
		if p.Content == "text" && i < p.MaxEntries {
			textLimit = min(int64(p.MaxTextBytes), textLeft)
		}
		entry, text, err := readEntry(ctx, filepath.Join(root, name), textLimit, buffer)
		if err != nil {
			return nil, err
		}
		_, _ = fmt.Fprintf(whole, "%q %s\n", name, exact.Marshal(entry))
		if i >= p.MaxEntries {
			continue
		}
		if size, isFile := entry["size"]; text != nil {
			entry["text"], textLeft = r.text(text.String()), textLeft-int64(text.Len())
		} else if isFile && p.Content == "text" {
			entry["text_omitted"] = size
		}
		entries[r.text(name)] = entry
	}
	before := r.existing[p.ID]
	seen := tree{"entries": entries, "created": r.without(names[:min(len(names), p.MaxEntries)], before), "removed": r.without(before, names)}
	if len(names) > p.MaxEntries {
		seen["entries_omitted"], seen["entries_digest"] = number(len(names)-p.MaxEntries), hex.EncodeToString(whole.Sum(nil))
	}
	if root == "" {
		seen["root_missing"] = true
	}
	return seen, nil
}

// readEntry also returns the content of a file that is no larger than textLimit.
func readEntry(ctx context.Context, path string, textLimit int64, buffer []byte) (_ tree, text *bytes.Buffer, _ error) {
	info, err := os.Lstat(path)
	switch {
	case err != nil:
		return nil, nil, err
	case info.Mode()&fs.ModeSymlink != 0:
		return tree{"symlink": true}, nil, nil
	case !info.Mode().IsRegular():
		return tree{"special": true}, nil, nil
	}
	sum := sha256.New()
	into := io.Writer(sum)
	if info.Size() <= textLimit {
		text = &bytes.Buffer{}
		into = io.MultiWriter(sum, text)
	}
	err = copyFile(ctx, into, path, info.Size(), buffer)
	return tree{"size": number(info.Size()), "digest": hex.EncodeToString(sum.Sum(nil))}, text, err
}

// copyFile gives up when ctx ends: a sparse file takes no time to make, and may take hours to read.
func copyFile(ctx context.Context, into io.Writer, path string, size int64, buffer []byte) error {
	const step = 4 << 20
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	for ; size > 0 && ctx.Err() == nil; size -= step {
		if _, err := io.CopyBuffer(into, io.LimitReader(file, min(size, step)), buffer); err != nil {
			return err
		}
	}
	return ctx.Err()
}

// without returns the names that are not among the sorted others.
func (r *run) without(names, others []string) []any {
	rest := []any{}
	for _, name := range names {
		if _, found := slices.BinarySearch(others, name); !found {
			rest = append(rest, r.text(name))
		}
	}
	return rest
}
