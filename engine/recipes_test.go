package engine_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/hc/hc/engine"
)

func readFile(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func TestRecipesGiveTheirAnswers(t *testing.T) {
	s := unpack(t, []byte(readFile(t, "../testdata/recipes.txtar")), realEnvironment(t))
	page := readFile(t, "../docs/recipes.md")
	recipes := regexp.MustCompile("(?s)### ([^\n]+)\n.*?```sql\n(.*?)```").FindAllStringSubmatch(page, -1)
	if len(recipes) < 25 {
		t.Errorf("docs/recipes.md has %d recipes", len(recipes))
	}
	for _, recipe := range recipes {
		heading, statement := recipe[1], recipe[2]
		t.Run(heading, func(t *testing.T) {
			result, err := engine.Query(t.Context(), s.options(t, ""), statement)
			if err != nil {
				t.Fatal(err)
			}
			got := ""
			for _, row := range result.Rows {
				got += fmt.Sprintln(row)
			}
			if want := readFile(t, filepath.Join(s.root, "answers", heading)); got != want {
				t.Errorf("got\n%swant\n%s", got, want)
			}
			if strings.Contains(statement, "AS message") {
				write(t, filepath.Join(s.root, ".hc", "rules", "recipe.sql"), []byte(statement))
				if report := verify(t, s.options(t, "")); report.Summary.ByKind["recipe"] != len(result.Rows) {
					t.Errorf("as a rule it gives %v", report.Findings)
				}
			}
		})
	}
}
