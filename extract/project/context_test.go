package project

import (
	"fmt"
	"strings"
	"testing"
)

func TestContextAndModuleName(t *testing.T) {
	// The last of the files is the one asked about.
	for _, test := range []struct{ name, files, module, roots, fallbacks string }{
		{"flat", "p/__init__.py|p/x.py", "p.x", "r", "r/p"},
		{"package itself", "p/__init__.py|p/q/__init__.pyi", "p.q", "r", "r/p/q"},
		{"src", "src/p/__init__.py|src/p/x.py", "p.x", "r/src r", "r/src/p"},
		{"tests beside src", "src/p/__init__.py|tests/unit/test_x.py", "tests.unit.test_x", "r/tests/unit r r/src", "r/tests"},
		{"script in an unimportable folder", "my-tools/run.py", "run", "r/my-tools r", ""},
		{"namespace in src", "src/acme/json/__init__.py", "acme.json", "r/src r", "r/src/acme/json r/src/acme"},
		{"namespace named by the project", "pyproject.toml: project.name='acme-cloud-log'|acme/cloud/logging/__init__.py",
			"acme.cloud.logging", "r", "r/acme/cloud/logging r/acme/cloud r/acme"},
		{"plain folder in a package", "p/__init__.py|p/q/json.py", "p.q.json", "r", "r/p/q"},
		{"django", "pyproject.toml: project.name='site'|src/site/manage.py|src/site/blog/__init__.py",
			"blog", "r/src/site r r/src", "r/src/site/blog"},
		{"monorepo", "lib/setup.cfg|lib/src/l.py|api/pyproject.toml|api/src/api/__init__.py", "api", "r/api/src r/api r", "r/api/src/api r/lib r/lib/src"},
		{"root is a package", "__init__.py|x.py", "r.x", ".", "r"},
		{"src is a package", "src/__init__.py|src/x.py", "src.x", "r", "r/src"},
		{"package-dir", "pyproject.toml: tool.setuptools.package-dir.''='lib'|lib/m.py|x.py", "x", "r r/lib", ""},
		{"poetry", "pyproject.toml: tool.poetry.packages=[{include='m',from='lib'}]|lib/m.py|x.py", "x", "r r/lib", ""},
		{"hatch", "pyproject.toml: tool.hatch.build.targets.wheel.packages=['lib/m']|lib/m/a.py|x.py", "x", "r r/lib", ""},
		{"setup.cfg", "setup.cfg: [options]\npackage_dir =\n  =lib|lib/m.py", "m", "r/lib r", ""},
		{"setup.py", "setup.py: import setuptools\nsetup(package_dir={'m': 'lib/m'})|lib/m.py|x.py", "x", "r r/lib", ""},
		{"pytest.toml", "pytest.toml: [pytest]\npythonpath = ['a', 'gone']|a/m.py|x.py", "x", "r r/a", ""},
		{"pytest", "pytest.ini: [pytest]\npythonpath = a gone b|a/m.py|b/m.py|x.py", "x", "r r/a r/b", ""},
		{"configured", "pyproject.toml: tool.hc.import-roots=['vendor']|vendor/m.py|x.py", "x", "r r/vendor", ""},
		{"decomposed name", "cafe\u0301.py", "caf\u00e9", "r", ""},
		{"installed", ".venv/lib/site-packages/ns/p/__init__.py|.venv/lib/site-packages/ns/p/x.py", "ns.p.x", "", ""},
		{"installed stubs", "../site-packages/p-stubs/x.pyi", "p.x", "", ""},
		{"editable elsewhere", "../other/p/__init__.py|../other/p/x.py", "p.x", "", ""},
	} {
		t.Run(test.name, func(t *testing.T) {
			s := newSandbox(t, "r/.git/")
			var path string
			for file := range strings.SplitSeq(test.files, "|") {
				s.write("r/" + file)
				path = s.path("r/" + file)
			}
			p := s.open("r")
			s.expect("module", p.ModuleName(path), test.module)
			s.expect("roots", s.short(p.Context(path).Roots...), test.roots)
			s.expect("fallbacks", s.short(p.Context(path).Fallbacks()...), test.fallbacks)
		})
	}
}

