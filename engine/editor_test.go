package engine_test

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/hc/hc/engine"
)

const editorLibrary = `class Order:
    id: "OrderID"
    def total(self, *, discount=0, rounded=False): ...
class OrderID: ...
async def fetch() -> Order: ...
async def count() -> int: ...
async def rows() -> list[int]: ...
def cancel(order: OrderID): ...
def helper(): ...
`

// draftOf returns a project whose main.py exists only in the editor.
func draftOf(t *testing.T, text string) engine.Draft {
	s := unpack(t, []byte("-- pyproject.toml --\n-- lib.py --\n"+editorLibrary+"-- other.py --\ndef spare(): ...\n"+
		"-- pkg/__init__.py --\n-- pkg/child.py --\nx = 1\n"), "")
	path := filepath.Join(s.root, "main.py")
	return engine.Draft{Options: s.options(t, engine.Likely), Path: path, Buffers: map[string]string{path: text}}
}

func diagnose(t *testing.T, draft engine.Draft) []engine.Diagnostic {
	t.Helper()
	found, err := new(engine.Editor).Fixes(t.Context(), draft, func(engine.Range) bool { return true })
	if err != nil {
		t.Fatal(err)
	}
	return found
}

func applied(text string, edits ...engine.TextEdit) string {
	lines := strings.SplitAfter(text, "\n")
	offset := func(p engine.Position) int { return len(strings.Join(lines[:p.Line-1], "")) + p.ColUTF8 - 1 }
	for _, edit := range slices.Backward(edits) {
		text = text[:offset(edit.Start)] + edit.Text + text[offset(edit.End):]
	}
	return text
}

func TestRangesCoverWhatIsAtFault(t *testing.T) {
	for _, marked := range []string{
		"import os\nos.path.«joinn»('a')\n",
		"x = '😀é'; print(«größe»)\n",
		"if 1:\n\tprint(«ﬁle»)\n",
		"from lib import «nothing» as other\n",
		"import pkg.«gone».deeper\n",
		"import lib\nlib.Order().«total»(1, 2)\n",
		"from lib import helper\n«helper»(1)\n",
		"import lib\n«lib.Order(\n)»[0]\n",
		"from lib import Order\nfor x in «Order()»: ...\n",
		"import lib\nlib.cancel(«lib.Order()»)\n",
		"from lib import fetch\nasync def f():\n    «fetch»()\n",
		"import os\ngetattr(os, «'nope'»)\n",
		"x = 1 «oops» 2\n",
		"def f()«»\n    pass\n",
		"x = (1 «$»)\nimport os\nos.«nope»\n",
		"# coding: latin-1\nx = 'é'; «été»\n",
	} {
		plain := strings.NewReplacer("«", "", "»", "").Replace(marked)
		var edits []engine.TextEdit
		for _, d := range diagnose(t, draftOf(t, plain)) {
			edits = append(edits, engine.TextEdit{Range: engine.Range{Start: d.Start, End: d.Start}, Text: "«"}, engine.TextEdit{Range: engine.Range{Start: d.End, End: d.End}, Text: "»"})
		}
		if got := applied(plain, edits...); got != marked {
			t.Errorf("got\n%swant\n%s", got, marked)
		}
	}
}

