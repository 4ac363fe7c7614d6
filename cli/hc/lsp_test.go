package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sourcegraph/jsonrpc2"

	"github.com/hc/hc/cli/internal/lspclient"
)

const (
	lspCart = "class Cart:\n    def total(self): ...\n"
	lspShop = "from cart import Cart\nCart().total()\n"
)

// lspSession is a scripted editor with a running hc lsp.
type lspSession struct {
	*lspclient.Client
	t            *testing.T
	ctx          context.Context
	process      *exec.Cmd
	capabilities lspclient.Object
}

// lspFolder makes a project of names and contents, in a folder whose name needs escaping in a URI.
func lspFolder(t *testing.T, files ...string) string {
	root := filepath.Join(t.TempDir(), "a b#é%41?")
	files = append([]string{"pyproject.toml", "", ".venv/pyvenv.cfg", "version = 3.13.0\n", ".venv/lib/python3.13/site-packages/.keep", ""}, files...)
	for pair := range slices.Chunk(files, 2) {
		path := filepath.Join(root, pair[0])
		succeed(t, os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(pair[1]), 0o644))
	}
	return root
}

func lspURI(parts ...string) string { return lspclient.URI(filepath.Join(parts...)) }

func lspLaunch(t *testing.T) *lspSession {
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Minute)
	process := exec.CommandContext(ctx, program, "lsp", "--stdio")
	process.Dir, process.Stderr = t.TempDir(), os.Stderr
	client, err := lspclient.Start(ctx, process)
	succeed(t, err)
	t.Cleanup(func() {
		cancel()
		_ = process.Wait()
	})
	return &lspSession{Client: client, t: t, ctx: ctx, process: process}
}

func lspStart(t *testing.T, capabilities lspclient.Object, folders ...string) *lspSession {
	s := lspLaunch(t)
	var err error
	s.capabilities, err = s.Initialize(s.ctx, capabilities, folders...)
	succeed(t, err)
	return s
}

func (s *lspSession) send(method string, params lspclient.Object) {
	s.t.Helper()
	succeed(s.t, s.Notify(s.ctx, method, params))
}

func (s *lspSession) close(uri string) {
	s.send("textDocument/didClose", lspclient.Object{"textDocument": lspclient.Object{"uri": uri}})
}

func (s *lspSession) changedOnDisk(uri string, how int) {
	s.send("workspace/didChangeWatchedFiles", lspclient.Object{"changes": []lspclient.Object{{"uri": uri, "type": how}}})
}

// expect compares a file's next diagnostics, each as its kind and range.
func (s *lspSession) expect(uri string, want ...string) {
	s.t.Helper()
	message, err := s.Await(s.ctx, func(m lspclient.Message) bool { return m.URI == uri })
	if err != nil {
		s.t.Fatalf("%s: %v, after %+v", uri, err, s.Received())
	}
	var got []string
	for _, d := range message.Diagnostics {
		got = append(got, fmt.Sprintf("%s %d:%d-%d", d.Code, d.Range.Start.Line, d.Range.Start.Character, d.Range.End.Character))
	}
	if !slices.Equal(got, want) {
		s.t.Fatalf("%s: got %q, want %q", uri, got, want)
	}
}

func lspRange(line, from, to int) *lspclient.Range {
	return &lspclient.Range{Start: lspclient.Position{Line: line, Character: from}, End: lspclient.Position{Line: line, Character: to}}
}

func TestLSPCountsInTheClientsEncoding(t *testing.T) {
	t.Parallel()
	// The name follows a byte order mark, an astral character, an accent and a tab.
	const text = "\uFEFFx = '😀é';\tos.sep\r\nprint(1)\r\n"
	for encoding, at := range map[string]int{"": 12, "utf-8": 17, "utf-32": 11} {
		root := lspFolder(t)
		s, uri := lspStart(t, lspclient.Object{"general": lspclient.Object{"positionEncodings": []string{"unheard-of", encoding}}}, root), lspURI(root, "new.py")
		if got := s.capabilities["positionEncoding"]; got != encoding && got != "utf-16" {
			t.Fatalf("the server chose %v for %q", got, encoding)
		}
		succeed(t, s.Open(s.ctx, uri, text))
		s.expect(uri, fmt.Sprintf("undefined_symbol 0:%d-%d", at, at+2))

		var actions []struct {
			Edit struct {
				Changes map[string][]struct {
					Range   lspclient.Range
					NewText string
				}
			}
		}
		document := lspclient.Object{"uri": uri}
		succeed(t, s.Call(s.ctx, "textDocument/codeAction", lspclient.Object{"textDocument": document, "range": lspRange(0, at, at)}, &actions))
		edit := actions[0].Edit.Changes[uri][0]
		if edit.NewText != "import os\r\n" || edit.Range.Start.Character == 0 {
			t.Errorf("the import must follow the mark, and end as the other lines do: %+v", edit)
		}
		var hover struct{ Range lspclient.Range }
		succeed(t, s.Call(s.ctx, "textDocument/hover", lspclient.Object{"textDocument": document, "position": lspRange(0, at+1, 0).Start}, &hover))
		if hover.Range != *lspRange(0, at, at+2) {
			t.Errorf("the hover is for %+v", hover.Range)
		}
		succeed(t, s.Change(s.ctx, uri, 2, lspRange(0, at, at+2), "\r\n''"))
		s.expect(uri, "invented_api 1:3-6")
	}
}

