package observe

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// File is the state of one path. The zero File is a path that does not exist.
type File struct {
	// Digest is the SHA-256 of the content, through any link. It is "" if there is none to read.
	Digest string
	// Form is everything else that counts: permissions in octal, then any link.
	Form string
}

// MarshalText writes the digest, a space and the form.
func (f File) MarshalText() ([]byte, error) { return []byte(f.Digest + " " + f.Form), nil }

// UnmarshalText reads what MarshalText wrote.
func (f *File) UnmarshalText(text []byte) error {
	f.Digest, f.Form, _ = strings.Cut(string(text), " ")
	return nil
}

// stateOf never blocks on a pipe or device.
func stateOf(path string) File {
	var link string
	if target, err := os.Readlink(path); err == nil {
		link = " link to " + Name(filepath.ToSlash(target))
	}
	info, err := os.Stat(path)
	switch {
	case err != nil && link != "":
		return File{Form: "dangling" + link}
	case errors.Is(err, fs.ErrPermission):
		return File{Form: "unreadable"}
	case err != nil:
		return File{}
	case info.IsDir():
		return File{Form: "folder" + link}
	case !info.Mode().IsRegular():
		return File{Form: "special" + link}
	}
	digest, err := DigestFile(path)
	if err != nil {
		return File{Form: "unreadable" + link}
	}
	mode := info.Mode().Perm()
	for bit, octal := range map[fs.FileMode]fs.FileMode{fs.ModeSetuid: 0o4000, fs.ModeSetgid: 0o2000, fs.ModeSticky: 0o1000} {
		if info.Mode()&bit != 0 {
			mode |= octal
		}
	}
	return File{digest, fmt.Sprintf("%03o%s", uint32(mode), link)}
}

// DigestFile returns the SHA-256 of a regular file, in hex.
func DigestFile(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	digest := sha256.New()
	// Hiding WriteTo makes the copy use this buffer.
	_, err = io.CopyBuffer(digest, struct{ io.Reader }{file}, make([]byte, 16<<10))
	return hex.EncodeToString(digest.Sum(nil)), err
}

// Resolved follows the links in as much of a path as exists.
func Resolved(path string) string {
	if real, err := filepath.EvalSymlinks(path); err == nil {
		return real
	} else if parent := filepath.Dir(path); parent != path {
		return filepath.Join(Resolved(parent), filepath.Base(path))
	}
	return path
}
