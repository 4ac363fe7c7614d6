// Package atomicfile replaces a file whole or not at all. The command line uses it too, but it is not for outside use.
package atomicfile

import (
	"cmp"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// Extension ends the name of a temporary file, which a crash may leave behind.
const Extension = ".tmp"

// Options says how a file is written. The zero value gives a private file that survives a power cut.
type Options struct {
	// Perm is the mode before the umask; 0 is 0o600.
	Perm fs.FileMode
	// KeepMode gives the file the mode of the one that it replaces, if there is one.
	KeepMode bool
	// NoSync saves waiting for the disk, for content that has a checksum.
	NoSync bool
	// Prefix starts the temporary file's name; "" is ".hc-".
	Prefix string
	// Prepare, if set, is given the temporary file once it has the content.
	Prepare func(*os.File) error
	// Check, if set, can call the replacement off at the last moment.
	Check func() error
}

// CreateError says that no temporary file could be made beside the target.
type CreateError struct{ Err error }

func (e *CreateError) Error() string { return "cannot create temp file: " + e.Err.Error() }
func (e *CreateError) Unwrap() error { return e.Err }

// Write gives a path new content in one step. If it returns an error, the path is as it was.
func Write(path string, content []byte, opts Options) error {
	name := filepath.Join(filepath.Dir(path), cmp.Or(opts.Prefix, ".hc-")+rand.Text()+Extension)
	// Unlike os.CreateTemp, this can leave the mode to the umask.
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, cmp.Or(opts.Perm, 0o600))
	if err != nil {
		return &CreateError{err}
	}
	if err = errors.Join(opts.fill(file, path, content), file.Close()); err == nil && opts.Check != nil {
		err = opts.Check()
	}
	if err == nil {
		err = os.Rename(name, path)
	}
	if err != nil {
		_ = os.Remove(name)
	}
	return err
}

func (o Options) fill(file *os.File, path string, content []byte) error {
	_, err := file.Write(content)
	if err == nil && o.Prepare != nil {
		err = o.Prepare(file)
	}
	// The mode comes after Prepare, since a change of owner clears set-user-ID.
	if err == nil && o.KeepMode {
		err = copyMode(file, path)
	}
	if err == nil && !o.NoSync {
		err = file.Sync()
	}
	return err
}

// copyMode changes nothing needlessly, as some file systems refuse every chmod.
func copyMode(file *os.File, from string) error {
	old, err := os.Stat(from)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	info, err := file.Stat()
	if err != nil || info.Mode() == old.Mode() {
		return err
	}
	return file.Chmod(old.Mode())
}
