package engine_test

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hc/hc/engine"
	"github.com/hc/hc/queries"
)

// rowsAndNotices prints each row on a line.
func rowsAndNotices(t *testing.T, s *engine.Snapshot, statement string) (rows string, notices []string) {
	t.Helper()
	result, err := s.Query(t.Context(), statement)
	if err != nil {
		t.Fatalf("%s: %v", statement, err)
	}
	for _, row := range result.Rows {
		rows += fmt.Sprintln(row)
	}
	return rows, result.Notices
}

func fromMatches(query string) string { return " FROM syntax_matches(" + queries.Quote(query) + ") m " }

func TestSyntaxMatches_TheManualsExamples(t *testing.T) {
	archive, page := readFile(t, "../testdata/structural-search.txtar"), readFile(t, "../docs/structural-search.md")
	examples := regexp.MustCompile("(?s)### ([^\n]+)\n.*?```sql\n(.*?)```").FindAllStringSubmatch(page, -1)
	if len(examples) != strings.Count(archive, "-- answers/") {
		t.Fatalf("the page has %d examples", len(examples))
	}
	s, opts := openArchive(t, archive)
	for _, example := range examples {
		got, _ := rowsAndNotices(t, s, example[2])
		if want := readFile(t, filepath.Join(opts.Dir, "answers", example[1])); got != want {
			t.Errorf("%s: got\n%swant\n%s", example[1], got, want)
		}
		if strings.Contains(example[2], "AS message") {
			write(t, filepath.Join(opts.Dir, ".hc", "rules", "shape.sql"), []byte(example[2]))
			if report := verify(t, opts, "shop/client.py"); report.Summary.ByKind["shape"] != strings.Count(got, "\n") {
				t.Errorf("%s: as a rule it gives %v", example[1], report.Findings)
			}
		}
	}
}

func TestSyntaxMatches_PlacesAreThoseOfOtherTables(t *testing.T) {
	const code = "def f():\n\treturn 'é', len(\n\t\t'ñ'), abs(1)\n"
	s, _ := openArchive(t, "-- plain.py --\n#\n"+code+
		"-- bom.py --\n\xef\xbb\xbf#\n"+code+
		"-- crlf.py --\n"+strings.ReplaceAll("#\n"+code, "\n", "\r\n")+
		"-- latin.py --\n# coding: latin-1\n"+strings.NewReplacer("é", "\xe9", "ñ", "\xf1").Replace(code)+
		"-- cells.ipynb --\n# %%\n%matplotlib inline\n# %%\n"+code+
		"-- cr.py --\n"+strings.ReplaceAll("#\n"+code, "\n", "\r"))
	for _, file := range []string{"plain.py", "bom.py", "crlf.py", "latin.py", "cells.ipynb", "cr.py"} {
		got, notices := rowsAndNotices(t, s, "SELECT m.line, m.col, m.end_line, m.end_col, m.text, c.callee"+fromMatches("(call) @call")+
			"JOIN call_sites c USING (file, line, col) WHERE m.file = '"+file+"' ORDER BY m.line")
		if want := "[3 14 4 7 len(\n\t\t'ñ') builtins.len]\n[4 9 4 15 abs(1) builtins.abs]\n"; got != want || len(notices) > 0 {
			t.Errorf("%s: got %q and %q", file, got, notices)
		}
	}
}

