package project

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/gitignore"
	"github.com/hc/hc/extract/internal/library"
	"github.com/hc/hc/extract/project/internal/manifest"
)

// Config is the [tool.hc] table of a pyproject.toml.
type Config struct {
	Exclude     []string // gitignore patterns for files that supply names but are not checked
	Python      string   // an environment's folder or interpreter, as written
	ImportRoots []string // further folders that hold top-level modules, made absolute
	OpenClasses []string // dotted names of classes that may have any member
	// Names holds the project's own functions that define and use names in strings.
	Names []library.Names
	// Rules has the optional rules that are on, each with its setting or nil.
	Rules map[string][]string
}

// layout is what the manifests of one folder say about the code below it.
type layout struct {
	manifest.Layout
	config    Config
	configErr error
}

func (p *Project) layout(dir string) layout {
	return p.layouts.get(dir, func() layout {
		l := layout{Layout: manifest.ReadLayout(p.folders.list(dir))}
		p.notifyProblems(l.Problems)
		if l.Settings = p.sealedSettings(dir, l.Settings); l.Settings == nil {
			return l
		}
		file := relative(p.Root, filepath.Join(dir, "pyproject.toml"))
		config, err := parseConfig(dir, l.Settings)
		if err != nil {
			l.configErr = fmt.Errorf("%s: [tool.hc] %w", file, err)
			p.notify("%v; the table is not used", l.configErr)
			return l
		}
		l.config = config
		for i, count := range []int{len(config.OpenClasses), len(config.Names), len(config.Rules)} {
			if dir != p.Root && count > 0 {
				p.notify("%s: [tool.hc] %s applies only in the root's pyproject.toml", file, []string{"open-classes", "names", "rules"}[i])
			}
		}
		for _, root := range config.ImportRoots {
			if !isDir(root) {
				p.notify("%s: [tool.hc] import root %s is not a folder", file, relative(dir, root))
			}
		}
		return l
	})
}

func parseConfig(dir string, settings any) (Config, error) {
	var config Config
	table, ok := settings.(map[string]any)
	if !ok {
		return config, errors.New("must be a table")
	}
	for _, key := range slices.Sorted(maps.Keys(table)) {
		if err := config.set(key, table[key]); err != nil {
			return config, err
		}
	}
	for i, root := range config.ImportRoots {
		config.ImportRoots[i] = absolute(dir, root)
	}
	return config, nil
}

func (c *Config) set(key string, value any) error {
	switch key {
	case "exclude":
		return appendStrings(&c.Exclude, key, value)
	case "import-roots", "extra-paths":
		return appendStrings(&c.ImportRoots, key, value)
	case "open-classes":
		return appendStrings(&c.OpenClasses, key, value)
	case "names":
		return c.setNames(value)
	case "rules":
		return c.setRules(value)
	case "python", "environment":
		path, ok := value.(string)
		if !ok {
			return fmt.Errorf("%s must be a string", key)
		}
		if c.Python != "" {
			return errors.New("sets both python and environment, which mean the same")
		}
		c.Python = path
		return nil
	}
	return fmt.Errorf("has an unknown key %q; the keys are exclude, import-roots, names, open-classes, python and rules", key)
}

// setRules reads a list of names, or a table that gives each name true, false, a number or a list.
func (c *Config) setRules(value any) error {
	c.Rules = map[string][]string{}
	table, ok := value.(map[string]any)
	if !ok {
		var names []string
		if appendStrings(&names, "rules", value) != nil {
			return errors.New("rules must be an array of names, or a table of settings by name")
		}
		for _, name := range names {
			c.Rules[name] = nil
		}
	}
	for _, name := range slices.Sorted(maps.Keys(table)) {
		switch setting := table[name].(type) {
		case bool:
			if setting {
				c.Rules[name] = nil
			}
		case int64, float64:
			c.Rules[name] = []string{fmt.Sprint(setting)}
		default:
			list := []string{}
			if appendStrings(&list, name, setting) != nil {
				return fmt.Errorf("rules.%s must be true, false, a number or an array of strings", name)
			}
			c.Rules[name] = list
		}
	}
	return nil
}

func appendStrings(list *[]string, key string, value any) error {
	items, ok := value.([]any)
	for i := 0; ok && i < len(items); i++ {
		var text string
		text, ok = items[i].(string)
		*list = append(*list, text)
	}
	if !ok {
		return fmt.Errorf("%s must be an array of strings", key)
	}
	return nil
}

// exclusion is the state of the exclude patterns in one folder.
type exclusion struct {
	whole bool // the folder itself is excluded
	rules *gitignore.Rules
}

// IsExcluded reports whether [tool.hc] exclude matches a file, which need not exist.
func (p *Project) IsExcluded(path string) bool {
	e := p.exclusion(filepath.Dir(path))
	return e.whole || e.rules.Ignores(path, false)
}

func (p *Project) exclusion(dir string) exclusion {
	return p.exclusions.get(dir, func() (e exclusion) {
		if !within(p.Root, dir) {
			return e
		}
		if dir != p.Root {
			e = p.exclusion(filepath.Dir(dir))
			e.whole = e.whole || e.rules.Ignores(dir, true)
		}
		if e.whole || !p.folders.list(dir).Has("pyproject.toml") && !p.IsSealed() {
			return e
		}
		for _, pattern := range p.layout(dir).config.Exclude {
			// Git gives "./x" no meaning, but whoever writes it here means "/x".
			if strings.HasPrefix(pattern, "./") {
				pattern = pattern[1:]
			}
			e.rules = e.rules.With(dir, pattern)
		}
		return e
	})
}
