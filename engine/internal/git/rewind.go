package git

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"
)

// Rewind returns what would turn the work tree back into a revision, for the files whose names are
// wanted: by absolute path, the old content of each that differs, or nil for one that was not there.
// Links, ignored files and what a sparse checkout leaves out stay as they are. It compares content, and so a flag
// in the index hides no edit.
func (r *Repository) Rewind(ctx context.Context, revision string, wanted func(path string) bool) (map[string][]byte, error) {
	tree, err := r.Tree(ctx, revision)
	if err != nil {
		return nil, err
	}
	present, err := r.run(ctx, nil, nil, "ls-files", "-z", "-t", "--stage", "--cached", "--others", "--exclude-standard")
	if err != nil {
		return nil, err
	}
	entries, err := r.run(ctx, nil, nil, "ls-tree", "-r", "-z", "--full-tree", tree)
	if err != nil {
		return nil, err
	}
	old, isLeftOut := map[string][]byte{}, r.leftOut(ctx, records(present))
	for _, entry := range records(present) {
		if name := nameIn(entry); wanted(name) && !isLeftOut(name) {
			old[filepath.Join(r.Top, name)] = nil
		}
	}
	var paths, ids []string
	for _, entry := range records(entries) {
		description, name, _ := strings.Cut(entry, "\t")
		if !wanted(name) || !filepath.IsLocal(name) || isLeftOut(name) {
			continue
		}
		path, id := filepath.Join(r.Top, name), description[strings.LastIndexByte(description, ' ')+1:]
		delete(old, path)
		if isRegular := strings.HasPrefix(description, "100"); isRegular {
			paths, ids = append(paths, path), append(ids, id)
		}
	}
	paths, ids = r.differing(paths, ids)
	contents, err := r.blobs(ctx, ids)
	for i, content := range contents {
		old[paths[i]] = content
	}
	if err != nil {
		return nil, err
	}
	return old, r.rewindNested(ctx, records(entries), records(present), wanted, old)
}

// leftOut returns a test for the paths that a sparse checkout does not have, given the index as ls-files -t --stage lists it.
func (r *Repository) leftOut(ctx context.Context, index []string) func(name string) bool {
	// skipped has the skipped files and the folders above them, and says of each whether it is absent.
	skipped := map[string]bool{}
	for _, entry := range index {
		for name := nameIn(entry); entry[0] == 'S' && name != "."; name = path.Dir(name) {
			if _, seen := skipped[name]; seen {
				break
			}
			_, err := os.Lstat(filepath.Join(r.Top, name))
			skipped[name] = err != nil
		}
	}
	if len(skipped) > 0 {
		if sparse, _ := r.Output(ctx, "config", "--type=bool", "core.sparseCheckout"); strings.TrimSpace(sparse) != "true" {
			clear(skipped)
		}
	}
	return func(name string) bool {
		for ; name != "." && name != "/" && len(skipped) > 0; name = path.Dir(name) {
			if skipped[name] {
				return true
			}
		}
		return false
	}
}

func (r *Repository) blobs(ctx context.Context, ids []string) ([][]byte, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	out, err := r.run(ctx, strings.NewReader(strings.Join(ids, "\n")+"\n"), nil, "cat-file", "--batch=%(objectsize)")
	if err != nil {
		return nil, err
	}
	contents := make([][]byte, len(ids))
	for i, id := range ids {
		header, rest, _ := bytes.Cut(out, []byte("\n"))
		size, err := strconv.Atoi(string(header))
		if err != nil || size >= len(rest) {
			return nil, fmt.Errorf("git does not have the object %s; a partial clone may need to fetch it", id)
		}
		contents[i], out = rest[:size:size], rest[size+1:]
	}
	return contents, nil
}
