package engine_test

import (
	"context"
	"errors"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/hc/hc/engine"
)

const twoFaults = `-- pyproject.toml --
-- shop.py --
class Cart:
    def total(self): ...

Cart().sum()
print(nowhere)
`

func TestEveryDocumentedQueryRuns(t *testing.T) {
	relations, err := engine.Schema(engine.Options{}, "")
	if err != nil {
		t.Fatal(err)
	}
	var statements []string
	for _, relation := range relations {
		// Nothing is quoted here, as no name may be a reserved word.
		var columns []string
		for _, column := range relation.Columns {
			columns = append(columns, column.Name)
		}
		statements = append(statements, "SELECT "+strings.Join(columns, ", ")+" FROM "+relation.Name)
		statements = append(statements, relation.Examples...)
	}
	page, err := os.ReadFile("../docs/sql.md")
	if err != nil {
		t.Fatal(err)
	}
	blocks := regexp.MustCompile("(?s)```sql\n(.*?)```").FindAllStringSubmatch(string(page), -1)
	if len(blocks) == 0 {
		t.Error("docs/sql.md has no example")
	}
	for _, block := range blocks {
		statements = append(statements, block[1])
	}
	opts := unpack(t, []byte(twoFaults), "").options(t, "")
	for _, statement := range statements {
		if _, err := engine.Query(t.Context(), opts, statement); err != nil {
			t.Errorf("%s: %v", statement, err)
		}
	}
}

func TestEveryColumnIsDescribed(t *testing.T) {
	relations, err := engine.Schema(engine.Options{}, "")
	if err != nil {
		t.Fatal(err)
	}
	for _, relation := range relations {
		for _, column := range relation.Columns {
			if relation.Doc == "" || column.Doc == "" {
				t.Errorf("%s.%s has no description", relation.Name, column.Name)
			}
		}
	}
}

func TestPathsInSeveralProjectsAreRelativeToTheFolderThatHoldsThem(t *testing.T) {
	s := unpack(t, []byte(`-- a/pyproject.toml --
-- a/shop.py --
nowhere
-- b/pyproject.toml --
-- b/shop.py --
nowhere
`), "")
	report := verify(t, s.options(t, ""), "b/shop.py", "a/shop.py")
	var files []string
	for _, f := range report.Findings {
		files = append(files, f.File)
	}
	if got := strings.Join(files, " "); got != "a/shop.py b/shop.py" || report.Summary.Root != s.root || report.Summary.FilesChecked != 2 {
		t.Errorf("findings in %s; summary %+v", got, report.Summary)
	}
}

func TestAFingerprintSurvivesMovedLines(t *testing.T) {
	before := verify(t, unpack(t, []byte(twoFaults), "").options(t, "")).Findings
	after := verify(t, unpack(t, []byte(strings.Replace(twoFaults, "\n\n", "\n    def summ(self): ...\n\n\n", 1)), "").options(t, "")).Findings
	if len(before) != 2 || len(after) != 2 || before[0].Fingerprint == before[1].Fingerprint {
		t.Fatalf("before %v, after %v", before, after)
	}
	for i := range before {
		if before[i].Line == after[i].Line || before[i].Fingerprint != after[i].Fingerprint {
			t.Errorf("before %s, after %s", asJSON(t, before[i]), asJSON(t, after[i]))
		}
	}
}

func TestBadOptionsAndCancelling(t *testing.T) {
	for want, opts := range map[string]engine.Options{"workers": {Workers: -1}, "confidence": {MinConfidence: "low"}} {
		if _, err := engine.Verify(t.Context(), opts); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: %v", opts, err)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := engine.Verify(ctx, unpack(t, []byte(twoFaults), "").options(t, "")); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
