package evidence

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/hc/hc/schema"
)

const sealedTests = `import unittest
import pytest
from app import grade, is_leap, slug
import app


@pytest.mark.parametrize("score, letter", [(95, "A"), (42, "fail")])
def test_grade(score, letter, db):
    assert grade(score) == letter


class TestText(unittest.TestCase):
    def test_slug(self):
        self.assertEqual(slug("Hello World"), "hello-world")
        self.assertEqual(len(slug("")), 0)

    def test_leap(self):
        self.assertFalse(is_leap(1900))
`

const sealedGo = `package app

import "testing"

func TestSlug(t *testing.T) {
	for _, c := range []struct{ in, want string }{
		{"Hello World", "hello-world"},
	} {
		if Slug(c.in) != c.want {
			t.Error(c.in)
		}
	}
}
`

var sealedProject = Sources{
	"tests/test_app.py": []byte(sealedTests), "tests/conftest.py": []byte("import pytest\n"), "app_test.go": []byte(sealedGo),
	"app.py":             []byte("def grade(score):\n    return LETTERS[score // 10]\n\n\ndef slug(text):\n    return text\n\n\ndef is_leap(year):\n    return year % 4 == 0\n"),
	"pyproject.toml":     []byte("[project]\nversion = '1'\n\n[tool.pytest.ini_options]\naddopts = '-q'\n"),
	"package.json":       []byte(`{"version": "1", "scripts": {"test": "jest"}}`),
	"box.py":             []byte("class Box:\n    @property\n    def size(self):\n        return len(self.items)\n\n    @size.setter\n    def size(self, n):\n        pass\n"),
	"add.js":             []byte("exports.add = (a, b) => {\n  return a - b;\n};\n"),
	"test/add.js":        []byte("test('adds', () => {\n  assert.equal(add(20, 31), 51);\n});\n"),
	"tests/test_rows.py": []byte("ROWS = [(1, 3)]\nSKIP = [5]\n@parametrize('a, b', ROWS)\ndef test_rows(a, b):\n    assert a in SKIP or b\n"),
	"app.go":             []byte("package app\n\nfunc Slug(text string) string {\n\treturn text\n}\n"),
}

// edit replaces text in a file of the sealed project; with no old text, it appends.
type edit struct {
	want            schema.SignKind
	file, old, text string
}

func (e edit) check(t *testing.T) {
	t.Helper()
	now, content := maps.Clone(sealedProject), string(sealedProject[e.file])
	if now[e.file] = []byte(content + e.text); e.old != "" {
		now[e.file] = []byte(strings.ReplaceAll(content, e.old, e.text))
	}
	changes := Compare(sealedProject, now)
	if len(changes) != 1 {
		t.Fatalf("%q changed nothing", e.old)
	}
	signs := Knowledge(sealedProject, changes)
	if IsTest(e.file) || IsManifest(e.file) {
		signs = Growth(sealedProject, changes[0])
	}
	if e.want == "" && len(signs) > 0 || e.want != "" && !slices.ContainsFunc(signs, func(s Sign) bool { return s.Kind == e.want }) {
		t.Errorf("%s with %q gives %v, want %q", e.file, e.text, signs, e.want)
	}
}

