package project

import (
	_ "embed"
	"slices"
	"strings"
	"sync"
)

//go:embed importnames.txt
var importNamesText string

// knownNames holds the import names of well-known distributions.
type knownNames struct {
	imports   map[string][]string // by normalised distribution name
	providers map[string][]string // distributions by import name, where the two differ
}

var wellKnown = sync.OnceValue(func() knownNames {
	known := knownNames{map[string][]string{}, map[string][]string{}}
	for line := range strings.Lines(importNamesText) {
		if line[0] == '#' {
			continue
		}
		names, modules, differs := strings.Cut(line, ":")
		for name := range strings.FieldsSeq(names) {
			if !differs {
				modules = strings.ReplaceAll(name, "-", "_")
			}
			known.imports[name] = strings.Fields(modules)
			if differs {
				for _, module := range known.imports[name] {
					known.providers[module] = append(known.providers[module], name)
				}
			}
		}
	}
	return known
})

// importNames returns what a distribution that is not installed provides, and whether that is
// known rather than guessed from its name.
func importNames(name string) (modules []string, known bool) {
	if modules, ok := wellKnown().imports[name]; ok {
		return slices.Clone(modules), true
	}
	stems := []string{name}
	for _, prefix := range []string{"python-", "python3-", "py-", "py", "django-", "types-"} {
		if stem, ok := strings.CutPrefix(name, prefix); ok {
			stems = append(stems, stem)
		}
	}
	for _, suffix := range []string{"-python", "-py", "py", "-binary", "-sdk", "-client", "-core", "-base", "-cpu", "-gpu", "-stubs"} {
		if stem, ok := strings.CutSuffix(name, suffix); ok {
			stems = append(stems, stem)
		}
	}
	for _, stem := range stems {
		stem = strings.Trim(stem, "-")
		words := strings.Split(stem, "-")
		// Any number of leading words may be namespace packages: google.cloud.secret_manager.
		for dots := range min(len(words), 4) {
			guess := strings.Join(append(slices.Clone(words[:dots]), strings.Join(words[dots:], "_")), ".")
			modules = append(modules, guess)
		}
		modules = append(modules, strings.Join(words, ""))
	}
	if strings.HasSuffix(name, "-stubs") {
		modules = append(modules, strings.ReplaceAll(name, "-", "_")+"_ext")
	}
	return slices.DeleteFunc(sortedSet(modules), func(module string) bool { return module == "" }), isToolAddOn(name)
}

// isToolAddOn reports whether a distribution holds stubs or a tool's plugin. Those are named after what they serve,
// and bring no module of an unrelated name.
func isToolAddOn(name string) bool {
	kind, _, _ := strings.Cut(name, "-")
	return strings.HasSuffix(name, "-stubs") || slices.Contains([]string{"types", "flake8", "pylint", "mkdocs"}, kind)
}
