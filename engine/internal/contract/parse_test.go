package contract

import (
	"encoding/json"
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/hc/hc/engine/internal/ledger"
)

const validTask = `{"$schema": "x", "// note": 1, "task_id": " T ", "intent": "Work",
"constraints": [{"paths": ["a"], "_why": []}],
"done_when": [{"id": "c", "command": ["true"], "x-owner": null, "expect_exit": 2.0},
{"id": "q", "query": "select 1", "expect": "empty"}]}`

func TestDefaultsAndComments(t *testing.T) {
	want := &Terms{
		TaskID: "T", Intent: "Work", Constraints: []Constraint{{Kind: pathsUnchanged, Paths: []string{"a"}}},
		DoneWhen: []Check{{ID: "c", Command: []string{"true"}, ExpectExit: 2, MayGo: []string{}}, {ID: "q", Command: []string{}, MayGo: []string{}, Query: "select 1", Expect: "empty"}},
	}
	if got, err := parse([]byte(validTask)); err != nil || !reflect.DeepEqual(got, want) || got.validate() != nil {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestMistakesAreRefusedByNameAndPosition(t *testing.T) {
	for _, c := range [][3]string{
		{`"done_when"`, `"doneWhen"`, `unknown_field: doneWhen at line 3, column 1: unknown key "doneWhen"; did you mean "done_when"?`},
		{`"paths"`, `"path"`, `constraints[0].path at line 2, column 18: unknown key "path"; did you mean "paths"?`},
		{`"x-owner"`, `"zzz"`, "use one of id, command"},
		{`["a"]`, `"a"`, `bad_field: constraints[0].paths at line 2, column 18: must be an array of strings, not "a"`},
		{`["true"]`, `"make test"`, `["sh", "-c", "make test"]`},
		{`["true"]`, `["sleep", 1]`, "done_when[0].command[1] at line 3, column 48: must be a string, not 1"},
		{`["true"]`, `[null]`, "not null"},
		{`["true"]`, `["a\u0000"]`, "NUL"},
		{`"x-owner": null`, `"human": "false"`, "must be true or false"},
		{"2.0", "1.5", "must be a whole number"},
		{`"x-owner": null`, `"expect": "empty"`, "belongs with a query"},
		{`"x-owner": null`, `"query": "select 1"`, "cannot also have command"},
		{`"x-owner": null`, `"id": "d"`, `bad_json: line 3, column 48: the key "id" is repeated`},
		{`"empty"`, `"no_new_row"`, `did you mean "no_new_rows"?`},
		{`, "expect": "empty"`, "", "needs an expect"},
		{`" T "`, `"a\nb"`, "must be one line"},
		{`"_why": []`, `"kind": "changes_only"`, `did you mean "changes_only_in"?`},
		{validTask, "[]", "the top level at line 1, column 1: must be an object"},
		{"Work", strings.Repeat("x", MaxTaskBytes), "larger than 1 MiB"},
	} {
		terms, err := parse([]byte(strings.Replace(validTask, c[0], c[1], 1)))
		if err == nil {
			err = terms.validate()
		}
		if err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%.40s gives %v, want %s", c[1], err, c[2])
		}
	}
}

func FuzzATaskIsRefusedOrReadsBackTheSame(f *testing.F) {
	f.Add([]byte(validTask))
	f.Add([]byte("\xff\xfe{\x00}\x00"))
	f.Fuzz(func(t *testing.T, text []byte) {
		terms, err := parse(text)
		if err == nil {
			err = terms.validate()
		}
		if err != nil {
			if !errors.As(err, new(*ledger.Refusal)) {
				t.Errorf("%v is no refusal", err)
			}
			return
		}
		written, _ := json.Marshal(terms)
		if again, err := parse(written); len(written) <= MaxTaskBytes && !reflect.DeepEqual(again, terms) {
			t.Errorf("%s reads back as %+v, %v", written, again, err)
		}
	})
}

func TestTheScriptsOfACommand(t *testing.T) {
	fileOf := func(word string) string {
		if word = strings.TrimPrefix(word, "./"); slices.Contains([]string{"a.sh", "b.py"}, word) {
			return word
		}
		return ""
	}
	for command, want := range map[string]string{
		"./a.sh,b.py":                        "a.sh",
		"/usr/bin/python3.13,-W,error,b.py":  "b.py",
		"uv,run,--frozen,b.py":               "b.py",
		"timeout,60,env,A=1,python,b.py":     "b.py",
		"bash,-ec,. ./a.sh && python 'b.py'": "a.sh b.py",
		"python,-m,pytest,b.py":              "",
		"uv,run,pytest,b.py":                 "",
		"python,-u,elsewhere.py,b.py":        "",
		"sh,-c,cat a.sh":                     "",
		"sh,-c":                              "",
		"cat,a.sh":                           "",
	} {
		if got := strings.Join(scriptsIn(strings.Split(command, ","), fileOf), " "); got != want {
			t.Errorf("%s runs %q, want %q", command, got, want)
		}
	}
}
