// Package literals finds the numbers and strings that two versions of a program spell out, in any language.
// A branch on one value is all but out of reach for a search that does not know the value.
package literals

import (
	"bytes"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/hc/hc/extract/observe"
)

// Line is the literals of one line: each a json.Number or a string.
type Line []any

// Found holds lines by how likely they are to tell the two versions apart.
type Found struct {
	// Suspect lines changed, and compare with a value that the other version's changed files lack.
	Suspect []Line
	// Changed has the other changed lines, and those that assign a name which a changed line uses.
	Changed []Line
	Others  []Line
}

// Tree is one version's files, by their names from its root.
type Tree struct {
	Root  string
	Files map[string]observe.File
}

// How many bytes are read of a file, and of each tree's changed and unchanged files.
const (
	largestFile   = 1 << 20
	mostChanged   = 4 << 20
	mostUnchanged = 1 << 20
)

var (
	notCode    = regexp.MustCompile(`(?i)(^|/)\.|\.(md|rst|txt|svg|csv|log|lock|sum|map)$|-lock\.`)
	testFile   = regexp.MustCompile(`(?i)(^|[/_.-])(tests?|specs?|testdata)[/_.-]`)
	comparison = regexp.MustCompile(`[=!<>]=|\s[<>]\s|\b(if|elif|unless|while|case|when)\b`)
	assignment = regexp.MustCompile(`(\w+)"?\s*(?::[^=]*)?[:=]|^#define\s+(\w+)`)
	word       = regexp.MustCompile(`\w+`)
)

// Find compares lines by their text, so one that only moved has not changed.
func Find(source, target Tree) (found Found) {
	before, after := source.lines(target, true, mostChanged), target.lines(source, true, mostChanged)
	var changed, unchanged []string
	for _, pair := range [][2]lines{{after, before}, {before, after}} {
		texts, values := pair[1].contents()
		for _, text := range pair[0].code {
			switch line := scan(text); {
			case texts[text]:
				unchanged = append(unchanged, text)
				continue
			case comparison.MatchString(text) && slices.ContainsFunc(line, func(value any) bool { return !values[value] }):
				found.Suspect = append(found.Suspect, line)
			case len(line) > 0:
				found.Changed = append(found.Changed, line)
			}
			changed = append(changed, text)
		}
	}
	used := map[string]bool{}
	for _, name := range word.FindAllString(strings.Join(changed, " "), -1) {
		used[name] = true
	}
	same := target.lines(source, false, mostUnchanged)
	var rest []Line
	for i, text := range slices.Concat(unchanged, same.code, after.tests, same.tests) {
		line := scan(text)
		if len(line) == 0 {
			continue
		}
		switch name, isCode := assignment.FindStringSubmatch(text), i < len(unchanged)+len(same.code); {
		case isCode && name != nil && used[name[1]+name[2]]:
			found.Changed = append(found.Changed, line)
		case isCode && comparison.MatchString(text):
			found.Others = append(found.Others, line)
		default:
			rest = append(rest, line)
		}
	}
	found.Others = append(found.Others, rest...)
	return found
}

// lines keeps tests apart: they are full of literals on which the program does not branch.
type lines struct{ code, tests []string }

func (l lines) contents() (texts map[string]bool, values map[any]bool) {
	texts, values = map[string]bool{}, map[any]bool{}
	for _, text := range l.code {
		texts[text] = true
		for _, value := range scan(text) {
			values[value] = true
		}
	}
	return texts, values
}

// lines reads the files that differ from another tree's, or those that do not.
func (t Tree) lines(other Tree, differing bool, budget int64) (all lines) {
	const longestLine = 1000
	for _, name := range slices.Sorted(maps.Keys(t.Files)) {
		digest := t.Files[name].Digest
		if digest == "" || (digest != other.Files[name].Digest) != differing || notCode.MatchString(name) {
			continue
		}
		path := (&observe.Tree{Root: t.Root}).Absolute(observe.Path(name))
		if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > min(largestFile, budget) {
			continue
		}
		content, err := os.ReadFile(path)
		if err != nil || bytes.IndexByte(content, 0) >= 0 {
			continue
		}
		budget -= int64(len(content))
		into := &all.code
		if testFile.MatchString(name) {
			into = &all.tests
		}
		for text := range strings.Lines(string(content)) {
			if text = strings.TrimSpace(text); len(text) <= longestLine && !strings.HasPrefix(text, "# ") && !strings.HasPrefix(text, "//") {
				*into = append(*into, text)
			}
		}
	}
	return all
}
