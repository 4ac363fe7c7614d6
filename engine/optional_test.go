package engine_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/hc/hc/engine"
	"github.com/hc/hc/queries"
)

func TestOptionalRules(t *testing.T) {
	forEachArchive(t, "optional", realEnvironment(t), func(t *testing.T, s *sample) {
		name, opts := filepath.Base(t.Name()), s.options(t, engine.High)
		all := verify(t, opts, ".")
		checkMarkers(t, s, all.Findings)
		for _, file := range all.Files {
			sameFindings(t, file+" alone", verify(t, opts, file).Findings, only(all.Findings, func(f engine.Finding) bool { return f.File == file }))
		}
		sameFindings(t, "its view", queryFindings(t, opts, []queries.Rule{{Name: name}}), all.Findings)
		if err := os.Remove(filepath.Join(s.root, "pyproject.toml")); err != nil {
			t.Fatal(err)
		}
		sameFindings(t, "when it is off", verify(t, opts, ".").Findings, nil)
	})
}

func TestEachOptionalRuleIsPublicTestedAndListed(t *testing.T) {
	page := readFile(t, "../docs/rules.md")
	for _, name := range queries.OptionalNames() {
		text, _ := queries.OptionalText(name)
		if helper := regexp.MustCompile(`(?i)(FROM|JOIN)\s+_\w+`).FindString(text); helper != "" {
			t.Errorf("%s reads a helper table: %s", name, helper)
		}
		if !strings.Contains(readFile(t, "../testdata/optional/"+name+".txtar"), "# want: "+name) {
			t.Errorf("the case of %s wants no finding", name)
		}
		if !strings.Contains(page, "| `"+name+"` |") {
			t.Errorf("docs/rules.md does not list %s", name)
		}
	}
}
