package install

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func putProgram(t *testing.T, path, content string) string {
	t.Helper()
	put(t, path, content)
	if err := os.Chmod(path, 0o755); err != nil {
		t.Fatal(err)
	}
	return path
}

// inCache returns a machine whose hc is where uvx puts it.
func inCache(t *testing.T) (m Machine, opts Options, cache string) {
	m, opts = scratch(t)
	cache = t.TempDir()
	put(t, filepath.Join(cache, "CACHEDIR.TAG"), "")
	put(t, filepath.Join(cache, "archive", "env", "pyvenv.cfg"), "")
	m.Program = putProgram(t, filepath.Join(cache, "archive", "env", "bin", "hc"), "build 1")
	t.Setenv("PATH", filepath.Dir(m.Program))
	m.LookPath = lookPathOutsideCaches
	return m, opts, cache
}

func TestNoFileNamesTheCache(t *testing.T) {
	for _, name := range []string{"hc", "honestcode-mcp"} {
		m, opts, cache := inCache(t)
		opts.HonestCode = name != "hc"
		before := len(contents(m.home()))
		opts.DryRun = true
		if result := must(m.Install(opts)); !result.Copy.Written || len(contents(m.home())) != before {
			t.Errorf("%s: a dry run gave %+v, or wrote something", name, result.Copy)
		}
		opts.DryRun = false
		want := filepath.Join(m.home(), ".local", "share", "hc", "bin", name)
		result := must(m.Install(opts))
		if !result.Success || result.Command[0] != want || get(want) != "build 1" {
			t.Fatalf("%s: got %+v", name, result)
		}
		for _, written := range result.Written {
			if text := get(written.Path); strings.Contains(text, cache) || !strings.Contains(text, want) {
				t.Errorf("%s holds %s", written.Path, text)
			}
		}
		if again := must(m.Install(opts)); again.Copy.Written {
			t.Errorf("%s: the same build was copied again", name)
		}
		if found := faults(m, opts.Project); found != "" {
			t.Error(found)
		}
		if result := must(m.Uninstall(opts)); result.Copy == nil || !result.Copy.Removed || exists(m.dataDir()) {
			t.Errorf("%s: uninstalling gave %+v, and left %v", name, result.Copy, contents(m.home()))
		}
	}
}

func TestAnEnvironmentIsNoCache(t *testing.T) {
	m, opts := scratch(t)
	venv := t.TempDir()
	put(t, filepath.Join(venv, "CACHEDIR.TAG"), "")
	put(t, filepath.Join(venv, "pyvenv.cfg"), "")
	m.Program = putProgram(t, filepath.Join(venv, "bin", "hc"), "")
	if result := must(m.Install(opts)); result.Copy != nil || result.Command[0] != m.Program {
		t.Errorf("got %v and %+v", result.Command, result.Copy)
	}
}

func TestAnUpgradeReplacesTheCopy(t *testing.T) {
	m, opts, _ := inCache(t)
	path := must(m.Install(opts)).Copy.Path
	putProgram(t, m.Program, "build 2")
	if found := faults(m, opts.Project); !strings.Contains(found, "a copy of another build") {
		t.Errorf("the faults are %q", found)
	}
	if result := must(m.Install(opts)); !result.Copy.Written || len(result.Written) > 0 || get(path) != "build 2" {
		t.Errorf("got %+v and %q", result, get(path))
	}
	if found := faults(m, opts.Project); found != "" {
		t.Error(found)
	}
}

func TestTheCopyGoesWithItsLastUser(t *testing.T) {
	m, first, _ := inCache(t)
	first.Clients = []string{Claude, Codex}
	second, linked := first, first
	second.Project, linked.Project = t.TempDir(), filepath.Join(t.TempDir(), "link")
	if err := os.Symlink(first.Project, linked.Project); err != nil {
		t.Fatal(err)
	}
	path := must(m.Install(linked)).Copy.Path
	m.Program = path // the copy can install too
	must(m.Install(second))
	if result := must(m.Uninstall(first)); result.Copy != nil || !exists(path) {
		t.Fatal("the copy went while a project names it")
	}

	// Installing a lasting hc releases it too.
	m.Program, second.DryRun = putProgram(t, filepath.Join(t.TempDir(), "hc"), ""), true
	if result := must(m.Install(second)); result.Copy == nil || !result.Copy.Removed || !exists(path) {
		t.Fatalf("a dry run gave %+v, or removed the copy", result.Copy)
	}
	second.DryRun = false
	if must(m.Install(second)); exists(m.dataDir()) {
		t.Errorf("left %v", contents(m.dataDir()))
	}
}