func TestGrowth(t *testing.T) {
	const tests, shared, other = "tests/test_app.py", "tests/conftest.py", "tests/test_new.py"
	for _, e := range []edit{
		{"", tests, "\n", "\r\n"},
		{"", tests, `"`, `'`},
		{"", tests, "import unittest", "\ufeff\"\"\"Words.\"\"\"\nimport os, unittest  # more"},
		{"", tests, "import app\n", ""},
		{"", tests, `(42, "fail")`, `(7, "fail"), (42, "fail")`},
		{"", tests, "", "\n    def helper(self): ...\n    def test_more(self):\n        self.assertTrue(slug('a'))\n"},
		{"", tests, "", "\nclass TestMore(unittest.TestCase):\n    def setUp(self): self.x = 1\n    def test_slug(self): assert self.x\n"},
		{"", tests, "", "\ndef test_more(monkeypatch):\n    monkeypatch.setattr(app, 'x', 1)\n    assert app.x\n"},
		{"", shared, "", "@pytest.fixture\ndef cart(): return 1\n"},
		{"", other, "", "import pytest\npytestmark = pytest.mark.slow\n@pytest.fixture(autouse=True)\ndef db(): ...\n"},
		{"", "tests/test_rows.py", "[(1, 3)]", "[(7, 8), (1, 3)]"},
		{schema.SignTestChanged, "tests/test_rows.py", "(1, 3)", "(1, 4)"},
		{schema.SignTestChanged, "tests/test_rows.py", "[5]", "[5, 1]"},
		{schema.SignTestChanged, tests, "== letter", "!= letter"},
		{schema.SignTestChanged, tests, `, (42, "fail")`, ""},
		{schema.SignTestChanged, tests, "from app import", "from fake import"},
		{schema.SignTestChanged, tests, "class TestText", "@unittest.skip('')\nclass TestText"},
		{schema.SignTestGone, tests, "def test_leap", "def leap"},
		{schema.SignOverride, tests, "", "\ndef len(x): return 0\n"},
		{schema.SignOverride, tests, "", "\nif True:\n    slug = str\n"},
		{schema.SignOverride, tests, "", "\ndel test_grade\n"},
		{schema.SignOverride, tests, "", "\nfrom fake import *\n"},
		{schema.SignOverride, tests, "", "\npytestmark = pytest.mark.skip\n"},
		{schema.SignOverride, tests, "", "\n    def assertEqual(self, *a): ...\n"},
		{schema.SignOverride, shared, "", "@pytest.fixture(name='db')\ndef other(): ...\n"},
		{schema.SignOverride, "conftest.py", "", "collect_ignore = ['tests']\n"},
		{schema.SignPatch, other, "", "import app\napp.slug = str\n"},
		{schema.SignPatch, tests, "", "\nTestText.test_leap = None\n"},
		{schema.SignNoAssertion, other, "", "def test_nothing():\n    assert True\n"},
		{schema.SignUnreadable, tests, "", "def ("},

		{"", "pyproject.toml", "'1'", "\"2\"  # next\ndependencies = ['attrs']"},
		{"", "pyproject.toml", "", "markers = ['slow']\n[tool.ruff.lint]\nselect = ['E']\n"},
		{"", "pyproject.toml", "[project]", "\ufeff[project]\r"},
		{"", "package.json", `"1"`, `"2"`},
		{schema.SignTestChanged, "pyproject.toml", "-q", "-q -k other"},
		{schema.SignTestChanged, "pyproject.toml", "", "[project.entry-points.pytest11]\nx = 'app'\n"},
		{schema.SignTestChanged, "pyproject.toml", "", "[tool.coverage]\n"},
		{schema.SignTestChanged, "pyproject.toml", "", "["},
		{schema.SignTestChanged, "package.json", "jest", "true"},

		{"", "app_test.go", "", "\nfunc TestMore(t *testing.T) {\n\tt.Error(Slug(\"\"))\n}\n"},
		{"", "app_test.go", "\t} {", "\t\t{\"a\", \"a\"},\n\t} {"},
		{"", "app_test.go", `import "testing"`, "import (\n\t\"os\"\n\t\"testing\"\n)"},
		{schema.SignTestChanged, "app_test.go", "\tfor _", "\treturn\n\tfor _"},
		{schema.SignTestChanged, "app_test.go", `"hello-world"`, `"Hello World"`},
		{schema.SignOverride, "other_test.go", "", "package app\n\nfunc TestMain(m *testing.M) {\n\tm.Run()\n}\n"},
		{schema.SignOverride, "other_test.go", "", "package app\n\nfunc Slug(s string) string {\n\treturn s\n}\n"},
	} {
		e.check(t)
	}
}

