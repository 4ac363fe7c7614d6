package manifest

import "strings"

// option is one key of an INI file. A value that spans lines keeps its line feeds.
type option struct {
	section, key string
	lines        []string
}

func parseINI(text string) []option {
	var options []option
	section, keyIndent := "", -1
	for line := range strings.Lines(text) {
		line = stripComment(line)
		content := strings.TrimLeft(line, " \t")
		indent := len(line) - len(content)
		switch separator := strings.IndexAny(content, "=:"); {
		case content == "" || content[0] == ';':
		case keyIndent >= 0 && indent > keyIndent:
			last := &options[len(options)-1]
			last.lines = append(last.lines, content)
		case content[0] == '[':
			section, keyIndent = strings.Trim(content, "[] \t"), -1
		case separator > 0:
			key := strings.ReplaceAll(strings.ToLower(strings.TrimSpace(content[:separator])), "-", "_")
			options = append(options, option{section, key, []string{content[separator+1:]}})
			keyIndent = indent
		}
	}
	return options
}

func (o option) value() string {
	return strings.TrimSpace(strings.Join(o.lines, "\n"))
}

func (r *reader) setupCfg(file, text string) {
	for _, o := range parseINI(text) {
		switch o.section + " " + o.key {
		case "metadata name":
			r.setName(o.value())
		case "options python_requires":
			r.setPython(o.value())
		case "options package_dir":
			for _, line := range o.lines {
				if name, dir, ok := strings.Cut(line, "="); ok {
					r.addPackageDir(strings.TrimSpace(name), strings.TrimSpace(dir))
				}
			}
		case "options.packages.find where":
			r.addSourceRoots(o.value())
		case "tool:pytest pythonpath":
			r.addTestRoots(strings.Fields(o.value())...)
		case "options install_requires", "options setup_requires", "options tests_require":
			r.setupCfgRequirements(file, o.value())
		default:
			if o.section == "options.extras_require" {
				r.setupCfgRequirements(file, o.value())
			}
		}
	}
}

func (r *reader) setupCfgRequirements(file, value string) {
	if files, ok := strings.CutPrefix(value, "file:"); ok {
		for name := range strings.SplitSeq(files, ",") {
			r.include(resolve(r.dir, strings.TrimSpace(name)))
		}
		return
	}
	for line := range strings.Lines(value) {
		// A semicolon separates requirements, or starts a marker, which always holds a quote.
		for part := range strings.SplitSeq(line, ";") {
			if !strings.ContainsAny(part, `"'`) && !strings.Contains(part, "%(") {
				r.requirementList(file, []string{part})
			}
		}
	}
}

func (r *reader) pytestINI(_, text string) {
	for _, o := range parseINI(text) {
		if o.section == "pytest" && o.key == "pythonpath" {
			r.addTestRoots(strings.Fields(o.value())...)
		}
	}
}
