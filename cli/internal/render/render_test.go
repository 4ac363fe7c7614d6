package render

import (
	"encoding/csv"
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/hc/hc/engine"
)

func same(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func TestReportPrintsEachKindOfEvidence(t *testing.T) {
	report := &engine.Report{Status: engine.Fail, Findings: []engine.Finding{
		{Kind: "invented_api", File: "a.py", Line: 1, Message: "m", Confidence: engine.High, Action: "revise", Evidence: json.RawMessage(
			`{"zone_id": 7, "available_attributes": ["x", "y"], "available_methods": [], "did_you_mean": "x", "is_call": false, "note": "a\u001b[2J"}`)},
		{Kind: "wrong_call", File: "b\n.py", Line: 2, Message: "100%d", Confidence: engine.Deterministic, Action: "revise", Evidence: json.RawMessage(
			`{"actual": "2", "expected": "1", "signature": "f(a)", "defined_at": "c.py:3", "did_you_mean": "f", "is_call": true}`)},
		{Kind: "syntax_error", File: "b\n.py", Line: 3, Message: "m", Confidence: engine.Deterministic, Action: "inspect"},
	}, Summary: engine.Summary{NotChecked: []engine.NotChecked{{File: "big.py", Reason: "too big"}}}}
	same(t, Report(report, false), `✗ verification failed — 3 issue(s) in 2 files

  [invented_api] a.py:1
  m
  did you mean: x?
  available attributes:
    - x
    - y
  note: a\x1b[2J
  zone id: 7
  confidence: high · action: revise

  [wrong_call] b\n.py:2
  100%d
  did you mean: f()?
  expected: 1
  actual:   2
  signature: f(a)
  defined at: c.py:3
  confidence: deterministic · action: revise

  [syntax_error] b\n.py:3
  m
  confidence: deterministic · action: inspect

  [not checked] big.py
  too big
`)
	if !strings.HasPrefix(Report(report, true), "\x1b[31m✗") {
		t.Error("no colour")
	}
}

func TestResultFormats(t *testing.T) {
	result := &engine.Result{Columns: []string{"a", "a", "=j"}, Rows: [][]any{
		{"名前", int64(-1), json.RawMessage(`{"k":[1]}`)},
		{" =1+1\t<", json.Number("-1.5"), nil},
	}}
	same(t, Table(result), `a         a     =j
--------  ----  ---------
名前      -1    {"k":[1]}
 =1+1\t<  -1.5  NULL
(2 row(s))
`)
	text, err := CSV(result, false)
	same(t, text, "a,a,'=j\n名前,-1,\"{\"\"k\"\":[1]}\"\n' =1+1\t<,-1.5,\n")
	objects, jsonErr := JSON(Objects(result))
	same(t, strings.Join(strings.Fields(objects), ""), `[{"a":"名前","a_2":-1,"=j":{"k":[1]}},{"a":"=1+1\t<","a_2":-1.5,"=j":null}]`)
	if err != nil || jsonErr != nil {
		t.Error(err, jsonErr)
	}
}

func FuzzTextStaysText(f *testing.F) {
	for _, seed := range []string{"", "plain é", "\x1b]0;title\a", "a\u202eb\u2028", "\x7f\u009b", "\xff\"", "=cmd()", "\r@x", "\n-1"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if escaped := Escape(text); !utf8.ValidString(escaped) || strings.ContainsFunc(escaped, unsafe) {
			t.Errorf("Escape gave %q", escaped)
		}
		var decoded string
		encoded, err := JSON(text)
		if err != nil || json.Unmarshal([]byte(encoded), &decoded) != nil || decoded != string([]rune(text)) ||
			strings.ContainsFunc(strings.TrimSuffix(encoded, "\n"), unsafe) {
			t.Errorf("JSON gave %q, %v", encoded, err)
		}
		sheet, err := CSV(&engine.Result{Columns: []string{"c"}, Rows: [][]any{{text}}}, false)
		records, readErr := csv.NewReader(strings.NewReader(sheet)).ReadAll()
		if err != nil || readErr != nil || len(records) != 2 || strings.IndexAny(strings.TrimSpace(records[1][0]), "=+-@") == 0 {
			t.Errorf("CSV gave %q, %v, %v", sheet, err, readErr)
		}
	})
}