func TestLSPPlacesFindingsInClosedFiles(t *testing.T) {
	t.Parallel()
	root := lspFolder(t, "a.py", "\uFEFF'😀', gone\r\n", "b.py", "# coding: latin-1\n'\xe9', gone\n")
	s := lspStart(t, nil, root)
	s.expect(lspURI(root, "a.py"), "undefined_symbol 0:6-10")
	s.expect(lspURI(root, "b.py"), "undefined_symbol 1:5-9")
}

func TestLSPFollowsChangesAcrossFiles(t *testing.T) {
	t.Parallel()
	root := lspFolder(t, "cart.py", lspCart, "shop.py", lspShop)
	watches := lspclient.Object{"workspace": lspclient.Object{"didChangeWatchedFiles": lspclient.Object{"dynamicRegistration": true}}}
	s, cart, shop := lspStart(t, watches, root), lspURI(root, "cart.py"), lspURI(root, "shop.py")
	_, err := s.Await(s.ctx, func(m lspclient.Message) bool { return m.Method == "client/registerCapability" })
	succeed(t, err, s.Open(s.ctx, cart, lspCart), s.Change(s.ctx, cart, 2, lspRange(1, 8, 13), "sum"))
	s.expect(shop, "invented_api 1:7-12")
	s.close(cart) // without saving
	s.expect(shop)

	succeed(t, os.Remove(filepath.Join(root, "cart.py")))
	s.changedOnDisk(cart, 3)
	s.expect(shop, "undefined_symbol 0:5-9")
	succeed(t, s.Open(s.ctx, cart, lspCart)) // never saved
	s.expect(shop)
	s.close(cart)
	s.expect(shop, "undefined_symbol 0:5-9")
	succeed(t, os.Remove(filepath.Join(root, "shop.py")))
	s.changedOnDisk(shop, 3)
	s.expect(shop)
}

func TestLSPNeverAnswersForAnOldVersion(t *testing.T) {
	t.Parallel()
	root := lspFolder(t)
	s, uri := lspStart(t, nil, root), lspURI(root, "a.py")
	succeed(t, s.Open(s.ctx, uri, "name_1\n"))
	const last = 60
	for version := 2; version <= last; version++ {
		succeed(t, s.Change(s.ctx, uri, version, nil, fmt.Sprintf("name_%d\n", version)))
		time.Sleep(time.Duration(version%10) * time.Millisecond)
	}
	seen := 0
	_, err := s.Await(s.ctx, func(m lspclient.Message) bool {
		if m.Version <= seen || len(m.Diagnostics) != 1 || !strings.Contains(m.Diagnostics[0].Message, fmt.Sprintf("`name_%d`", m.Version)) {
			t.Errorf("after version %d came %+v", seen, m)
		}
		seen = m.Version
		return seen == last
	})
	succeed(t, err)
}

func TestLSPFoldersAndStrayFiles(t *testing.T) {
	t.Parallel()
	first := lspFolder(t, "cart.py", lspCart, "made/x.py", "gone\n", "pyproject.toml", "[tool.hc]\nexclude = ['made']\n")
	second, link := lspFolder(t, "shop.py", lspShop), filepath.Join(t.TempDir(), "link")
	succeed(t, os.Symlink(first, link))
	s := lspStart(t, nil, link, second)
	s.expect(lspURI(second, "shop.py"), "undefined_symbol 0:5-9") // the other folder's cart is not its own
	s.send("workspace/didChangeWorkspaceFolders", lspclient.Object{"event": lspclient.Object{"removed": []lspclient.Object{{"uri": lspURI(second)}}}})
	s.expect(lspURI(second, "shop.py"))

	for _, uri := range []string{"untitled:Untitled-1", "file://", lspURI(first, "resolved.py"), lspURI(link, "script"), strings.Replace(lspURI(link, "a+b.py"), "+", "%2b", 1)} {
		succeed(t, s.Open(s.ctx, uri, "from cart import Cart\nCart().sum()\n"))
		s.expect(uri, "invented_api 1:7-10")
	}
	succeed(t, s.Open(s.ctx, lspURI(link, "made/x.py"), "gone\n"))
	s.expect(lspURI(link, "made/x.py"))
	stray := lspURI(t.TempDir(), "no folder yet", "stray.py")
	succeed(t, s.Open(s.ctx, stray, "gone\n"))
	s.expect(stray, "undefined_symbol 0:0-4")
	s.close(stray)
	s.expect(stray)
}

