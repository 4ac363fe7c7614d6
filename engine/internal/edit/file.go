package edit

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/hc/hc/engine/atomicfile"
)

// File is a file as it was read. Until Close, other edits by hc in its folder wait.
type File struct {
	Content []byte
	path    string
	info    fs.FileInfo
	unlock  func()
}

// Open reads a file that is to be edited. Its path must have no links in it.
func Open(ctx context.Context, path string) (*File, error) {
	unlock, err := lock(ctx, filepath.Dir(path))
	if err != nil {
		return nil, err
	}
	f := &File{path: path, unlock: unlock}
	if f.Content, f.info, err = read(path); err != nil {
		unlock()
		return nil, err
	}
	return f, nil
}

// Close lets other edits go on.
func (f *File) Close() { f.unlock() }

func read(path string) ([]byte, fs.FileInfo, error) {
	info, err := os.Lstat(path)
	switch {
	case err != nil:
		return nil, nil, err
	case !info.Mode().IsRegular():
		return nil, nil, errors.New("it is not a regular file")
	case info.Mode().Perm()&0o222 == 0 || !mayWrite(path):
		// A rename would replace it all the same.
		return nil, nil, errors.New("it is read-only")
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, nil, err
	}
	content, err := ReadAll(file)
	return content, info, errors.Join(err, file.Close())
}

// ReadAll refuses more than MaxFileBytes.
func ReadAll(from io.Reader) ([]byte, error) {
	content, err := io.ReadAll(io.LimitReader(from, MaxFileBytes+1))
	if len(content) > MaxFileBytes {
		return nil, fmt.Errorf("it is over the limit of %d MiB", MaxFileBytes>>20)
	}
	return content, err
}

// Replace gives the file new content in one step, unless it has changed since it was read.
func (f *File) Replace(content []byte) error {
	err := atomicfile.Write(f.path, content, atomicfile.Options{
		KeepMode: true, Prepare: func(draft *os.File) error { return keepOwner(draft, f.info) }, Check: f.checkUnchanged,
	})
	if failed, ok := errors.AsType[*atomicfile.CreateError](err); ok {
		return fmt.Errorf("its folder must be writable: %w", failed.Err)
	}
	return err
}

func (f *File) checkUnchanged() error {
	now, info, err := read(f.path)
	if err != nil || !bytes.Equal(now, f.Content) || info.Mode() != f.info.Mode() {
		return errors.New("something else changed it during the edit: try again")
	}
	return nil
}