func TestSyntaxMatches_ActsAsATable(t *testing.T) {
	s, _ := openArchive(t, "-- a.py --\nlen(abs(1))\nx.y()\n(lambda: 1)()\n-- b.py --\nprint(len('é'), abs(2))\n")
	function := "syntax_matches('(call function: (identifier) @name) @call')"
	result, err := s.Query(t.Context(), "SELECT * FROM "+function)
	if err != nil || !slices.Equal(result.Columns, strings.Fields("file line col end_line end_col match_id capture text")) || len(result.Rows) != 10 {
		t.Fatal(result, err)
	}
	var constants []string
	for _, row := range result.Rows {
		row[7] = queries.Quote(row[7].(string))
		constants = append(constants, fmt.Sprintf("SELECT '%s' file, %d line, %d col, %d end_line, %d end_col, %d match_id, '%s' capture, %s text", row...))
	}
	for _, statement := range []string{
		"SELECT * FROM {} m JOIN call_sites c USING (file, line, col)",
		"SELECT c.callee, M.text FROM call_sites c JOIN {} M ON M.file = c.file AND M.col = c.col",
		"SELECT c.line, c.col, m.text FROM call_sites c LEFT JOIN {} m USING (file, line, col)",
		"SELECT c.line FROM call_sites c LEFT JOIN {} m ON m.file = c.file AND m.line = c.line WHERE m.text IS NULL",
		"SELECT c.line, m.text FROM {} m RIGHT JOIN call_sites c ON m.file = c.file AND m.line = c.line AND m.col = c.col",
		"SELECT a.text, b.text, c.callee FROM {} a JOIN {} b USING (match_id) JOIN call_sites c ON c.file = b.file AND c.col = b.col WHERE a.capture < b.capture",
		"SELECT a.text, b.text FROM {} a, {} b WHERE a.file = b.file AND a.col < b.col AND b.end_col <= a.end_col",
		"SELECT line, col FROM call_sites c WHERE NOT EXISTS (SELECT 1 FROM {} m WHERE m.file = c.file AND m.line = c.line)",
		"SELECT text FROM {} m WHERE EXISTS (SELECT 1 FROM call_sites c WHERE c.col = m.col AND c.file = m.file AND c.name = 'abs')",
		"SELECT text, (SELECT count(*) FROM {} n WHERE n.file = m.file AND n.col > m.col) FROM {} m",
		"SELECT name FROM call_sites WHERE name IN (SELECT text FROM {} m)",
		"SELECT file, count(*), max(text) FROM {} m JOIN files USING (file) GROUP BY file",
		"SELECT text FROM {} m JOIN files USING (file) UNION SELECT module FROM files JOIN {} n USING (file)",
		"WITH m AS (SELECT text, module FROM {} n JOIN files USING (file)) SELECT a.text, b.text FROM m a JOIN m b USING (module)",
		"WITH RECURSIVE r (id) AS (SELECT 1 UNION SELECT m.match_id + 1 FROM r JOIN {} m ON m.match_id = r.id) SELECT id FROM r",
	} {
		sorted := func(table string) []string {
			rows, _ := rowsAndNotices(t, s, strings.ReplaceAll(statement, "{}", table))
			return slices.Sorted(strings.Lines(rows))
		}
		if got, want := sorted(function), sorted("("+strings.Join(constants, " UNION ALL ")+")"); len(got) == 0 || !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", statement, got, want)
		}
	}
}

func TestSyntaxMatches_NotebooksShowOnlyWhatWasWritten(t *testing.T) {
	s, _ := openArchive(t, "-- a.ipynb --\n# %%\n!ls\nfiles = !ls\n%time len('😀'), abs(1)\n# %%\ndef (\n# %%\n  pass\n")
	got, notices := rowsAndNotices(t, s, "SELECT line, col, text"+fromMatches("[(pass_statement) (identifier)] @node"))
	if got != "[2 1 files]\n[3 7 len]\n[3 17 abs]\n[5 3 pass]\n" || !slices.Equal(notices, []string{"syntax_matches may miss matches in a.ipynb: line 4 has a syntax error"}) {
		t.Errorf("got %q and %q", got, notices)
	}
}

func TestSyntaxMatches_Predicates(t *testing.T) {
	s, _ := openArchive(t, "-- a.py --\n# a\n# b1\ndef ab(): ...\n# a\n# a\ndef aa(): ...\n# c\ndef c(): ...\n-- b.py --\ndef none(): ...\n")
	for predicate, want := range map[string]string{
		`#eq? @name "c"`: "c", `#not-eq? @name "c"`: "ab aa none", `#eq? @name c`: "c", `#eq? @name @name`: "ab aa c none",
		`#any-of? @name "c" "none"`: "c none", `#not-any-of? @name "c" "none"`: "ab aa",
		`#match? @name "^a"`: "ab aa", `#not-match? @name "^a"`: "c none",
		`#eq? @comment "# a"`: "aa none", `#any-eq? @comment "# a"`: "ab aa", `#any-not-eq? @comment "# a"`: "ab c",
		`#any-match? @comment "\\d"`: "ab", `#any-not-match? @comment "[ab]"`: "c", `#eq? @name @comment`: "",
	} {
		got, _ := rowsAndNotices(t, s, "SELECT text"+fromMatches("((comment)* @comment . (function_definition name: (_) @name) ("+predicate+"))")+"WHERE capture = 'name'")
		if got = strings.Join(strings.Fields(strings.NewReplacer("[", "", "]", "").Replace(got)), " "); got != want {
			t.Errorf("%s: got %q, want %q", predicate, got, want)
		}
	}
}

