package checker

import (
	"fmt"
	"strings"
	"testing"
)

// Each output holds an alarm on line 3, then reports that are none.
var outputs = map[string]string{
	"ty": "p/a.py:3:9: error[missing-attribute] Object of type `C` has no attribute `x`\n" +
		"p/a.py:4:9: error[missing-union-attribute] Attribute `x` is not defined on `None` in union `C | None`\n" +
		"p/a.py:5:1: error[invalid-assignment] Object of type `int` is not assignable\nFound 3 diagnostics\n",
	"pyrefly": "ERROR p/a.py:3:9-4:2: Object of class `C` has no attribute `x` [missing-attribute]\n" +
		"ERROR p/a.py:4:9-12: Object of class `NoneType` has no attribute `x` [missing-attribute]\n" +
		" WARN p/a.py:5:1-4: `f` is deprecated [deprecated]\n",
	"mypy": "p/a.py:3: error: \"C\" has no attribute \"x\"  [attr-defined]\np/a.py:3: note: See elsewhere\n" +
		"p/a.py:4: error: \"None\" has no attribute \"x\"  [attr-defined]\n" +
		"p/a.py:5: error: Incompatible types in assignment  [assignment]\n",
	"pylint": "************* Module p.a\np/a.py:3:4: E1101: Instance of 'C' has no 'x' member (no-member)\n" +
		"p/a.py:4:4: E1101: Instance of 'NoneType' has no 'x' member (no-member)\n" +
		"p/a.py:5:4: E0602: Undefined variable 'NoneSuch' (undefined-variable)\n",
	"pyright": `{"generalDiagnostics": [
		{"file": "/r/p/a.py", "range": {"start": {"line": 2}}, "message": "Attribute \"x\" is unknown"},
		{"file": "/r/p/a.py", "range": {"start": {"line": 3}}, "message": "\"x\" is not a known attribute of \"None\""},
		{"file": "/r/p/a.py", "range": {"start": {"line": 4}}, "message": "Cannot assign: attribute \"x\" is unknown"}]}`,
}

func TestPeersReportsAreRead(t *testing.T) {
	for name, output := range outputs {
		peer, err := FindPeer(name)
		if err != nil {
			t.Fatal(err)
		}
		reports, err := peer.read("/r", []byte(output))
		got := ""
		for _, report := range reports {
			got += fmt.Sprintln(report.Place, report.Alarm)
			// An invention shifts the columns of its line, which must not make an old report seem new.
			if strings.Contains(report.Message, "9") {
				t.Errorf("%s: the message keeps a column: %s", name, report.Message)
			}
		}
		if want := "p/a.py:3 true\np/a.py:4 false\np/a.py:5 false\n"; got != want || err != nil {
			t.Errorf("%s: got\n%serror %v", name, got, err)
		}
	}
}

func FuzzPeersOutput(f *testing.F) {
	for name, output := range outputs {
		f.Add(name, output)
	}
	f.Fuzz(func(t *testing.T, name, output string) {
		peer, err := FindPeer(name)
		if err != nil {
			return
		}
		reports, _ := peer.read("/r", []byte(output))
		for _, report := range reports {
			if report.File == "" || report.Alarm && strings.Contains(report.Message, "None") {
				t.Errorf("read %+v", report)
			}
		}
	})
}
