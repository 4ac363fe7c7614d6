package manifest

import (
	"fmt"
	"path"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/hc/hc/extract/project/internal/disk"
)

// include reads a pip requirements file, once however often it is referred to.
func (r *reader) include(file string) {
	identity, err := filepath.EvalSymlinks(file)
	if err != nil {
		identity = file
	}
	if r.layoutOnly || r.included[identity] {
		return
	}
	if r.included == nil {
		r.included = map[string]bool{}
	}
	r.included[identity] = true
	r.read(file, r.requirementsFile)
}

func (r *reader) includeFolder(dir string) {
	folder, err := r.view.List(dir)
	if err != nil {
		r.fail(dir, disk.Cause(err).Error())
	}
	for _, entry := range folder.Entries {
		if ext := path.Ext(entry.Name); ext == ".txt" || ext == ".in" || ext == ".pip" {
			r.include(folder.Join(entry.Name))
		}
	}
}

func (r *reader) requirementsFile(file, text string) {
	var joined strings.Builder
	reported := false
	for i, line := range strings.Split(text+"\n", "\n") {
		line, continues := strings.CutSuffix(stripComment(line), `\`)
		joined.WriteString(line)
		if continues {
			continue
		}
		if !r.requirementLine(file, joined.String()) && !reported {
			r.fail(file, fmt.Sprintf("line %d is not a requirement: %.60q", i+1, joined.String()))
			reported = true
		}
		joined.Reset()
	}
}

// stripComment drops trailing space, and a # that starts the line or follows a space.
func stripComment(line string) string {
	previous := ' '
	for i, c := range line {
		if c == '#' && unicode.IsSpace(previous) {
			line = line[:i]
			break
		}
		previous = c
	}
	return strings.TrimRightFunc(line, unicode.IsSpace)
}

// requirementLine reads one logical line in pip's syntax, and reports whether it made sense.
func (r *reader) requirementLine(file, line string) bool {
	line = strings.Join(strings.Fields(strings.ReplaceAll(line, "\ufeff", "")), " ")
	if line == "" {
		return true
	}
	if target, ok := optionValue(line, "-r", "--requirement"); ok {
		if strings.Contains(target, "://") || strings.Contains(target, "${") {
			r.declared.Incomplete = true
		} else {
			r.include(resolve(filepath.Dir(file), target))
		}
		return true
	}
	if target, ok := optionValue(line, "-e", "--editable"); ok {
		if strings.Contains(target, " @ ") {
			return r.requirementLine(file, target)
		}
		r.location(file, target)
		return true
	}
	if line[0] == '-' {
		return true
	}
	line, _, _ = strings.Cut(line, " --")
	if name := RequirementName(line); name != "" {
		r.add(file, name)
		return true
	}
	if line[0] == '.' || strings.ContainsAny(line, `/\$`) || isArchive(line) {
		r.location(file, line)
		return true
	}
	return false
}

func optionValue(line, short, long string) (string, bool) {
	value, ok := strings.CutPrefix(line, long)
	if !ok {
		value, ok = strings.CutPrefix(line, short)
	}
	return strings.Trim(value, ` ="'`), ok
}

// location reads a requirement given as a URL or a path.
func (r *reader) location(file, target string) {
	if _, egg, ok := strings.Cut(target, "egg="); ok {
		name, _ := cutName(egg)
		r.add(file, name)
		return
	}
	if end := strings.IndexAny(target, "[;#?"); end >= 0 {
		target = strings.TrimSpace(target[:end])
	}
	if strings.HasSuffix(target, ".whl") {
		name, _, _ := strings.Cut(target[strings.LastIndexAny(target, `/\`)+1:], "-")
		r.add(file, name)
		return
	}
	if r.layoutOnly {
		return
	}
	// pip takes a path from its working directory, which is by custom the project's folder.
	for _, base := range []string{r.dir, filepath.Dir(file)} {
		dir := resolve(base, strings.TrimPrefix(target, "file:"))
		if dir == r.dir {
			return
		}
		folder, _ := r.view.List(dir)
		if name := ReadLayout(folder).Name; name != "" {
			r.add(file, name)
			return
		}
	}
	r.declared.Incomplete = true
}

// requirementList reads requirements that another format holds as strings.
func (r *reader) requirementList(file string, requirements []string) {
	for _, requirement := range requirements {
		if !r.requirementLine(file, stripComment(requirement)) {
			r.fail(file, fmt.Sprintf("not a requirement: %.60q", requirement))
		}
	}
}

// ReadInstalls reads what a notebook in a folder passes to pip. What makes no sense may be a variable, and so any package.
func ReadInstalls(folder disk.Folder, file string, requirements []string) Declarations {
	r := &reader{dir: folder.Path, view: folder.View}
	r.requirementList(file, requirements)
	return r.declared
}
