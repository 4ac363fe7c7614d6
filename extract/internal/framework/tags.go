package framework

import (
	"maps"
	"strings"
	"unicode/utf8"

	"github.com/hc/hc/extract/internal/lazy"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/project"
	"github.com/hc/hc/schema"
)

var (
	// unrendered matches comments, and the blocks whose tags are only text.
	unrendered = lazy.Regexp(`(?s)\{#.*?#\}|\{%[-+]?\s*(?:comment|verbatim|raw)\b.*?\{%[-+]?\s*end(?:comment|verbatim|raw)\b`)
	markup     = lazy.Regexp(`(?s)\{%.*?%\}|\{\{.*?\}\}`)
	// namingTag matches a tag whose first argument is a string, and nothing is joined to that.
	namingTag  = lazy.Regexp(`(?s)^\{%[-+]?\s*(\w+)\s+("[^"\\]+"|'[^'\\]+')(\s+[\w"'].*?|\s*)[-+]?%\}$`)
	namingCall = lazy.Regexp(`(?:^|[^\w.])(\w+)\(\s*("[^"\\]+"|'[^'\\]+')\s*[,)]`)
	// dotted matches an attribute, or a string so that what it holds is passed over.
	dotted = lazy.Regexp(`"[^"]*"|'[^']*'|\.([A-Za-z_]\w*)`)
	// optional matches the rest of a tag that does not fail on an absent name, or may use another.
	optional = lazy.Regexp(`^\s+(ignore\s+missing|if)\b|(^|\s)as\s+\w+\s*$`)
	ignore   = lazy.Regexp(`\{#\s*hc:\s*ignore(?:\[([^\]]*)\])?`)
)

// TemplateUses returns the names that a template's tags look up.
func TemplateUses(path, text string) (uses []Use) {
	data := known().Templates
	blanked := rendered(text)
	line, counted := 1, 0
	for _, span := range markup().FindAllIndex(blanked, -1) {
		tag := string(blanked[span[0]:span[1]])
		add := func(kind string, match []int, isOptional bool) {
			name, offset := tag[match[4]+1:match[5]-1], span[0]+match[4]
			// A name that starts with a dot or a mark is relative to the template, or is meant for another loader.
			if kind == "" || kind == kindTemplate && strings.ContainsAny(name[:1], ".!@") {
				return
			}
			line, counted = line+strings.Count(text[counted:offset], "\n"), offset
			col := 1 + utf8.RuneCountInString(text[strings.LastIndexByte(text[:offset], '\n')+1:offset])
			uses = append(uses, Use{Kind: kind, Name: name, From: path, Line: line, Col: col, Optional: isOptional})
		}
		if match := namingTag().FindStringSubmatchIndex(tag); match != nil {
			word := tag[match[2]:match[3]]
			add(data.Tags[word], match, word != "import" && word != "from" && optional().MatchString(tag[match[6]:match[7]]))
		}
		for _, match := range namingCall().FindAllStringSubmatchIndex(tag, -1) {
			add(data.Functions[tag[match[2]:match[3]]], match, false)
		}
	}
	return uses
}

// rendered blanks the parts of a template whose tags do not run.
func rendered(text string) []byte {
	blanked := []byte(text)
	for _, span := range unrendered().FindAllStringIndex(text, -1) {
		copy(blanked[span[0]:], strings.Repeat(" ", span[1]-span[0]))
	}
	return blanked
}

// TemplateAttributes returns the wanted names that a template's tags read after a dot.
func TemplateAttributes(text string, wanted func(name string) bool) (uses []Use) {
	blanked, line, counted := rendered(text), 1, 0
	for _, span := range markup().FindAllIndex(blanked, -1) {
		for _, match := range dotted().FindAllSubmatchIndex(blanked[span[0]:span[1]], -1) {
			if offset := span[0] + match[2]; match[2] >= 0 && wanted(text[offset:span[0]+match[3]]) {
				line, counted = line+strings.Count(text[counted:offset], "\n"), offset
				col := 1 + utf8.RuneCountInString(text[strings.LastIndexByte(text[:offset], '\n')+1:offset])
				uses = append(uses, Use{Name: text[offset : span[0]+match[3]], Line: line, Col: col})
			}
		}
	}
	return uses
}

// TemplateIgnores returns a template's `{# hc: ignore #}` comments. Those added since a contract was sealed do not count.
func TemplateIgnores(p *world.Project, file project.File) (rows []schema.Ignore) {
	lines, counts := strings.Split(p.Text(file), "\n"), map[string]int{}
	for i, line := range lines {
		if lines[i] = strings.TrimSpace(line); ignore().MatchString(line) {
			counts[lines[i]]++
		}
	}
	if p.IsSealed() {
		counts = maps.Clone(p.SealedExcuses(file.Path, counts))
	}
	for i, line := range lines {
		if match := ignore().FindStringSubmatch(line); match != nil && counts[line] > 0 {
			counts[line]--
			for kind := range strings.SplitSeq(match[1], ",") {
				rows = append(rows, schema.Ignore{File: file.Rel, Line: i + 1, Kind: strings.TrimSpace(kind)})
			}
		}
	}
	return rows
}
