package contract

import (
	"os"
	"slices"
	"strings"
)

// makefiles is in the order in which make looks for them.
var makefiles = []string{"GNUmakefile", "makefile", "Makefile"}

// canFail guesses whether a line of shell ends with the status of a real program. isReal has the last word on each.
func canFail(line string, isReal func(words []string) bool) bool {
	line = strings.TrimRight(withoutQuotes(line), "; \t")
	statements := strings.Split(line, ";")
	last := strings.TrimSpace(statements[len(statements)-1])
	if strings.HasPrefix(line, "set -e") || strings.HasPrefix(last, "exit $") || last == "done" || last == "fi" {
		last = strings.Join(statements, "&&")
	}
	alternatives := strings.Split(last, "||")
	for len(alternatives) > 1 && givesUp(alternatives[len(alternatives)-1]) {
		alternatives = alternatives[:len(alternatives)-1]
	}
	return slices.ContainsFunc(strings.Split(alternatives[len(alternatives)-1], "&&"), func(pipeline string) bool {
		words := strings.Fields(strings.Trim(pipeline[strings.LastIndex(pipeline, "|")+1:], "(){} \t"))
		for len(words) > 0 && (strings.Contains(words[0], "=") || slices.Contains([]string{"do", "then", "else"}, words[0])) {
			words = words[1:]
		}
		idle := strings.Fields("echo printf true false : exit cd set export mkdir rm touch sleep tee cat tail head for done if fi")
		return len(words) > 0 && !slices.Contains(idle, words[0]) && isReal(words)
	})
}

func givesUp(alternative string) bool {
	return strings.TrimSpace(alternative) == "false" || strings.Contains(alternative, "exit") && !strings.Contains(alternative, "exit 0")
}

// withoutQuotes drops quoted text and a comment, in which operators mean nothing.
func withoutQuotes(line string) string {
	var kept strings.Builder
	var quote rune
	for i, r := range line {
		switch {
		case r == quote:
			quote = 0
			kept.WriteByte('_')
		case quote != 0:
		case r == '"' || r == '\'':
			quote = r
		case r == '#' && (i == 0 || line[i-1] == ' '):
			return kept.String()
		default:
			kept.WriteRune(r)
		}
	}
	return kept.String()
}

// makeRule is what a Makefile says of one target.
type makeRule struct{ needs, recipe []string }

func makeRules(text string) map[string]makeRule {
	rules := map[string]makeRule{}
	var targets []string
	for line := range strings.SplitSeq(strings.ReplaceAll(text, "\\\n", " "), "\n") {
		var needs string
		recipe, isRecipe := strings.CutPrefix(line, "\t")
		if !isRecipe {
			line, _, _ = strings.Cut(line, "#")
			names, rest, isRule := strings.Cut(line, ":")
			if needs, recipe, _ = strings.Cut(strings.TrimPrefix(rest, ":"), ";"); !isRule || strings.Contains(names+needs, "=") {
				continue
			}
			targets = strings.Fields(names)
		}
		for _, target := range targets {
			rules[target] = makeRule{append(rules[target].needs, strings.Fields(needs)...), append(rules[target].recipe, recipe)}
		}
	}
	return rules
}

// makeCommand returns nil unless the target runs something that can fail.
func (s *projectFacts) makeCommand(target string) []string {
	found := s.existing(makefiles...)
	if len(found) == 0 {
		return nil
	}
	rules := makeRules(s.text(found[0]))
	if _, ignoresErrors := rules[".IGNORE"]; ignoresErrors || !makeCanFail(rules, target) {
		return nil
	}
	// Beside a folder of its name, a target that is not phony is up to date, and passes unrun.
	if _, err := os.Stat(s.tree.Absolute(target)); err == nil && !slices.Contains(rules[".PHONY"].needs, target) {
		return []string{"make", "-B", target}
	}
	return []string{"make", target}
}

func makeCanFail(rules map[string]makeRule, target string) bool {
	rule := rules[target]
	delete(rules, target) // targets may need each other
	hasRecipe := false
	for _, line := range rule.recipe {
		line = strings.TrimLeft(line, "@+ \t")
		hasRecipe = hasRecipe || line != ""
		if !strings.HasPrefix(line, "-") && canFail(line, func([]string) bool { return true }) {
			return true
		}
	}
	// Under a recipe that cannot fail, a prerequisite such as `build` is no test.
	return slices.ContainsFunc(rule.needs, func(need string) bool {
		return (!hasRecipe || strings.Contains(need, "test")) && makeCanFail(rules, need)
	})
}