func TestSyntaxMatches_BadQueries(t *testing.T) {
	s, _ := openArchive(t, "-- a.py --\nx = 1\n")
	for query, want := range map[string]string{
		"":                                     "is empty",
		"; only a comment":                     "is empty",
		"; é\n(call) @a ; \"\n  (cal) @b":      `line 3, column 4: Python's grammar has no node "cal"`,
		`((_) @a (#eq? @a "éé")) (call f: _)`:  `line 1, column 31: Python's grammar has no field "f"`,
		"(call @a":                             `column 7: unexpected "@a"`,
		"(call (_) @a":                         "column 13: it ends too soon",
		"(integer (call)) @a":                  "column 10: Python's grammar never has",
		`((_) @a (#eq? @b "x"))`:               "column 16: nothing before this is captured as @b",
		`((_) @a (#contains? @a "x"))`:         "column 10: unknown predicate #contains?",
		`((_) @a (#set! key "x"))`:             "unknown predicate #set!",
		`((_) @a (#is? local))`:                "unknown predicate #is?",
		`((_) @a (.contains? @a "x"))`:         "unknown predicate",
		`((_) @a (#eq? @a))`:                   "column 10: #eq? takes a capture, and",
		`((_) @a (#match? @a @a))`:             "#match? takes a capture and one string",
		`((_) @a (#any-of? "x" "y"))`:          "#any-of? takes a capture and some strings",
		`((_) @a (#match? @a "("))`:            "column 21: error parsing regexp",
		`((_) @a (#match? @a "\d"))`:           "column 22: tree-sitter would drop this backslash",
		`(identifier) @a (#eq? @a "x")`:        "column 17: a predicate names a capture of another pattern",
		"(call) @a (lambda)":                   "column 11: this pattern captures nothing",
		"(call) @a @b @c @d":                   "column 17: a node can have 3 captures",
		"(module ((comment)? @a)*)":            "column 24: this repeats a part that may match nothing",
		"(module [(comment)* @a (call)]+)":     "this repeats",
		"(_ (call)? @a)*":                      "column 15: a node with children can be repeated only inside",
		"([(expression (call)*)] @a)+":         "can be repeated only inside",
		"(module (comment)?+ @a)":              "this repeats",
		strings.Repeat("(", 100_000) + "_) @a": "may have 2000",
	} {
		if _, err := s.Query(t.Context(), "SELECT 1"+fromMatches(query)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40s: got %v, want %s", query, err, want)
		}
	}
}

func TestSyntaxMatches_NamesTheFilesThatItCannotReadWhole(t *testing.T) {
	s, opts := openArchive(t, "-- pyproject.toml --\n[tool.hc]\nexclude = ['left.py']\n-- left.py --\ndef (\nf()\n"+
		"-- newer.py --\nf()\nclass Box[T = int]: ...\n-- older.py --\nprint 'x'\nf()\n-- cut.ipynb --\n{\n"+
		"-- comments.py --\nif x:\n    f()\n"+strings.Repeat("    # old code, and much of it\n", 500))
	got, notices := rowsAndNotices(t, s, "SELECT file, line"+fromMatches("(call) @call")+"WHERE file IN (SELECT file"+fromMatches("(_) @node")+")")
	want := []string{"cut.ipynb: ", "newer.py: tree-sitter's grammar cannot read line 2", "older.py: line 1 has a syntax error"}
	if got != "[comments.py 2]\n[newer.py 1]\n[older.py 2]\n" || !slices.EqualFunc(notices, want, strings.Contains) {
		t.Errorf("got %q and %q", got, notices)
	}
	if _, notices := rowsAndNotices(t, s, "SELECT 1"); len(notices) > 0 {
		t.Errorf("the next statement has %q", notices)
	}
	for _, scope := range []string{"", "-- scope: file\n"} {
		write(t, filepath.Join(opts.Dir, ".hc", "rules", "calls.sql"), []byte(scope+"SELECT file, line, 'A call.' AS message"+fromMatches("(call) @call")))
		if sum := verify(t, opts, "newer.py").Summary; sum.ByKind["calls"] != 1 || !slices.EqualFunc(sum.Notices, want[1:2], strings.Contains) {
			t.Errorf("a rule gives %v and %q", sum.ByKind, sum.Notices)
		}
	}
}

func TestSyntaxMatches_Limits(t *testing.T) {
	opts := unpack(t, []byte("-- a.py --\nx = ["+strings.Repeat("1, ", 3000)+"]\n"), "").options(t, "")
	// This one works for minutes inside tree-sitter, and gives no match meanwhile.
	endless := "SELECT count(*)" + fromMatches("(list (_) @a (_) @b (_) @c (string))")
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	if _, err := engine.Query(ctx, opts, endless); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("cancelling gives %v", err)
	}
	opts.QueryMemory = 1 << 20
	// The rows of one call fit, and those of three do not. So this also shows that a call is worked out once.
	count := func(capture string) string { return "(SELECT count(*)" + fromMatches("(integer) @"+capture) + ")" }
	if result, err := engine.Query(t.Context(), opts, "SELECT "+count("a")+"+"+count("a")+"+"+count("a")); err != nil || fmt.Sprint(result.Rows) != "[[9000]]" {
		t.Errorf("one query three times gives %v, %v", result, err)
	}
	if _, err := engine.Query(t.Context(), opts, "SELECT "+count("a")+"+"+count("b")+"+"+count("c")); err == nil || !strings.Contains(err.Error(), "memory limit") {
		t.Errorf("three queries give %v", err)
	}
	opts.QueryMemory, opts.QueryTimeout = 0, 100*time.Millisecond
	if _, err := engine.Query(t.Context(), opts, endless); err == nil || !strings.Contains(err.Error(), "time limit") {
		t.Errorf("the time limit gives %v", err)
	}
}
