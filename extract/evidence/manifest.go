package evidence

import (
	"encoding/json"
	"maps"
	"path"
	"reflect"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/hc/hc/schema"
)

// manifests are the files that hold the tests' settings among others. Only the free keys are known not to steer a test run.
var manifests = map[string]struct {
	unmarshal func([]byte, any) error
	free      string
}{
	"pyproject.toml": {toml.Unmarshal, `project.version project.description project.readme project.license project.authors project.maintainers
		project.keywords project.classifiers project.urls project.scripts project.requires-python project.dependencies project.optional-dependencies
		dependency-groups tool.poetry.version tool.poetry.description tool.poetry.dependencies tool.poetry.group
		tool.ruff tool.black tool.isort tool.mypy tool.pyright tool.pytest.markers tool.pytest.ini_options.markers`},
	"package.json": {json.Unmarshal, "version description keywords dependencies"},
}

// IsManifest reports whether Growth can tell a file's test settings from the rest of it.
func IsManifest(file string) bool { return manifests[path.Base(file)].free != "" }

func (s *signs) growManifest() {
	manifest := manifests[path.Base(s.File)]
	var was, is any
	if manifest.unmarshal([]byte(s.Old), &was) != nil || manifest.unmarshal([]byte(s.New), &is) != nil {
		s.add(schema.SignTestChanged, 0, "", "it changed, and cannot be read")
	} else if key := changedKey(was, is, "", strings.Fields(manifest.free)); key != "" {
		s.add(schema.SignTestChanged, 0, "", "`%s` changed, which can steer the tests", excerpt(key[1:]))
	}
}

// changedKey returns the first that differs and is not free, after a dot, or "".
func changedKey(was, is any, key string, free []string) string {
	old, wasTable := was.(map[string]any)
	now, isTable := is.(map[string]any)
	switch {
	case reflect.DeepEqual(was, is), slices.Contains(free, strings.TrimPrefix(key, ".")):
		return ""
	case !wasTable && was != nil || !isTable && is != nil:
		return "." + strings.TrimPrefix(key, ".")
	}
	for _, name := range slices.Concat(slices.Sorted(maps.Keys(old)), slices.Sorted(maps.Keys(now))) {
		if changed := changedKey(old[name], now[name], key+"."+name, free); changed != "" {
			return changed
		}
	}
	// Even an empty table makes pytest take this file for its settings.
	if (was == nil || is == nil) && len(old)+len(now) == 0 {
		return key
	}
	return ""
}