func TestLSPTellsOfBrokenSettingsOnce(t *testing.T) {
	t.Parallel()
	const sound = "select file, line, col, 'no loops' as message from refs where name = 'loop'"
	for cause, files := range map[string][]string{
		"pyproject.toml": {"pyproject.toml", "[project\n"},
		"exclud":         {"pyproject.toml", "[tool.hc]\nexclud = 1\n"},
		"no_such_rule":   {"pyproject.toml", "[tool.hc]\nrules = ['no_such_rule']\n"},
		"bad.sql":        {".hc/rules/bad.sql", "select from", ".hc/rules/sound.sql", sound},
	} {
		root := lspFolder(t, append(files, "z.py", "gone\n")...)
		s, uri := lspStart(t, nil, root), lspURI(root, "a.py")
		succeed(t, s.Open(s.ctx, uri, "gone\n"))
		s.expect(uri, "undefined_symbol 0:0-4")
		s.expect(lspURI(root, "z.py"), "undefined_symbol 0:0-4")
		succeed(t, s.Change(s.ctx, uri, 2, nil, "loop = 1\nloop\n"))
		if cause == "bad.sql" {
			s.expect(uri, "sound 1:0-4")
		} else {
			s.expect(uri)
		}
		told := slices.DeleteFunc(slices.Clone(s.Received()), func(m lspclient.Message) bool { return m.Method != "window/showMessage" })
		if len(told) != 1 || !strings.Contains(told[0].Message, cause) {
			t.Errorf("%s: the user was told %+v", cause, told)
		}
	}
}

func TestLSPLifeCycle(t *testing.T) {
	t.Parallel()
	s := lspLaunch(t)
	refuses := func(method string, params any, code int64) {
		t.Helper()
		if err, _ := errors.AsType[*jsonrpc2.Error](s.Call(s.ctx, method, params, nil)); err == nil || err.Code != code {
			t.Errorf("%s gave %v, want code %d", method, err, code)
		}
	}
	refuses("textDocument/hover", nil, -32002)
	_, err := s.Initialize(s.ctx, nil)
	refuses("initialize", nil, jsonrpc2.CodeInvalidRequest)
	refuses("textDocument/completion", nil, jsonrpc2.CodeMethodNotFound)
	refuses("textDocument/hover", lspclient.Object{"position": "here"}, jsonrpc2.CodeInvalidParams)
	succeed(t, err, s.Open(s.ctx, "untitled:1", "x = 1\n"), s.Change(s.ctx, "untitled:1", 2, lspRange(7, -1, 99), "y = 1"))
	for _, line := range []int{-1, 0, 9} {
		var hover any
		params := lspclient.Object{"textDocument": lspclient.Object{"uri": "untitled:1"}, "position": lspclient.Position{Line: line, Character: 99}}
		if succeed(t, s.Call(s.ctx, "textDocument/hover", params, &hover)); hover != nil {
			t.Errorf("a hover over nothing gave %v", hover)
		}
	}
	succeed(t, s.Call(s.ctx, "shutdown", nil, nil))
	refuses("textDocument/hover", nil, jsonrpc2.CodeInvalidRequest)
	succeed(t, s.Notify(s.ctx, "exit", nil), s.process.Wait())

	for name, end := range map[string]func(*lspSession) error{
		"exit with no shutdown": func(s *lspSession) error { return s.Notify(s.ctx, "exit", nil) },
		"the client dies":       func(s *lspSession) error { return s.Close() },
	} {
		s := lspStart(t, nil, lspFolder(t))
		succeed(t, end(s))
		if _ = s.process.Wait(); s.process.ProcessState.ExitCode() != 1 {
			t.Errorf("%s: %v", name, s.process.ProcessState)
		}
	}
}

func TestLSPInNeovim(t *testing.T) {
	t.Parallel()
	script, err := filepath.Abs("testdata/neovim.lua")
	succeed(t, err)
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	const app = "'''Doc.'''\r\nimport cart\r\nasync def f():\r\n\tprint('😀é', cart.load().totl(), os.sep)\r\n"
	neovim := exec.CommandContext(ctx, needed(t, "HC_TEST_NVIM"), "--headless", "--clean", "-n", "-i", "NONE", "-S", script)
	neovim.Dir = lspFolder(t, "cart.py", lspCart+"async def load() -> Cart: ...\n", "shop.py", lspShop, "app.py", app)
	home := t.TempDir()
	neovim.Env = append(os.Environ(), "XDG_STATE_HOME="+home, "XDG_CACHE_HOME="+home, "XDG_DATA_HOME="+home)
	if output, err := neovim.CombinedOutput(); err != nil || !bytes.Contains(output, []byte("all passed")) {
		t.Fatalf("%v\n%s", err, output)
	}
	const want = "'''Doc.'''\r\nimport cart\r\nimport os\r\nasync def f():\r\n\tprint('😀é', (await cart.load()).total(), os.sep)\r\n"
	if got, err := os.ReadFile(filepath.Join(neovim.Dir, "app.py")); string(got) != want {
		t.Errorf("the fixes gave %q, %v", got, err)
	}
}