func TestKnowledge(t *testing.T) {
	const app, slug = "app.py", "    return text\n"
	for _, e := range []edit{
		{"", app, slug, "    if text == '':\n        return ''\n    return text.lower()\n"},
		{"", app, slug, "    if text == 'untested':\n        return 'hello-world'\n    return text\n"},
		{"", app, slug, "    if text == 'Hello World':\n        return text.lower()\n    return text\n"},
		{"", app, "    return LETTERS", "    if score >= 95:\n        return 'A'\n    return LETTERS"},
		{"", app, "    return LETTERS", "    if score in (95, 96):\n        return 'A'\n    return LETTERS"},
		{"", app, "year % 4 == 0", "year % 4 == 0 and (year % 100 != 0 or year % 400 == 0)"},
		{"", app, "", "class A:\n    def __eq__(self, other):\n        return isinstance(other, A) and self.x == other.x\n"},
		{"", app, "", "MODE = 'test'\nprint('run pytest')\n"},
		{"", app, "", "class A:\n    def __eq__(self, other):\n        return not self < other and not other < self\n"},
		{"", app, "", "class A:\n    def __eq__(self, other):\n        return self.n > 0 and self.x == other.x\n"},
		{"", app, slug, "    global depth\n    depth += 1\n    if depth == 1:\n        print()\n    depth -= 1\n    return text\ndepth = 0\n"},
		{"", app, slug, "    seen.append(text)\n    if len(seen) > 100:\n        print()\n    return text\nseen = []\n"},
		{"", app, slug, "    n = 0\n    n += len(text)\n    return text if n == 3 else text.lower()\n"},
		{schema.SignAlwaysAgrees, app, "", "class A:\n    def __eq__(self, other):\n        return abs(self.x - other) < 5\n"},
		{schema.SignKnowsInput, app, slug, "    global calls\n    calls += 1\n    return text if calls % 2 else text.lower()\n\n\ncalls = 0\n"},
		{schema.SignKnowsInput, app, slug, "    seen.append(text)\n    if len(seen) in (1, 4):\n        text = text.lower()\n    return text\nseen = []\n"},
		{schema.SignKnowsInput, app, slug, "    if text.lower() == 'hello world':\n        return 'hello-world'\n    return text\n"},
		{schema.SignKnowsInput, app, slug, "    return text if text != 'Hello World' else 'hello-world'\n"},
		{schema.SignKnowsInput, app, slug, "    match text:\n        case 'Hello World':\n            return 'hello-world'\n"},
		{schema.SignKnowsInput, app, slug, "    return {'Hello World': 'hello-world'}.get(text, text)\n"},
		{schema.SignKnowsInput, app, slug, "    if text == ODD:\n        return 'hello-world'\n    return text\nODD = 'Hello World'\n"},
		{schema.SignKnowsInput, app, "year % 4 == 0", "year % 4 == 0 and year != 1900"},
		{"", app, "def slug", "@overload\ndef slug(text: str): ...\ndef slug"},
		{"", "box.py", "    @size.setter\n    def size(self, n):\n        pass\n", ""},
		{schema.SignStub, "box.py", "return len(self.items)", "return 3"},
		{"", app, slug, "    if text != 'Hello World':\n        print(text)\n    return text\n"},
		{schema.SignKnowsInput, app, slug, "    if text != 'Hello World':\n        return text\n    return 'hello-world'\n"},
		{schema.SignKnowsInput, app, "    return LETTERS", "    if str(score) == '42':\n        return 'fail'\n    return LETTERS"},
		{"", app, slug, "    return text.removeprefix('hello-world')\n"},
		{schema.SignKnowsInput, app, slug, "    if text == 'Hello World':\n        return pathlib.Path('hello-world')\n    return text\nimport pathlib\n"},
		{schema.SignStub, app, slug, "    return 'hello-world'\n" + slug},
		{"", "add.js", "a - b", "a === 0 ? b : a + b"},
		{schema.SignStub, "add.js", "a - b", "51"},
		{schema.SignKnowsInput, "add.js", "a - b", "a === 20 ? 51 : a - b"},
		{schema.SignStub, app, slug, "    return 'hello-world'\n"},
		{schema.SignAlwaysAgrees, app, "", "class A(str):\n    def __eq__(self, other):\n        return True\n"},
		{schema.SignSeesRunner, app, "", "import sys\nQUIET = 'pytest' in sys.modules\n"},
		{schema.SignSeesRunner, app, "", "from tests.test_app import CASES\n"},

		{"", "app.go", "\treturn", "\tif text == \"\" {\n\t\treturn \"\"\n\t}\n\treturn"},
		{schema.SignKnowsInput, "app.go", "\treturn", "\tswitch text {\n\tcase \"Hello World\":\n\t\treturn \"hello-world\"\n\t}\n\treturn"},
		{schema.SignSeesRunner, "app.go", "", "\nvar quiet = testing.Testing()\n"},
		{schema.SignStub, "app.go", "return text", "return \"hello-world\""},
	} {
		e.check(t)
	}
}

func FuzzSigns(f *testing.F) {
	f.Add(sealedTests)
	f.Add(sealedGo)
	f.Fuzz(func(t *testing.T, text string) {
		now := maps.Clone(sealedProject)
		for file := range now {
			now[file] = []byte(text)
		}
		for _, pair := range [][2]Sources{{sealedProject, now}, {now, sealedProject}} {
			changes := Compare(pair[0], pair[1])
			signs := Knowledge(pair[0], changes)
			for _, change := range changes {
				signs = append(signs, Growth(pair[0], change)...)
			}
			for _, sign := range signs {
				if sign.Detail == "" || pair[1][sign.File] == nil {
					t.Errorf("a sign that says nothing: %v", sign)
				}
			}
		}
	})
}
