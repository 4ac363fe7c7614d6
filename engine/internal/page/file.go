package page

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/hc/hc/engine/atomicfile"
)

// FileName names the page about an id. Whatever the id holds, that is one plain name, and no other id's.
func FileName(kind, id string) string {
	const longest = 80
	safe := strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' || r == '-' {
			return r
		}
		return '_'
	}, id)
	// The digest also keeps apart ids that differ only in case, which some file systems ignore.
	digest := sha256.Sum256([]byte(id))
	return fmt.Sprintf("%s-%s-%x.html", kind, safe[:min(len(safe), longest)], digest[:4])
}

// Save writes a page whole or not at all. It replaces a plain file, but never a database.
func Save(path, document string) error {
	err := checkReplaceable(path)
	if err == nil {
		err = atomicfile.Write(path, []byte(document), atomicfile.Options{Perm: 0o666})
	}
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err // it names the temporary file
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return nil
}

func checkReplaceable(path string) error {
	if info, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	} else if !info.Mode().IsRegular() {
		return errors.New("it is not a plain file")
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	const sqlite = "SQLite format 3\x00"
	start, err := io.ReadAll(io.LimitReader(file, int64(len(sqlite))))
	if string(start) == sqlite {
		return errors.New("it is a database")
	}
	return err
}
