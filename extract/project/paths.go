package project

import (
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/hc/hc/extract/project/internal/disk"
)

// within reports whether path is dir or lies below it.
func within(dir, path string) bool {
	rest, ok := strings.CutPrefix(path, dir)
	return ok && (rest == "" || os.IsPathSeparator(rest[0]) || os.IsPathSeparator(dir[len(dir)-1]))
}

// relative returns path as seen from dir, with forward slashes.
func relative(dir, path string) string {
	if len(path) > len(dir) && within(dir, path) {
		return strings.TrimPrefix(filepath.ToSlash(path[len(dir):]), "/")
	}
	if rel, err := filepath.Rel(dir, path); err == nil {
		path = rel
	}
	return filepath.ToSlash(path)
}

func absolute(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

// realPath resolves links, as far as that is possible.
func realPath(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}

// upward yields dir and then each folder above it.
func upward(dir string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for at := dir; yield(at) && at != filepath.Dir(at); {
			at = filepath.Dir(at)
		}
	}
}

// upTo returns dir and the folders above it, as far as top. It is empty if dir is not within top.
func upTo(top, dir string) []string {
	var dirs []string
	for at := range upward(dir) {
		if !within(top, at) {
			break
		}
		dirs = append(dirs, at)
	}
	return dirs
}

func appendNew(list []string, items ...string) []string {
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

func sortedSet(items []string) []string {
	slices.Sort(items)
	return slices.Compact(items)
}

func isDir(path string) bool  { return disk.KindOf(path) == disk.Directory }
func isFile(path string) bool { return disk.KindOf(path) == disk.Regular }

// readText returns "" for a file that cannot be read.
func readText(path string) string {
	text, _ := disk.ReadText(path)
	return text
}

func isPythonName(name string) bool {
	return strings.HasSuffix(name, ".py") || strings.HasSuffix(name, ".pyi")
}

func isSiteName(name string) bool {
	return name == "site-packages" || name == "dist-packages"
}

func isIdentifier(name string) bool {
	for i, r := range name {
		if r != '_' && !unicode.IsLetter(r) && (i == 0 || !unicode.IsDigit(r) && !unicode.IsMark(r)) {
			return false
		}
	}
	return name != ""
}
