// Package stdlib answers questions about Python's standard library from an embedded table of
// facts, which joins typeshed with what real interpreters report. It is not for use outside hc.
//
// A minor is the x of Python 3.x. Zero means any version; other values outside the known range
// count as the nearest known one. A name that exists on any platform exists.
//
// Nothing is decoded until it is asked for, and every function is safe for concurrent use.
package stdlib

import "strings"

// The versions of Python 3 that the table describes.
const (
	OldestMinor = 8
	NewestMinor = 15
)

// HasModule reports whether a version has the module with this dotted name. Stub-only modules
// count, and so does anything inside a package whose contents are unknown, such as test.
func HasModule(module string, minor int) bool {
	b, _ := findModule(module)
	return b.versions&maskOf(minor) != 0
}

// IsPackage reports whether the module has submodules in some version.
func IsPackage(module string) bool {
	b, _ := findModule(module)
	return b.has(flagPackage)
}

// IsStubOnly reports whether the module, like _typeshed, ships with no interpreter.
func IsStubOnly(module string) bool {
	b, _ := findModule(module)
	return b.has(flagStubOnly)
}

// Submodules returns the sorted last components of the modules directly inside module, or the
// top-level modules for "". It leaves out stub-only modules, except inside a stub-only package.
func Submodules(module string, minor int) []string {
	prefix, wantStubOnly := "", IsStubOnly(module)
	if module != "" {
		prefix = module + "."
	}
	var names []string
	for line := range strings.Lines(rowsFrom(index, prefix)) {
		b := parseBlock(line)
		name, inside := strings.CutPrefix(b.key, prefix)
		if !inside {
			break
		}
		if !strings.Contains(name, ".") && b.versions&maskOf(minor) != 0 && b.has(flagStubOnly) == wantStubOnly {
			names = append(names, name)
		}
	}
	return names
}

// findModule returns the module's block, or that of the opaque package around it.
func findModule(module string) (block, bool) {
	for name := module; ; {
		if b, ok := findBlock(name); ok {
			if name == module && b.versions != 0 || b.has(flagOpaque) && b.has(flagPackage) {
				return b, true
			}
			return block{}, false
		}
		dot := strings.LastIndexByte(name, '.')
		if dot < 0 {
			return block{}, false
		}
		name = name[:dot]
	}
}
