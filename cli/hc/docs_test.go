package main

import (
	"bytes"
	"html"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hc/hc/cli/internal/commands"
)

func TestSchemaPageIsCurrent(t *testing.T) {
	page, err := os.ReadFile("../../docs/schema.md")
	if err != nil {
		t.Fatal(err)
	}
	var output bytes.Buffer
	if commands.Run([]string{"schema", "--format", "markdown"}, nil, &output, &output) != 0 || !bytes.Equal(page, output.Bytes()) {
		t.Error("docs/schema.md is out of date: run `make docs`")
	}
}

func TestThePictureShowsRealOutput(t *testing.T) {
	picture, err := os.ReadFile("../../docs/demo.svg")
	if err != nil {
		t.Fatal(err)
	}
	shown := html.UnescapeString(regexp.MustCompile(`<[^>]*>`).ReplaceAllString(string(picture), ""))
	t.Chdir("../../testdata/demo")
	t.Setenv("HC_CACHE_DIR", t.TempDir())
	var output bytes.Buffer
	for _, arguments := range [][]string{{"verify", "app/login.py"}, {"query", `"select caller, name, callee from call_sites"`}} {
		output.WriteString("$ hc " + strings.Join(arguments, " ") + "\n")
		commands.Run([]string{arguments[0], strings.Trim(arguments[1], `"`)}, nil, &output, io.Discard)
	}
	if !slices.Equal(strings.Fields(shown), strings.Fields(output.String())) {
		t.Errorf("docs/demo.svg should show:\n%s", &output)
	}
}
