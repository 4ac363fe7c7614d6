package project

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

func (s *sandbox) venv(dirs ...string) {
	for _, dir := range dirs {
		s.write(dir+"/pyvenv.cfg: version_info = 3.12.1", dir+"/lib/python3.12/site-packages/", dir+"/bin/python")
	}
}

func (s *sandbox) describe(env *Environment) string {
	if env == nil {
		return "none"
	}
	return fmt.Sprintf("%s 3.%d %s", env.FoundBy, env.Minor, s.short(env.SitePaths...))
}

func pathList(dirs ...string) string { return strings.Join(dirs, string(filepath.ListSeparator)) }

func TestOrderOfEnvironments(t *testing.T) {
	s := newSandbox(t, "r/.git/", "r/x.py")
	s.venv("flag", "config", "active", "conda", "path")
	python := ""
	check := func(root, sub string) {
		t.Helper()
		opts := s.options("r")
		opts.Python = python
		p, err := Open(opts, nil)
		s.must(err)
		for file, want := range map[string]string{"r/x.py": root, "r/sub/x.py": sub} {
			env := p.Context(s.path(file)).Env
			s.expect(file, env.FoundBy+" "+s.short(env.Prefix), want)
		}
		s.expect("notices", strings.Join(p.Notices(), ""), "")
	}
	if notices := s.open("r").Notices(); len(notices) != 1 || !strings.HasPrefix(notices[0], "no Python environment") {
		t.Errorf("notices = %q", notices)
	}
	s.env["PATH"] = pathList("$ROOT/gone", "$ROOT/path/bin")
	check("PATH path", "PATH path")
	s.env["CONDA_PREFIX"] = "$ROOT/conda"
	check("CONDA_PREFIX conda", "CONDA_PREFIX conda")
	s.venv("r/venv", "r/sub/.venv")
	check(".venv r/venv", ".venv r/sub/.venv")
	s.env["VIRTUAL_ENV"] = "$ROOT/active"
	check("VIRTUAL_ENV active", ".venv r/sub/.venv")
	if p := s.open("r"); p.Context(s.path("r/sub/.venv/lib/python3.12/site-packages/m.py")).Env != p.Context(s.path("r/sub/x.py")).Env {
		t.Error("an installed file is not in its own environment")
	}
	s.write("r/pyproject.toml: tool.hc.python = '../config'")
	check("[tool.hc] config", "[tool.hc] config")
	for _, python = range []string{"../flag", "../flag/bin", "../flag/bin/python"} {
		check("--python flag", "--python flag")
	}
}

func TestLayouts(t *testing.T) {
	const pyenv = "pyenv/shims/python3|pyenv/version: 3.9.1|pyenv/versions/3.9.1/bin/python3|pyenv/versions/3.9.1/lib/python3.9/site-packages/|" +
		"pyenv/versions/3.11.2/|pyenv/versions/3.11.10/bin/python3|pyenv/versions/3.11.10/lib/python3.11/site-packages/|"
	const debian = "usr/bin/python3.11|usr/bin/python3 -> python3.11|usr/lib/python3/dist-packages/|usr/local/lib/python3.11/dist-packages/"
	const venv, venvSites = "e/pyvenv.cfg: version = 3.12.1|e/lib/python3.12/site-packages/|", " 3.12 e/lib/python3.12/site-packages"
	const debianSites = "usr/local/lib/python3.11/dist-packages usr/lib/python3/dist-packages"
	for _, test := range []struct{ name, files, variable, want string }{
		{"debian", debian, "", "PATH 3.11 " + debianSites},
		{"user site", debian + "|home/.local/lib/python3.11/site-packages/", "HOME=$ROOT/home",
			"PATH 3.11 home/.local/lib/python3.11/site-packages " + debianSites},
		{"PYTHONPATH", debian + "|extra/", "PYTHONPATH=../extra", "PATH 3.11 extra " + debianSites},
		{"stale VIRTUAL_ENV", debian, "VIRTUAL_ENV=$ROOT/gone", "PATH 3.11 " + debianSites},
		{"conda", "c/conda-meta/|c/lib/python3.13/site-packages/|c/lib/python3.1 -> python3.13", "CONDA_PREFIX=$ROOT/c",
			"CONDA_PREFIX 3.13 c/lib/python3.13/site-packages"},
		{"windows conda", "c/python3.dll|c/python312.dll|c/Lib/site-packages/", "CONDA_PREFIX=$ROOT/c", "CONDA_PREFIX 3.12 c/Lib/site-packages"},
		{"windows venv", "r/.venv/pyvenv.cfg: version = 3.10.4\r\n|r/.venv/Lib/site-packages/", "", ".venv 3.10 r/.venv/Lib/site-packages"},
		{"conda in the project", "r/.conda/conda-meta/|r/.conda/lib/python3.13/site-packages/", "", ".venv 3.13 r/.conda/lib/python3.13/site-packages"},
		{"pixi", "r/.pixi/envs/default/conda-meta/|r/.pixi/envs/default/lib/python3.13/site-packages/", "", "pixi 3.13 r/.pixi/envs/default/lib/python3.13/site-packages"},
		{"uv", venv + "r/pyproject.toml", "UV_PROJECT_ENVIRONMENT=../e", "uv" + venvSites},
		{"uv, not yet synced", debian + "|r/pyproject.toml", "UV_PROJECT_ENVIRONMENT=../e", "PATH 3.11 " + debianSites},
		{"pdm", venv + "r/.pdm-python: ../e/bin/python\n", "", "PDM" + venvSites},
		{"pyenv global", pyenv + debian, "", "PATH 3.9 pyenv/versions/3.9.1/lib/python3.9/site-packages"},
		{"pyenv local", pyenv + "r/.python-version: 3.11\n", "", "PATH 3.11 pyenv/versions/3.11.10/lib/python3.11/site-packages"},
		{"pyenv system", pyenv + debian, "PYENV_VERSION=system", "PATH 3.11 " + debianSites},
		{"pyenv version absent", pyenv + debian, "PYENV_VERSION=3.7", "none"},
	} {
		t.Run(test.name, func(t *testing.T) {
			s := newSandbox(t, append(strings.Split(test.files, "|"), "r/.git/")...)
			name, value, _ := strings.Cut(test.variable, "=")
			s.env["PATH"], s.env[name] = pathList("$ROOT/pyenv/shims", "$ROOT/usr/bin"), value
			s.expect("environment", s.describe(s.open("r").Context(s.path("r/x.py")).Env), test.want)
		})
	}
}