func TestNearestRequiresPythonWins(t *testing.T) {
	s := newSandbox(t, "pyproject.toml: project.requires-python='>=3.9'", "a/pyproject.toml: project.requires-python='~=3.12'", "b/setup.cfg")
	p := s.open("")
	s.expect("minors", fmt.Sprint(p.Context(s.path("a/x.py")).MinMinor, p.Context(s.path("b/x.py")).MinMinor), "12 9")
}

func TestLocate(t *testing.T) {
	s := newSandbox(t, "a/both.py", "a/both/__init__.py", "a/data/", "a/data.py", "a/late/", "b/late.py", "a/ns/", "b/ns/",
		"a/typed.py", "a/typed.pyi", "a/fast.cpython-313-darwin.so", "a/fast.pyi", "a/old.pyc", "a/stale.py", "a/stale.pyc",
		"a/util/__init__.py: __path__ = __import__('pkgutil').extend_path(__path__, __name__)", "b/util/", "a/own/__init__.py", "b/own/",
		"a/lone.pyi", "b/lone.py", "a/cafe\u0301.py", "a/text.txt", "a/not-a-name.py", "a/__pycache__/",
		"a/ext.so", "a/ext/__init__.pyi", "site-packages/lib/__init__.py", "site-packages/lib/sub.py",
		"site-packages/lib-stubs/__init__.pyi", "site-packages/lib-stubs/sub.pyi", "site-packages/only-stubs/__init__.pyi")
	p := s.open("")
	dirs := []string{s.path("a"), s.path("missing"), s.path("b"), s.path("site-packages")}
	for dotted, want := range map[string]string{
		"both":      "a/both/__init__.py a/both",
		"data":      "a/data.py",
		"late":      "b/late.py",
		"ns":        "a/ns b/ns",
		"typed":     "a/typed.py a/typed.pyi",
		"fast":      "a/fast.pyi compiled",
		"ext":       "a/ext/__init__.pyi a/ext compiled",
		"old":       " compiled",
		"stale":     "a/stale.py",
		"util":      "a/util/__init__.py a/util b/util",
		"own":       "a/own/__init__.py a/own",
		"lone":      "b/lone.py a/lone.pyi",
		"caf\u00e9": "a/cafe\u0301.py",
		"lib":       "site-packages/lib/__init__.py site-packages/lib-stubs/__init__.pyi site-packages/lib site-packages/lib-stubs",
		"lib.sub":   "site-packages/lib/sub.py site-packages/lib-stubs/sub.pyi",
		"only":      "site-packages/only-stubs/__init__.pyi site-packages/only-stubs",
		"Both":      "none", "text": "none", "": "none", "data.x": "none",
	} {
		s.expect(dotted, s.locate(p, dirs, dotted), want)
	}
	s.expect("modules", strings.Join(p.ModulesIn(dirs), " "), "both caf\u00e9 data ext fast late lib lone ns old only own stale typed util")
}

func (s *sandbox) locate(p *Project, dirs []string, dotted string) string {
	l := Location{Dirs: dirs}
	for name := range strings.SplitSeq(dotted, ".") {
		var ok bool
		if l, ok = p.Locate(l.Dirs, name); !ok {
			return "none"
		}
	}
	found := s.short(append([]string{l.Source, l.Stub}, l.Dirs...)...)
	if l.Compiled {
		found += " compiled"
	}
	return found
}

func TestPackageFiles(t *testing.T) {
	s := newSandbox(t, "p/z.py", "p/a/b.pyi", "p/test/client.py", "p/a/tests/x.py", "p/loop -> .", "p/c.txt", "p/locale/de/x.py", "q/d.py")
	s.expect("files", s.short(s.open("").PackageFiles([]string{s.path("q"), s.path("p")})...), "p/a/b.pyi p/test/client.py p/z.py q/d.py")
}
