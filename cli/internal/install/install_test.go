package install

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// scratch returns a machine whose home is an empty folder, which also holds the project.
func scratch(t *testing.T) (Machine, Options) {
	home := t.TempDir()
	project := filepath.Join(home, "project")
	put(t, filepath.Join(project, "app.py"), "")
	return Machine{
		OS: "linux", Program: "/opt/my tools/hc", StateDir: t.TempDir(),
		Getenv:   func(name string) string { return map[string]string{"HOME": home}[name] },
		LookPath: func(string) (string, error) { return "", exec.ErrNotFound },
	}, Options{Project: project, Clients: Clients()}
}

func put(t *testing.T, path, text string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644)); err != nil {
		t.Fatal(err)
	}
}

func get(path string) string { return string(must(os.ReadFile(path))) }

func contents(folder string) map[string]string {
	files := map[string]string{}
	_ = filepath.WalkDir(folder, func(path string, entry fs.DirEntry, _ error) error {
		if !entry.IsDir() {
			files[path] = get(path)
		}
		return nil
	})
	return files
}

func pick(r *rand.Rand, choices ...string) string { return choices[r.IntN(len(choices))] }

// randomJSON writes settings in one of the many styles that people and programs use.
func randomJSON(r *rand.Rand, f file) string {
	step, trailing := pick(r, "", "  ", "    ", "\t"), pick(r, "", ",")
	container := func(brackets string, depth int, candidates ...string) string {
		items := slices.DeleteFunc(candidates, func(string) bool { return r.IntN(3) == 0 })
		r.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
		if len(items) == 0 {
			return brackets[:1] + pick(r, "", " ", "\n", " /* none */ ", "\n// none\n") + brackets[1:]
		}
		text := brackets[:1]
		for i, item := range items {
			comma := pick(r, ",", ",", " ,")
			if i == len(items)-1 {
				comma = trailing
			}
			if step == "" {
				text += item + comma + pick(r, "", " ", " /* } */")
			} else {
				text += "\n" + strings.Repeat(step, depth+1) + item + comma + pick(r, "", "", " ", " // é, ]", "\n")
			}
		}
		if step != "" {
			text += "\n" + strings.Repeat(step, depth)
		}
		return text + brackets[1:]
	}
	other := `{"hooks": [{"command": "make hook"}]}`
	hooks := `"hooks": ` + container("{}", 1, `"Stop": `+container("[]", 2, other), `"stop": `+container("[]", 2, `{"command": "x"}`), `"Other": []`)
	top := container("{}", 0, `"version": 1`, `"n": 1.50e3`, hooks, fmt.Sprintf("%q: ", f.serversKey())+container("{}", 1, `"a": {"command": "\u0061"}`, `"b": {}`))
	return pick(r, "", "", "// mine\n") + top + pick(r, "", "\n", " // end")
}

func randomTOML(r *rand.Rand) string {
	return pick(r, "", "# mine\n", "x = nan\n\n", "s = '''\n[mcp_servers.hc]\n'''\n") + pick(r,
		"a = 1", "mcp_servers = {}", "mcp_servers = { a = { command = 'a' } }", `mcp_servers.a.command = "a"`,
		"[mcp_servers]", "[mcp_servers.a]\ncommand = 'a' # why", "[[list]]\nk = 1") + pick(r, "", "\n", "\n\n", "\n# end\n")
}