func TestAWrappedHookKeepsTheCopy(t *testing.T) {
	m, opts, _ := inCache(t)
	opts.Clients = []string{Claude}
	path := must(m.Install(opts)).Copy.Path
	hooks := filepath.Join(opts.Project, ".claude", "settings.json")
	put(t, hooks, strings.Replace(get(hooks), path, "nice "+path, 1))
	if must(m.Uninstall(opts)); !exists(path) {
		t.Errorf("the copy is gone, but the hooks are %s", get(hooks))
	}
}

func TestDoctorSeesWhatACleaningWouldBreak(t *testing.T) {
	m, opts, _ := inCache(t)
	for program, want := range map[string]string{m.Program: "is in a cache", "hc": "cannot be found"} {
		put(t, filepath.Join(opts.Project, ".mcp.json"), `{"mcpServers": {"hc": {"command": "`+program+`", "args": ["mcp"]}}}`)
		if found := faults(m, opts.Project); !strings.Contains(found, want) {
			t.Errorf("%s: the faults are %q", program, found)
		}
	}
	lasting := putProgram(t, filepath.Join(t.TempDir(), "hc"), "")
	put(t, filepath.Join(opts.Project, ".mcp.json"), `{"mcpServers": {"hc": {"command": "hc", "args": ["mcp"]}}}`)
	t.Setenv("PATH", os.Getenv("PATH")+string(os.PathListSeparator)+filepath.Dir(lasting))
	if found := faults(m, opts.Project); found != "" || must(exec.LookPath("hc")) != m.Program {
		t.Errorf("with a lasting hc behind this one on PATH, the faults are %q", found)
	}
}

func TestNothingIsRegisteredWithoutACopy(t *testing.T) {
	m, opts, _ := inCache(t)
	put(t, filepath.Join(m.home(), ".local"), "not a folder")
	if _, err := m.Install(opts); err == nil || !strings.Contains(err.Error(), "cannot be copied") || len(contents(opts.Project)) != 1 {
		t.Errorf("got %v, and %v", err, contents(opts.Project))
	}
}

func TestAnUnusedCopyIsNotKept(t *testing.T) {
	m, opts, _ := inCache(t)
	opts.Clients = []string{VSCode}
	put(t, filepath.Join(opts.Project, ".vscode", "mcp.json"), "{")
	if result := must(m.Install(opts)); result.Success || result.Copy != nil || exists(m.dataDir()) {
		t.Errorf("got %+v", result)
	}
}

func TestOnlyARunnersFolderLosesItsPlaceOnPath(t *testing.T) {
	m, _, _ := inCache(t)
	own, lasting := filepath.Dir(m.Program), t.TempDir()
	join := func(folders ...string) string { return strings.Join(folders, string(os.PathListSeparator)) }
	for _, c := range []struct{ program, activated, path, want string }{
		{m.Program, "", join(own, "/a", "/b"), join("/a", "/b", own)},
		{m.Program, lasting, join(own, "/a"), join("/a", own)},
		{m.Program, filepath.Dir(own), join(own, "/a"), join(own, "/a")},
		{m.Program, "", join("/a", "/b"), join("/a", "/b")},
		{m.Program, "", own, own},
		{filepath.Join(lasting, "hc"), "", join(lasting, "/a"), join(lasting, "/a")},
	} {
		t.Setenv("PATH", c.path)
		t.Setenv("VIRTUAL_ENV", c.activated)
		if preferUsersPath(c.program); os.Getenv("PATH") != c.want {
			t.Errorf("%+v: got %s", c, os.Getenv("PATH"))
		}
	}
}
