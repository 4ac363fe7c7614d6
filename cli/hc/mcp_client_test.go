//go:build unix

package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/rogpeppe/go-internal/txtar"
)

func writeIn(root, name, content string) {
	must(os.MkdirAll(filepath.Dir(filepath.Join(root, name)), 0o755))
	must(os.WriteFile(filepath.Join(root, name), []byte(content), 0o644))
}

// newMCPProject returns testdata/shop.txtar as a repository, with one edit that is not committed.
func newMCPProject(t testing.TB) string {
	root := t.TempDir()
	archive, err := txtar.ParseFile("testdata/shop.txtar")
	must(err)
	must(txtar.Write(archive, root))
	git := exec.Command("sh", "-c", "git init -q && git add . && git -c user.name=t -c user.email=t@example.com commit -qm start && echo >> shop/cart.py")
	git.Dir = root
	if output, err := git.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	return root
}

type arguments = map[string]any

// mcpClient is the Go SDK's, joined to a server's process.
type mcpClient struct {
	testing.TB
	*sdk.ClientSession
	process *exec.Cmd
	stderr  bytes.Buffer
	names   []string
	tools   map[string]*sdk.Tool
	schemas map[string]*jsonschema.Resolved
}

func commandIn(dir string, words ...string) *exec.Cmd {
	process := exec.Command(words[0], words[1:]...)
	process.Dir, process.Env = dir, os.Environ()
	return process
}

func serveMCP(t testing.TB, dir string, flags ...string) *mcpClient {
	return connect(t, commandIn(dir, append([]string{program, "mcp"}, flags...)...))
}

func connect(t testing.TB, process *exec.Cmd) *mcpClient {
	c := &mcpClient{TB: t, process: process, tools: map[string]*sdk.Tool{}, schemas: map[string]*jsonschema.Resolved{}}
	process.Stderr = &c.stderr
	var err error
	c.ClientSession, err = sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(t.Context(), &sdk.CommandTransport{Command: process}, nil)
	if err != nil {
		t.Fatal(err, c.stderr.String())
	}
	t.Cleanup(func() { _ = c.Close() })
	for tool, err := range c.Tools(t.Context(), nil) {
		must(err)
		c.names, c.tools[tool.Name] = append(c.names, tool.Name), tool
		if tool.OutputSchema != nil {
			var schema jsonschema.Schema
			must(json.Unmarshal([]byte(asJSON(tool.OutputSchema)), &schema))
			c.schemas[tool.Name], err = schema.Resolve(nil)
			must(err)
		}
	}
	return c
}

func asJSON(value any) string {
	text, err := json.Marshal(value)
	must(err)
	return string(text)
}

type answer struct {
	testing.TB
	text    string
	value   map[string]any
	isError bool
}

// call also checks that the result conforms to the tool's schema, and that its two forms agree.
func (c *mcpClient) call(tool string, given arguments) answer {
	c.Helper()
	result, err := c.CallTool(c.Context(), &sdk.CallToolParams{Name: tool, Arguments: given})
	if err != nil {
		c.Fatal(tool, err)
	}
	a := answer{TB: c.TB, text: result.Content[0].(*sdk.TextContent).Text, isError: result.IsError}
	if err := json.Unmarshal([]byte(a.text), &a.value); err != nil {
		c.Fatal(tool, a.text)
	}
	if schema := c.schemas[tool]; schema != nil && c.process.Path == program {
		if err := schema.Validate(a.value); err != nil {
			c.Errorf("%s: %v in %s", tool, err, a.text)
		}
	}
	if c.process.Path == program && asJSON(result.StructuredContent) != asJSON(a.value) {
		c.Errorf("%s: the structured content differs from the text %s", tool, a.text)
	}
	return a
}

// at follows keys and indexes between dots. "#" is a list's length.
func (a answer) at(path string) any {
	var value any = a.value
	for step := range strings.SplitSeq(path, ".") {
		list, isList := value.([]any)
		if i, err := strconv.Atoi(step); err == nil && i < len(list) {
			value = list[i]
		} else if isList && step == "#" {
			value = len(list)
		} else {
			object, _ := value.(map[string]any)
			value = object[step]
		}
	}
	return value
}

// has takes "path=value" pairs between semicolons. A value that ends in * is a prefix.
func (a answer) has(wants string) {
	a.Helper()
	for want := range strings.SplitSeq(wants, "; ") {
		path, value, _ := strings.Cut(want, "=")
		got := fmt.Sprint(a.at(path))
		if prefix, open := strings.CutSuffix(value, "*"); got != value && (!open || !strings.HasPrefix(got, prefix)) {
			a.Errorf("%s is %s, want %s, in %.1500s", path, got, value, a.text)
		}
	}
}