func TestEnvironmentsKeptElsewhereAreThoseOfThisFolder(t *testing.T) {
	s := newSandbox(t, "poetry/.git/", "poetry/poetry.lock", "pipenv/.git/", "pipenv/Pipfile", "other/.git/", "other/poetry.lock", "other/Pipfile",
		"hatch/.git/", "hatch/pyproject.toml", "other/pyproject.toml")
	id := func(folder string) string {
		digest := sha256.Sum256([]byte(realPath(s.path(folder))))
		return base64.URLEncoding.EncodeToString(digest[:])[:8]
	}
	hatch := "home/.local/share/hatch/env/virtual/app/" + id("hatch") + "/app"
	poetry, pipenv := "home/.cache/pypoetry/virtualenvs/app-"+id("poetry")+"-py3.12", "home/.local/share/virtualenvs/app-x"
	s.venv(poetry, pipenv, hatch, hatch+"-build")
	s.write(pipenv + "/.project: " + s.path("pipenv"))
	s.env["HOME"] = "$ROOT/home"
	for root, want := range map[string]string{
		"poetry": "Poetry 3.12 " + poetry + "/lib/python3.12/site-packages", "pipenv": "Pipenv 3.12 " + pipenv + "/lib/python3.12/site-packages", "other": "none",
		"hatch": "Hatch 3.12 " + hatch + "/lib/python3.12/site-packages",
	} {
		s.expect(root, s.describe(s.open(root).Context(s.path(root+"/x.py")).Env), want)
	}
}

func TestRealVenvAgreesWithPython(t *testing.T) {
	const report = `import os, sys, sysconfig
print(sys.version_info[1])
stdlib = sysconfig.get_path("stdlib")
for path in sys.path:
    if os.path.isdir(path) and path != stdlib and not path.endswith(("lib-dynload", "DLLs")):
        print(os.path.realpath(path))`
	for _, flag := range []string{"--clear", "--system-site-packages"} {
		s := newSandbox(t, "extra/")
		s.run("python3", "-m", "venv", "--without-pip", flag, ".venv")
		python := s.path(".venv/bin/python")
		if runtime.GOOS == "windows" {
			python = s.path(".venv/Scripts/python.exe")
		}
		site := s.run(python, "-c", `import sysconfig; print(sysconfig.get_path("purelib"))`)
		s.write(s.short(site)+"/a.pth: # comment\n$ROOT/extra\nimport os\nmissing\nnested\n", s.short(site)+"/nested/")
		want := strings.Split(strings.ReplaceAll(s.run(python, "-c", report), "\r", ""), "\n")

		for _, named := range []string{"", python} {
			opts := s.options("")
			opts.Python = named
			p, err := Open(opts, nil)
			s.must(err)
			env := p.Context(s.path("x.py")).Env
			got := []string{fmt.Sprint(env.Minor)}
			for _, path := range env.SitePaths {
				got = append(got, realPath(path))
			}
			if !slices.Equal(got, appendNew(nil, want...)) {
				t.Errorf("%s:\n got %q\nwant %q", flag, got, want)
			}
		}
	}
}

func installedSandbox(t *testing.T, files ...string) (*sandbox, *Project, *Environment) {
	s := newSandbox(t)
	s.venv(".venv")
	for _, file := range files {
		s.write(".venv/lib/python3.12/site-packages/" + file)
	}
	p := s.open("")
	return s, p, p.Context(s.path("x.py")).Env
}

