package manifest

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// maxTOMLSize is far beyond real manifests. Decoding can take time quadratic in the number of keys.
const maxTOMLSize = 512 << 10

// decodeTOML returns nil, and records why, if the text is not TOML.
func (r *reader) decodeTOML(file, text string) map[string]any {
	if len(text) > maxTOMLSize {
		r.fail(file, "larger than 512 KiB")
		return nil
	}
	var document map[string]any
	err := toml.Unmarshal([]byte(text), &document)
	if err == nil {
		return document
	}
	cause := strings.TrimPrefix(err.Error(), "toml: ")
	if decodeErr, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := decodeErr.Position()
		cause = fmt.Sprintf("line %d: %s", line, cause)
	}
	r.fail(file, cause)
	return nil
}

// find returns the values at a dotted path. The step "*" stands for every value of a table or array.
func find(value any, dotted string) []any {
	found := []any{value}
	for step := range strings.SplitSeq(dotted, ".") {
		var next []any
		for _, value := range found {
			if step == "*" {
				next = append(next, children(value)...)
			} else if table, _ := value.(map[string]any); table[step] != nil {
				next = append(next, table[step])
			}
		}
		found = next
	}
	return found
}

func children(value any) []any {
	table, ok := value.(map[string]any)
	if !ok {
		array, _ := value.([]any)
		return array
	}
	var values []any
	for _, key := range slices.Sorted(maps.Keys(table)) {
		values = append(values, table[key])
	}
	return values
}

// stringsAt returns the strings, and the strings of the arrays, at the dotted paths.
func stringsAt(document any, paths ...string) []string {
	var texts []string
	for _, dotted := range paths {
		for _, value := range find(document, dotted) {
			items, isArray := value.([]any)
			if !isArray {
				items = []any{value}
			}
			for _, item := range items {
				if text, ok := item.(string); ok {
					texts = append(texts, text)
				}
			}
		}
	}
	return texts
}

// keysAt returns the keys of the tables at the dotted paths.
func keysAt(document any, paths ...string) []string {
	var keys []string
	for _, dotted := range paths {
		for _, value := range find(document, dotted) {
			table, _ := value.(map[string]any)
			keys = append(keys, slices.Sorted(maps.Keys(table))...)
		}
	}
	return keys
}

func (r *reader) pyproject(file, text string) {
	document := r.decodeTOML(file, text)
	r.pyprojectLayout(document)
	if r.layoutOnly {
		return
	}
	r.requirementList(file, stringsAt(document,
		"project.dependencies", "project.optional-dependencies.*", "dependency-groups.*", "build-system.requires",
		"tool.uv.dev-dependencies", "tool.rye.dev-dependencies", "tool.pdm.dev-dependencies.*",
		"tool.hatch.envs.*.dependencies", "tool.hatch.envs.*.extra-dependencies",
		"tool.flit.metadata.requires", "tool.flit.metadata.requires-extra.*"))
	for _, name := range keysAt(document,
		"tool.poetry.dependencies", "tool.poetry.dev-dependencies", "tool.poetry.group.*.dependencies",
		"tool.pixi.dependencies", "tool.pixi.pypi-dependencies",
		"tool.pixi.feature.*.dependencies", "tool.pixi.feature.*.pypi-dependencies") {
		r.add(file, name)
	}
	r.dynamicDependencies(document, "dependencies",
		"tool.setuptools.dynamic.dependencies.file", "tool.hatch.metadata.hooks.requirements_txt.files")
	r.dynamicDependencies(document, "optional-dependencies",
		"tool.setuptools.dynamic.optional-dependencies.*.file",
		"tool.hatch.metadata.hooks.requirements_txt.optional-dependencies.*")
}

func (r *reader) dynamicDependencies(document any, field string, filePaths ...string) {
	files := stringsAt(document, filePaths...)
	for _, name := range files {
		r.include(resolve(r.dir, name))
	}
	if len(files) == 0 && slices.Contains(stringsAt(document, "project.dynamic"), field) &&
		len(find(document, "tool.poetry.dependencies")) == 0 {
		r.declared.Incomplete = true
	}
}

func (r *reader) pyprojectLayout(document any) {
	for _, settings := range find(document, "tool.hc") {
		r.layout.Settings = settings
	}
	for _, name := range stringsAt(document, "project.name", "tool.poetry.name") {
		r.setName(name)
	}
	for _, constraint := range stringsAt(document, "project.requires-python", "tool.poetry.dependencies.python") {
		r.setPython(constraint)
	}
	for _, value := range find(document, "tool.setuptools.package-dir") {
		table, _ := value.(map[string]any)
		for _, name := range slices.Sorted(maps.Keys(table)) {
			if dir, ok := table[name].(string); ok {
				r.addPackageDir(name, dir)
			}
		}
	}
	r.addSourceRoots(stringsAt(document,
		"tool.setuptools.packages.find.where", "tool.poetry.packages.*.from", "tool.pdm.build.package-dir",
		"tool.maturin.python-source", "tool.uv.build-backend.module-root",
		"tool.hatch.build.sources", "tool.hatch.build.targets.wheel.sources")...)
	r.addSourceRoots(keysAt(document, "tool.hatch.build.sources", "tool.hatch.build.targets.wheel.sources")...)
	for _, dir := range stringsAt(document,
		"tool.hatch.build.packages", "tool.hatch.build.targets.wheel.packages", "tool.scikit-build.wheel.packages") {
		r.addSourceRoots(path.Dir(path.Clean("./" + dir)))
	}
	for _, dirs := range stringsAt(document, "tool.pytest.ini_options.pythonpath", "tool.pytest.pythonpath") {
		r.addTestRoots(strings.Fields(dirs)...)
	}
}

func (r *reader) pytestTOML(file, text string) {
	r.addTestRoots(stringsAt(r.decodeTOML(file, text), "pytest.pythonpath")...)
}

func (r *reader) pipfile(file, text string) {
	document := r.decodeTOML(file, text)
	for _, section := range slices.Sorted(maps.Keys(document)) {
		// Every other table is a category of packages.
		if section != "source" && section != "requires" && section != "scripts" && section != "pipenv" {
			for _, name := range keysAt(document, section) {
				r.add(file, name)
			}
		}
	}
}

// ReadScript reads the PEP 723 header of a script's source, if it has one.
func ReadScript(file, dir, source string) Declarations {
	r := &reader{dir: dir, layoutOnly: true}
	if header, ok := scriptHeader(source); ok {
		r.requirementList(file, stringsAt(r.decodeTOML(file, header), "dependencies"))
	}
	return r.declared
}

// scriptHeader returns the header's TOML, on the same line numbers as in the source.
func scriptHeader(source string) (string, bool) {
	if !strings.Contains(source, "# /// script") {
		return "", false
	}
	var header strings.Builder
	opened, end := false, 0
	for line := range strings.Lines(strings.TrimPrefix(source, "\ufeff")) {
		line = strings.TrimRight(line, " \t\r\n")
		if !opened {
			opened = line == "# /// script"
			header.WriteByte('\n')
			continue
		}
		content, isComment := strings.CutPrefix(line, "#")
		if !isComment {
			break
		}
		if content == " ///" {
			end = header.Len()
		}
		header.WriteString(content + "\n")
	}
	return header.String()[:end], end > 0
}