func TestUninstallGivesBackTheBytes(t *testing.T) {
	for seed := range uint64(150) {
		r := rand.New(rand.NewPCG(seed, 0))
		m, opts := scratch(t)
		opts.User, opts.Clients = r.IntN(2) == 0, []string{pick(r, Clients()...)}
		for _, f := range (job{Machine: m, Options: opts}).chosenFiles() {
			text := randomJSON(r, f)
			if strings.HasSuffix(f.path, ".toml") {
				text = randomTOML(r)
			}
			text = pick(r, "", "", byteOrderMark) + strings.ReplaceAll(text, "\n", pick(r, "\n", "\r\n"))
			if r.IntN(10) > 0 {
				put(t, f.path, pick(r, text, text, text, text, text, text, "", "\n"))
			}
		}
		before := contents(m.home())
		if result := must(m.Install(opts)); !result.Success || len(result.Written) == 0 {
			t.Fatalf("seed %d: %+v on %q", seed, result, before)
		}
		installed := contents(m.home())
		if result := must(m.Install(opts)); len(result.Written) > 0 || !maps.Equal(installed, contents(m.home())) {
			t.Fatalf("seed %d: a second run changed %q", seed, installed)
		}
		for path, text := range before {
			if strings.Contains(text, "\r\n") && strings.Count(installed[path], "\n") != strings.Count(installed[path], "\r\n") {
				t.Fatalf("seed %d: mixed line ends in %q", seed, installed[path])
			}
		}
		must(m.Uninstall(opts))
		if after := contents(m.home()); !maps.Equal(before, after) {
			t.Fatalf("seed %d:\nbefore    %q\ninstalled %q\nafter     %q", seed, before, installed, after)
		}
	}
}

func TestTOMLEntriesInEveryForm(t *testing.T) {
	variables := regexp.MustCompile(`[\w.']*env_vars = \["VIRTUAL_ENV".*?\](\n|, )`)
	for _, c := range [][3]string{
		{"[mcp_servers.hc]\ncommand = '/old/hc' # c\nargs = [\n'mcp', '--tools', 'query']\n[mcp_servers.hc.env]\nA = '1'\n[z]\n",
			"[mcp_servers.hc]\ncommand = \"/new/hc\" # c\nargs = [\n'mcp', '--tools', 'query']\n[mcp_servers.hc.env]\nA = '1'\n[z]\n", "[z]\n"},
		{"a = 1\nmcp_servers.'hc'.command = 'hc'\n", "a = 1\nmcp_servers.'hc'.args = [\"mcp\"]\nmcp_servers.'hc'.command = \"/new/hc\"\n", "a = 1\n"},
		{"[mcp_servers]\nhc = {command = 'hc', env = {A = '1'}}\nb = {}\n", "[mcp_servers]\nhc = {args = [\"mcp\"], command = \"/new/hc\", env = {A = '1'}}\nb = {}\n", "[mcp_servers]\nb = {}\n"},
		{"mcp_servers = {b = {}, hc.command = 'hc', hc.args = ['mcp']}", "mcp_servers = {b = {}, hc.command = \"/new/hc\", hc.args = ['mcp']}", "mcp_servers = {b = {}}"},
	} {
		j, f := job{}, file{client: Codex, path: "config.toml", server: true}
		j.Machine, _ = scratch(t)
		j.Program = "/new/hc"
		if got, err := j.installed(f, c[0], newReceipt()); variables.ReplaceAllString(got, "") != c[1] {
			t.Errorf("install on %q gave %q, %v", c[0], got, err)
		}
		if got, err := j.uninstalled(f, c[1], newReceipt()); got != c[2] {
			t.Errorf("uninstall on %q gave %q, %v", c[1], got, err)
		}
	}
}

func FuzzEdits(f *testing.F) {
	for seed := range uint64(8) {
		r := rand.New(rand.NewPCG(seed, 1))
		f.Add(randomJSON(r, file{}))
		f.Add(randomTOML(r))
	}
	j := job{Machine: Machine{Program: "/bin/hc", LookPath: func(string) (string, error) { return "", exec.ErrNotFound }}}
	f.Fuzz(func(t *testing.T, text string) {
		for _, f := range []file{{Gemini, "s.json", true, true}, {Cursor, "h.json", false, true}, {Codex, "c.toml", true, false}} {
			_, _ = j.uninstalled(f, text, newReceipt())
			once, err := j.installed(f, text, newReceipt())
			if err != nil {
				continue
			}
			if twice, err := j.installed(f, once, newReceipt()); twice != once {
				t.Fatalf("%q became %q, then %q, %v", text, once, twice, err)
			}
			if _, err := j.uninstalled(f, once, newReceipt()); err != nil {
				t.Fatalf("cannot uninstall from %q: %v", once, err)
			}
		}
	})
}