func TestDistributions(t *testing.T) {
	s, p, env := installedSandbox(t,
		"PyYAML-6.0.dist-info/METADATA: Version: 6.0\nRequires-Dist: Foo_Bar (>=1); extra == 'x'\n\nRequires-Dist: prose",
		"PyYAML-6.0.dist-info/RECORD: yaml/__init__.py,h,1\nyaml/a/b.py,h,1\n_yaml.abi3.so,h,1\n../../bin/x.py,,\n__pycache__/y.cpython-312.pyc,,",
		"acme_store-1.dist-info/RECORD: acme/cloud/store/__init__.py,,\nacme/cloud/store/x.py,,",
		"Old.Thing-2.0-py3.12.egg-info/top_level.txt: ancient\n", "Old.Thing-2.0-py3.12.egg-info/requires.txt: six\n\n[extra]\nmock>1",
		"bare-3.egg-info: Version: 3", "bare.py")
	for top, want := range map[string]string{
		"yaml":    "{pyyaml 6.0 [_yaml yaml] [foo-bar]} true",
		"acme":    "{acme-store  [acme] []} true",
		"ancient": "{old-thing  [ancient] [mock six]} true",
		"bare":    "{bare 3 [bare] []} true",
		"pyyaml":  "{  [] []} false",
	} {
		s.expect(top, fmt.Sprint(env.Owner(top)), want)
	}
	header := "# /// script\n# dependencies = ['Acme.Store', 'Pillow', 'python-acme', 'google-cloud-tasks']\n# ///\n"
	all := p.Declared(s.path("x.py"), header).All
	s.expect("installed", fmt.Sprint(all[0]), "{acme-store Acme.Store x.py true [acme.cloud.store] true}")
	s.expect("well known", fmt.Sprint(all[2]), "{pillow Pillow x.py false [PIL] true}")
	for i, want := range map[int]string{1: "google.cloud.tasks", 3: "acme"} {
		if all[i].ImportsKnown || !slices.Contains(all[i].Imports, want) {
			t.Errorf("guessed %v", all[i])
		}
	}
}

func TestEditable(t *testing.T) {
	s, p, env := installedSandbox(t,
		"__editable___a_1_finder.py: MAPPING: dict[str, str] = {'a': '$ROOT/w/a', 'ns.b': '$ROOT/w/ns/b', 'renamed': '$ROOT/w/source'}",
		"_editable_impl_c.py: F.map_module('c', '$ROOT/w/c/__init__.py')",
		`d-1.dist-info/direct_url.json: {"url": "file://$ROOT/my%20d", "dir_info": {"editable": true}}`)
	s.write("w/a/__init__.py", "w/ns/b/__init__.py", "w/source/__init__.py", "w/c/__init__.py", "my d/src/d.py")
	for dotted, want := range map[string]string{
		"a": "w/a/__init__.py w/a", "ns.b": "w/ns/b/__init__.py w/ns/b", "renamed": "w/source/__init__.py w/source",
		"c": "w/c/__init__.py w/c", "d": "my d/src/d.py", "source": "none",
	} {
		var dirs []string
		if dir, ok := env.Editable(strings.Split(dotted, ".")[0]); ok {
			dirs = []string{dir}
		}
		s.expect(dotted, s.locate(p, dirs, dotted), want)
	}
}

func TestDeclaredFollowsTheFolders(t *testing.T) {
	s := newSandbox(t, "requirements.txt: six\nrich", "a/pyproject.toml: project.dependencies = ['rich']", "b/pyproject.toml: [project")
	p := s.open("")
	s.expect("a", fmt.Sprint(*p.Declared(s.path("a/p/x.py"), "")),
		"{[{rich rich a/pyproject.toml false [rich] true} {six six requirements.txt false [six] true}] false}")
	if !p.Declared(s.path("b/x.py"), "").Incomplete || !strings.HasPrefix(p.Notices()[0], "cannot read b/pyproject.toml: line 1: ") {
		t.Errorf("notices = %q", p.Notices())
	}
	for value, want := range map[string]bool{"": true, "1": true, "0": false, " Off": false} {
		if s.env["HONESTCODE_AUTO_DEPS"] = value; p.TrustsDeclared() != want {
			t.Errorf("HONESTCODE_AUTO_DEPS=%q: trust is not %v", value, want)
		}
	}
}

func TestImportNameTableIsWellFormed(t *testing.T) {
	seen := map[string]bool{}
	for line := range strings.Lines(importNamesText) {
		line, _, _ = strings.Cut(line, "#")
		names, _, _ := strings.Cut(line, ":")
		for name := range strings.FieldsSeq(names) {
			modules, known := importNames(name)
			if seen[name] || !known || len(modules) == 0 || strings.ToLower(name) != name || strings.ContainsAny(name, "_.") {
				t.Errorf("bad or repeated entry %q", name)
			}
			seen[name] = true
		}
	}
}
