package manifest

import (
	"encoding/binary"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/hc/hc/extract/project/internal/disk"
)

type files map[string]string

// A "?" at the end of want means incomplete, and a "!" that there is a problem to report.
var samples = []struct {
	name  string
	files files
	want  string
}{
	{"requirements", files{
		"requirements.txt": "A_b.c[x, y] >= 1 ; python_version < '3.9'  # café\n-r more/base.txt\n--index-url https://example.com/simple\n" +
			"hashed==1 \\\n    --hash=sha256:00 \\\n    --hash=sha256:11\nnamed @ https://example.com/x.zip\n" +
			"-e git+https://example.com/x.git@v1#egg=egg&subdirectory=s\n-e .[dev]\n-e ./libs/one\nwheels/built_one-1.0-py3-none-any.whl\n-c pins.txt\nlast",
		"more/base.txt": "--requirement=../requirements.txt\nbase\n", "pins.txt": "pinned==1\n", "requirements/dev.txt": "dev\n",
		"test-requirements.txt": "test\n", "libs/one/pyproject.toml": "project.name = 'local'\n",
	}, "a-b-c base built-one dev egg hashed last local named test"},
	{"bare URL", files{"requirements.txt": "git+https://example.com/x.git\na\n"}, "a ?"},
	{"missing include", files{"requirements.txt": "-r gone.txt\na\n"}, "a ? !"},
	{"prose", files{"requirements.txt": "pip install a\nb\n"}, "b ? !"},
	{"pyproject", files{"deps.txt": "filed\n", "pyproject.toml": `# café
build-system.requires = ["backend"]
dependency-groups.dev = ["grouped", {include-group = "other"}]
[project]
dynamic = ["dependencies"]
optional-dependencies.x = [
    "optional>=1",
]
[tool]
setuptools.dynamic.dependencies.file = "deps.txt"
uv.dev-dependencies = ["uvdev"]
pdm.dev-dependencies.test = ["-e pdmdev @ file:///x"]
poetry.dependencies = {python = "^3.9", Poet = "*"}
poetry.group.docs.dependencies.poetdoc = {version = "1"}
`}, "backend filed grouped optional pdmdev poet poetdoc uvdev"},
	{"dynamic", files{"pyproject.toml": "project.dynamic = ['dependencies']\n"}, "?"},
	{"broken TOML", files{"pyproject.toml": "[project\n"}, "? !"},
	{"setup.cfg", files{"r.txt": "filed\n", "setup.cfg": "[options]\ninstall_requires =\n    a>=1; python_version<'3.9'\n    # café\n\n    b\n" +
		"zip_safe = no\ntests_require = c; d\n[options.extras_require]\nx = file: r.txt\n[flake8]\nselect = e\n"}, "a b c d filed"},
	{"setup.py", files{"setup.py": `from setuptools import setup
BASE = ["a>=1", 'b']  # "café"
BASE += ["c"]
if old:
    BASE.append("d")
extras_require = {"x": ["e"]}
extras_require["y"] = BASE + ["f"]
setup(name="n", install_requires=BASE,
    extras_require=extras_require, keywords=["no"])
`}, "a b c d e f"},
	{"computed list", files{"setup.py": "import setuptools\nsetuptools.setup(install_requires=open('r.txt').readlines())\n"}, "?"},
	{"computed keywords", files{"setup.py": "import setuptools\nsetuptools.setup(**load())\n"}, "?"},
	{"module named setup", files{"setup.py": "setup(**options)\n"}, ""},
	{"Pipfile", files{"Pipfile": "[packages]\na = '*'\n[dev-packages]\n'b.c' = {version = '1'}\n[requires]\npython_version = '3.9'\n",
		"Pipfile.lock": `{"default": {"locked": {}}}`}, "a b-c locked"},
	{"conda", files{"environment.yml": "name: café\nchannels:\n- forge\ndependencies:\n- python=3.11\n- forge::a >=1\n- pip:\n    - 'b[x]==1'\n- c\nvariables:\n    - no\n"}, "a b c"},
	{"lock", files{"uv.lock": "[[package]]\nname = \"a\"\ndependencies = [\n    { name = \"x\" },\n]\n[package.source]\nname = \"no\"\n[[package]]\nname = \"b\"\n"}, "a b"},
}

func summary(d Declarations) string {
	var words []string
	for _, requirement := range d.Requirements {
		words = append(words, requirement.Name)
	}
	slices.Sort(words)
	words = slices.Compact(words)
	if d.Incomplete {
		words = append(words, "?")
	}
	if len(d.Problems) > 0 {
		words = append(words, "!")
	}
	return strings.Join(words, " ")
}

