package lsp

import (
	"net/url"
	"path/filepath"
	"strings"
)

// pathOf returns the absolute path in a file URI, or "". It does not use url.Parse, which refuses the characters that
// some clients leave unescaped, and cuts a name at `?` or `#`.
func pathOf(uri string) string {
	rest, isFile := strings.CutPrefix(uri, "file:")
	if !isFile {
		return ""
	}
	if unescaped, err := url.PathUnescape(rest); err == nil {
		rest = unescaped
	}
	if afterSlashes, ok := strings.CutPrefix(rest, "//"); ok {
		rest = strings.TrimPrefix(afterSlashes, "localhost")
	}
	if drive := strings.TrimPrefix(rest, "/"); filepath.VolumeName(drive) != "" {
		rest = drive
	}
	if !filepath.IsAbs(rest) {
		return ""
	}
	return filepath.Clean(rest)
}

func uriOf(path string) string {
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String()
}

// folders holds the paths of the workspace's folders. It is replaced, and never changed.
type folders []string

// around returns the innermost folder that holds a path, or "".
func (all folders) around(path string) (innermost string) {
	for _, folder := range all {
		if rel, err := filepath.Rel(folder, path); err == nil && filepath.IsLocal(rel) && len(folder) > len(innermost) {
			innermost = folder
		}
	}
	return innermost
}

// respell returns a path as the folder around it spells it, where links make the two differ.
func (all folders) respell(path string) string {
	if all.around(path) != "" {
		return path
	}
	for _, folder := range all {
		if rel, err := filepath.Rel(resolved(folder), resolved(path)); err == nil && filepath.IsLocal(rel) {
			return filepath.Join(folder, rel)
		}
	}
	return path
}

// resolved follows the links in as much of a path as exists.
func resolved(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	} else if dir := filepath.Dir(path); dir != path {
		return filepath.Join(resolved(dir), filepath.Base(path))
	}
	return path
}
