package contract

import (
	"archive/zip"
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/hc/hc/engine/atomicfile"
	"github.com/hc/hc/engine/internal/ledger"
	"github.com/hc/hc/extract/evidence"
	"github.com/hc/hc/extract/observe"
)

// The code as it was sealed is kept in an archive beside the ledger, and the contract has that archive's digest.

const (
	largestSource  = 4 << 20
	largestSources = 512 << 20
)

// readSources returns the files that evidence is about, as they are now.
func (c *sealed) readSources(ctx context.Context, tree *observe.Tree) (evidence.Sources, error) {
	// To run the sealed code takes its data too.
	all := slices.ContainsFunc(c.DoneWhen, func(check Check) bool { return check.NewTestsFail != "" })
	files := slices.DeleteFunc(withoutInstalled(tree.Find(ctx, observe.Pattern{Base: "."})), func(file string) bool { return !all && !evidence.IsSource(file) })
	for _, w := range c.watches() {
		if w.Kind == testsOnlyGrow {
			files = slices.AppendSeq(files, maps.Keys(w.Files))
		}
	}
	sources, size := evidence.Sources{}, int64(0)
	for _, file := range files {
		info, err := os.Stat(tree.Absolute(file))
		if file = path.Clean(file); err != nil || !info.Mode().IsRegular() || info.Size() > largestSource || !fs.ValidPath(file) || sources[file] != nil {
			continue
		}
		if size += info.Size(); size > largestSources {
			return nil, fmt.Errorf("the project's files come to more than %d MiB; have git ignore those that are not its own", largestSources>>20)
		}
		if sources[file], err = os.ReadFile(tree.Absolute(file)); err != nil {
			return nil, err
		}
	}
	return sources, ctx.Err()
}

// withoutInstalled leaves out environments that git does not ignore.
func withoutInstalled(files []string) []string {
	installed := []observe.Pattern{{Base: ".", Glob: "**/{node_modules,site-packages}"}}
	for _, file := range files {
		if path.Base(file) == "pyvenv.cfg" && file != "pyvenv.cfg" {
			installed = append(installed, observe.Pattern{Base: path.Dir(file)})
		}
	}
	return slices.DeleteFunc(files, func(file string) bool { return covers(installed, file) })
}

func (mgr Manager) archivePath(digest string) string {
	return filepath.Join(mgr.Ledger.SourcesFolder(), digest+".zip")
}

func (mgr Manager) sealSources(ctx context.Context, c *sealed) error {
	sources, err := c.readSources(ctx, mgr.treeAt(c.HC.Root, c.HC.Ignores))
	if err != nil {
		return ledger.Refuse("unreadable_constraint_path", "%v", err)
	}
	var archive bytes.Buffer
	writer := zip.NewWriter(&archive)
	for _, file := range slices.Sorted(maps.Keys(sources)) {
		entry, err := writer.Create(file)
		if err == nil {
			_, err = entry.Write(sources[file])
		}
		if err != nil {
			return err
		}
	}
	if err := errors.Join(writer.Close(), mgr.Ledger.MakeSourcesFolder()); err != nil {
		return err
	}
	c.HC.Sources = fmt.Sprintf("%x", sha256.Sum256(archive.Bytes()))
	return atomicfile.Write(mgr.archivePath(c.HC.Sources), archive.Bytes(), atomicfile.Options{})
}

func (mgr Manager) sealedSources(digest string) (evidence.Sources, error) {
	file := mgr.archivePath(digest)
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() || info.Size() > 2*largestSources {
		return nil, fmt.Errorf("%s is missing; it belongs with the ledger", file)
	}
	content, err := os.ReadFile(file)
	if err != nil || fmt.Sprintf("%x", sha256.Sum256(content)) != digest {
		return nil, fmt.Errorf("%s is not what was sealed", file)
	}
	archive, err := zip.NewReader(bytes.NewReader(content), int64(len(content)))
	sources := evidence.Sources{}
	for i := 0; err == nil && i < len(archive.File); i++ {
		sources[archive.File[i].Name], err = fs.ReadFile(archive, archive.File[i].Name)
	}
	return sources, err
}

// writeScratch makes a copy of the project with the sealed code and today's tests. What is neither, such as an environment, is linked.
func (o *observer) writeScratch(scratch string) error {
	own, folders := map[string]bool{}, map[string]bool{".": true}
	for i, sources := range []evidence.Sources{o.sealedCode, o.code} {
		for file, content := range sources {
			for at := file; at != "."; at = path.Dir(at) {
				own[at] = true
			}
			if isToday := i == 1; o.contract.isTest(file) != isToday {
				continue
			}
			mode, target := fs.FileMode(0o600), filepath.Join(scratch, file)
			if info, err := os.Stat(filepath.Join(o.root, file)); err == nil {
				mode |= info.Mode() & 0o100
			}
			if err := errors.Join(os.MkdirAll(filepath.Dir(target), 0o700), os.WriteFile(target, content, mode)); err != nil {
				return err
			}
			for at := path.Dir(file); at != "."; at = path.Dir(at) {
				folders[at] = true
			}
		}
	}
	tree := o.treeAt(o.root, nil)
	for folder := range folders {
		entries, _ := os.ReadDir(tree.Absolute(folder)) // the work may have removed it
		for _, entry := range entries {
			if file := path.Join(folder, entry.Name()); !own[file] && !tree.Hides(file) && !observe.InToolFolder(file+"/x") {
				if err := os.Symlink(tree.Absolute(file), filepath.Join(scratch, file)); err != nil {
					return err
				}
			}
		}
	}
	return nil
}