func TestQuickFixes(t *testing.T) {
	const async = "from lib import *\nasync def f(xs):\n    "
	for _, c := range []struct{ title, before, after string }{
		{"Change", "import os\nos.path.joinn('a')\n", "import os\nos.path.join('a')\n"},
		{"Change", "value = 1\nprint('😀', valeu)\n", "value = 1\nprint('😀', value)\n"},
		{"Change", "import lib\nlib.Order().total(rounded=1, discuont=2)\n", "import lib\nlib.Order().total(rounded=1, discount=2)\n"},
		{"Change", "import lib\nlib.Order().total(discount=1, discuont=2)\n", ""},
		{"Change", "import lib, functools\nfunctools.partial(lib.cancel, ordr=2)\n", "import lib, functools\nfunctools.partial(lib.cancel, order=2)\n"},
		{"Change", "from lib import helpr\nhelpr()\ndef f(helpr): helpr()\n", "from lib import helper\nhelper()\ndef f(helpr): helpr()\n"},
		{"Change", "from lib import helpr as h\nh()\n", "from lib import helper as h\nh()\n"},
		{"Change", "from pkg.chilld import x\n", "from pkg.child import x\n"},
		{"Change", "import os\ngetattr(os, 'getcwdd')\n", "import os\ngetattr(os, 'getcwd')\n"},
		{"Change", "from unittest import mock\nmock.patch('lib.helpr')\n", "from unittest import mock\nmock.patch('lib.helper')\n"},
		{"Change", "import lib\nlib.cancel(lib.Order())\n", "import lib\nlib.cancel(lib.Order().id)\n"},

		{"Add `import", "os.getcwd()", "import os\nos.getcwd()"},
		{"Add `import", "#!/bin/python\n# coding: latin-1\nos.stat('é')\n", "#!/bin/python\n# coding: latin-1\nimport os\nos.stat('é')\n"},
		{"Add `import", "# Licence\n\n# On f.\n@id\ndef f(): os.sep\n", "# Licence\n\nimport os\n# On f.\n@id\ndef f(): os.sep\n"},
		{"Add `import", "'''Doc\n'''  # end\n\nos.sep\n", "'''Doc\n'''  # end\nimport os\n\nos.sep\n"},
		{"Add `import", "'Doc'\nfrom __future__ import (\n  annotations)\nos.sep\nimport re\n", "'Doc'\nfrom __future__ import (\n  annotations)\nimport os\nos.sep\nimport re\n"},
		{"Add `import", "'Doc'; x = (\n  os.sep)\n", "'Doc'; import os; x = (\n  os.sep)\n"},
		{"Add `import", "import pkg\npkg.child.x\n", "import pkg\nimport pkg.child\npkg.child.x\n"},
		{"Add `from", "import re\ndef f(): spare()\n", "import re\nfrom other import spare\ndef f(): spare()\n"},
		{"Add `from", "from lib import spare as s\n", "from other import spare as s\n"},
		{"Add `from", "def f():\n\tfrom lib import helper, spare\n", "def f():\n\tfrom other import spare\n\tfrom lib import helper\n"},
		{"Add `from", "if 1: from lib import spare, helper\n", "if 1: from other import spare; from lib import helper\n"},
		{"Add `from", "from lib import (\n  helper,  # why\n  spare,\n)\n", "from other import spare\nfrom lib import (\n  helper,  # why\n)\n"},

		{"Add `await", async + "fetch()\n", async + "await fetch()\n"},
		{"Add `await", async + "import lib; assert not lib.count()\n", async + "import lib; assert not await lib.count()\n"},
		{"Add `await", async + "return fetch().total()\n", async + "return (await fetch()).total()\n"},
		{"Add `await", async + "return (fetch()).id\n", async + "return (await fetch()).id\n"},
		{"Add `await", async + "return await fetch().id\n", async + "return await (await fetch()).id\n"},
		{"Add `await", async + "return (fetch() if xs else fetch()).id\n", async + "return (await (fetch() if xs else fetch())).id\n"},
		{"Add `await", async + "return rows()[0]\n", async + "return (await rows())[0]\n"},
		{"Add `await", async + "return 1 + count()\n", async + "return 1 + await count()\n"},
		{"Add `await", async + "return count() > 1\n", async + "return await count() > 1\n"},
		{"Add `await", async + "for x in rows(): ...\n", async + "for x in await rows(): ...\n"},
		{"Add `await", async + "o = fetch()\n    return o.id\n", async + "o = await fetch()\n    return o.id\n"},
		{"Add `await", async + "return [fetch().id for x in xs]\n", async + "return [(await fetch()).id for x in xs]\n"},
		{"Add `await", async + "return any(fetch().id for x in xs)\n", ""},
		{"Add `await", async + "return lambda: fetch().id\n", ""},
		{"Add `await", "from lib import *\ndef f():\n    fetch()\n", ""},
	} {
		draft, got := draftOf(t, c.before), ""
		found := diagnose(t, draft)
		if len(found) != 1 {
			t.Errorf("%d findings in\n%s", len(found), c.before)
			continue
		}
		if i := slices.IndexFunc(found[0].Fixes, func(fix engine.Fix) bool { return strings.HasPrefix(fix.Title, c.title) }); i >= 0 {
			got = applied(c.before, found[0].Fixes[i].Edits...)
		}
		if got != c.after {
			t.Errorf("%s\n%s\ngot\n%s\nwant\n%s", found[0].Message, c.before, got, c.after)
		}
	}
}

// TestEditorOnEveryCase holds an editor, with each file in a buffer, to what Verify says of the disk.
func TestEditorOnEveryCase(t *testing.T) {
	check := func(t *testing.T, s *sample) {
		s.since = ""
		var editor engine.Editor
		opts := s.options(t, engine.Likely)
		report := verify(t, opts, ".")
		want, ranges := map[string][]engine.Diagnostic{}, report.Ranges()
		for i, f := range report.Findings {
			if path := filepath.Join(report.Summary.Root, f.File); editor.Checks(path) {
				want[path] = append(want[path], engine.Diagnostic{Finding: f, Range: ranges[i]})
			}
		}
		for path, diagnostics := range want {
			content, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			text := string(content)
			draft := engine.Draft{Options: opts, Path: path, Buffers: map[string]string{path: text}}
			got := diagnose(t, draft)
			for i, d := range got {
				if d.Start == d.End && d.Kind != "syntax_error" {
					t.Errorf("%s:%d: the range is empty", d.File, d.Line)
				}
				for _, fix := range d.Fixes {
					checkFix(t, draft, d, fix, got)
				}
				got[i].Fixes = nil
			}
			if !reflect.DeepEqual(got, diagnostics) {
				t.Errorf("got %+v\nwant %+v", got, diagnostics)
			}
		}
	}
	forEachArchive(t, "rules", "", check)
	if *long {
		forEachArchive(t, "cases/caught", "", check)
		forEachArchive(t, "cases-libraries/rules", realEnvironment(t), check)
		forEachArchive(t, "cases-libraries/caught", realEnvironment(t), check)
	}
}

// checkFix wants a fix to take its finding away, and to leave a valid file valid.
func checkFix(t *testing.T, draft engine.Draft, d engine.Diagnostic, fix engine.Fix, before []engine.Diagnostic) {
	old := draft.Buffers[draft.Path]
	text := applied(old, fix.Edits...)
	line := d.Line + strings.Count(text, "\n") - strings.Count(old, "\n")
	draft.Buffers = map[string]string{draft.Path: text}
	isInvalid := func(d engine.Diagnostic) bool { return d.Kind == "syntax_error" }
	for _, after := range diagnose(t, draft) {
		if after.Line == line && after.Message == d.Message || isInvalid(after) && !slices.ContainsFunc(before, isInvalid) {
			t.Errorf("%s:%d: %s leaves: %s", d.File, d.Line, fix.Title, after.Message)
		}
	}
}