func TestLinksAndModesSurvive(t *testing.T) {
	m, opts := scratch(t)
	opts.Clients = []string{Claude}
	link, shared := filepath.Join(opts.Project, ".mcp.json"), filepath.Join(m.home(), "dotfiles", "mcp.json")
	put(t, shared, "{}")
	if err := errors.Join(os.Chmod(shared, 0o640), os.Symlink("../dotfiles/mcp.json", link)); err != nil {
		t.Fatal(err)
	}
	must(m.Install(opts))
	if !strings.Contains(get(shared), m.Program) || must(os.Stat(shared)).Mode() != 0o640 || must(os.Lstat(link)).Mode().IsRegular() {
		t.Errorf("the link's target holds %q, with mode %s", get(shared), must(os.Stat(shared)).Mode())
	}
}

func TestReceiptOfVersion1(t *testing.T) {
	m, opts := scratch(t)
	opts.Clients = []string{Claude}
	path := filepath.Join(opts.Project, ".mcp.json")
	put(t, path, `{"mcpServers": {"hc": {"command": "hc", "args": ["mcp"]}}}`)
	put(t, m.receiptPath(path), `{"version":1,"empty":{"mcpServers":"{ }"}}`)
	if must(m.Uninstall(opts)); get(path) != `{"mcpServers": { }}` || len(contents(m.StateDir)) > 0 {
		t.Errorf("left %q and %q", get(path), contents(m.StateDir))
	}
}

func TestUsersFilesOnEachSystem(t *testing.T) {
	for _, c := range [][3]string{
		{"linux", ClaudeDesktop, "/xdg/Claude/claude_desktop_config.json"},
		{"linux", Codex, "/codex/config.toml"},
		{"darwin", ClaudeDesktop, "/home/Library/Application Support/Claude/claude_desktop_config.json"},
		{"darwin", VSCode, "/home/Library/Application Support/Code/User/mcp.json"},
		{"windows", ClaudeDesktop, "/roaming/Claude/claude_desktop_config.json"},
		{"windows", Claude, "/profile/.claude.json"},
		{"windows", Gemini, "/profile/.gemini/settings.json"},
		{"linux", CopilotCLI, "/home/.copilot/mcp-config.json"},
		{"linux", OpenCode, "/xdg/opencode/opencode.json"},
		{"linux", Windsurf, "/home/.codeium/windsurf/mcp_config.json"},
		{"linux", Zed, "/xdg/zed/settings.json"},
		{"darwin", Zed, "/home/.config/zed/settings.json"},
		{"windows", Zed, "/roaming/Zed/settings.json"},
	} {
		m := Machine{OS: c[0], Getenv: func(name string) string {
			return map[string]string{"HOME": "/home", "USERPROFILE": "/profile", "APPDATA": "/roaming", "XDG_CONFIG_HOME": "/xdg", "CODEX_HOME": "/codex"}[name]
		}}
		if got := filepath.ToSlash(m.files(c[1], "")[0].path); got != c[2] {
			t.Errorf("%s on %s: %s", c[1], c[0], got)
		}
	}
	if got := (Machine{OS: "windows"}).hookCommand(`C:\My Tools\hc.exe`, Claude, ""); got != `"C:/My Tools/hc.exe" hook --client claude` {
		t.Error(got)
	}
}

func TestTheShellReadsWhatIsQuoted(t *testing.T) {
	m := Machine{OS: runtime.GOOS}
	for _, word := range []string{"a b", "it's", `$HOME "x" \ ;&*`, "`date`", "~", "a=b", "é\n"} {
		words, simple := m.words("hc " + m.quote(word))
		if got := must(exec.Command("sh", "-c", "printf %s "+m.quote(word)).Output()); string(got) != word || !simple || words[1] != word {
			t.Errorf("%q came back as %q and %q", word, got, words)
		}
	}
}