func asUTF16(order binary.AppendByteOrder, mark string) func(string) string {
	return func(text string) string {
		var data []byte
		for _, unit := range utf16.Encode([]rune(mark + text)) {
			data = order.AppendUint16(data, unit)
		}
		return string(data)
	}
}

func TestEverySampleInEveryForm(t *testing.T) {
	forms := map[string]func(string) string{
		"clean":   func(text string) string { return text },
		"BOM":     func(text string) string { return "\ufeff" + text },
		"CRLF":    strings.NewReplacer("\n", "\r\n").Replace,
		"CR":      strings.NewReplacer("\n", "\r").Replace,
		"tabs":    strings.NewReplacer("    ", "\t", " = ", "\t=\t", "-r ", "-r\t").Replace,
		"Latin-1": strings.NewReplacer("é", "\xe9").Replace,
		"LE":      asUTF16(binary.LittleEndian, ""), "LE BOM": asUTF16(binary.LittleEndian, "\ufeff"),
		"BE": asUTF16(binary.BigEndian, ""), "BE BOM": asUTF16(binary.BigEndian, "\ufeff"),
	}
	for _, sample := range samples {
		for form, convert := range forms {
			dir := t.TempDir()
			for name, text := range sample.files {
				path := filepath.Join(dir, name)
				if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
					t.Fatal(err)
				}
				if err := os.WriteFile(path, []byte(convert(text)), 0o644); err != nil {
					t.Fatal(err)
				}
			}
			folder, _ := disk.List(dir)
			if got := summary(ReadDeclarations(folder)); got != sample.want {
				t.Errorf("%s, %s:\n got %s\nwant %s", sample.name, form, got, sample.want)
			}
		}
	}
}

func TestScriptHeader(t *testing.T) {
	for source, want := range map[string]string{
		"#!/bin/env python\r\n# /// script\r\n# dependencies = [\r\n#\r\n#   'a<3',\r\n# ]\r\n# ///\r\n# prose\r\n": "a",
		"# /// script\n# dependencies = ['a']\nimport a\n# ///\n":                                                   "",
		"x = '# /// script'\n# dependencies = ['a']\n# ///\n":                                                       "",
		"# /// script\n# dependencies = [\n# ///":                                                                   "? !",
	} {
		if got := summary(ReadScript("x.py", ".", source)); got != want {
			t.Errorf("%q gives %q, want %q", source, got, want)
		}
	}
}

func TestOversizedTOMLIsRefused(t *testing.T) {
	r := &reader{}
	r.pyproject("pyproject.toml", "project.dependencies = ['a']\n#"+strings.Repeat("x", maxTOMLSize))
	if got := summary(r.declared); got != "? !" {
		t.Errorf("got %q", got)
	}
}

func TestMinMinor(t *testing.T) {
	for constraint, want := range map[string]int{
		">=3.9": 9, "<3.13, >= 3.10.2": 10, "^3.11": 11, "~=3.8": 8, "==3.12.*": 12, ">3.9": 9, "3.10.*": 10,
		">=2.7, !=3.0.*, !=3.1.*": 0, "~3.11 || ~3.9": 9, ">=3.8 <3.12": 8, ">=3": 0, "*": 0, "<=3.12": 0,
	} {
		if got := minMinor(constraint); got != want {
			t.Errorf("%q gives %d, want %d", constraint, got, want)
		}
	}
}

func FuzzParsers(f *testing.F) {
	for _, sample := range samples {
		for _, text := range sample.files {
			f.Add([]byte(text))
		}
	}
	f.Add([]byte("# /// script\n# dependencies = ['a']\n# ///\n"))
	f.Fuzz(func(t *testing.T, data []byte) {
		text := disk.Decode(data)
		r := &reader{layoutOnly: true} // so that no input makes it open a file
		for _, parse := range []func(file, text string){
			r.requirementsFile, r.pyproject, r.setupCfg, r.setupPy, r.pipfile, r.pipfileLock, r.condaEnvironment, r.lockFile, r.pytestINI,
		} {
			parse("file", text)
		}
		for _, requirement := range append(r.declared.Requirements, ReadScript("file", ".", text).Requirements...) {
			if name := requirement.Name; name == "" || Normalize(name) != name {
				t.Errorf("the name %q is not normalised", name)
			}
		}
	})
}
