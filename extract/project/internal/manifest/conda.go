package manifest

import "strings"

// condaEnvironment reads the dependencies of an environment.yml, and its nested pip list. It
// knows just that much YAML, because the YAML libraries do work at process start-up.
func (r *reader) condaEnvironment(file, text string) {
	inDependencies := false
	pipIndent := -1 // the indentation of "- pip:" while inside its list
	for line := range strings.Lines(text) {
		line = stripComment(line)
		content := strings.TrimLeft(line, " \t")
		indent := len(line) - len(content)
		item, isItem := strings.CutPrefix(content, "-")
		item = unquote(item)
		switch {
		case content == "" || content == "---":
		case indent == 0 && !isItem:
			key, value, _ := strings.Cut(content, ":")
			inDependencies, pipIndent = unquote(key) == "dependencies", -1
			if inDependencies {
				for _, spec := range r.flowItems(value) {
					r.condaSpec(file, spec)
				}
			}
		case !inDependencies:
		case !isItem:
			r.declared.Incomplete = true
		case pipIndent >= 0 && indent > pipIndent:
			r.requirementList(file, []string{item})
		case strings.HasPrefix(item, "pip:"):
			pipIndent = indent
			r.requirementList(file, r.flowItems(item[len("pip:"):]))
		default:
			pipIndent = -1
			r.condaSpec(file, item)
		}
	}
}

// flowItems splits a one-line list in brackets.
func (r *reader) flowItems(value string) []string {
	value = strings.TrimSpace(value)
	if value == "" {
		return nil
	}
	if value[0] != '[' || value[len(value)-1] != ']' || strings.Contains(value, "{") {
		r.declared.Incomplete = true
		return nil
	}
	var items []string
	for item := range strings.SplitSeq(value[1:len(value)-1], ",") {
		// What follows a comma inside a version range starts with an operator.
		if item = unquote(item); item != "" && isAlphanumeric(item[0]) {
			items = append(items, item)
		}
	}
	return items
}

func (r *reader) condaSpec(file, spec string) {
	if _, afterChannel, ok := strings.Cut(spec, "::"); ok {
		spec = afterChannel
	}
	name, _ := cutName(spec)
	r.add(file, name)
}

func unquote(text string) string {
	return strings.Trim(text, " \t\"'")
}
