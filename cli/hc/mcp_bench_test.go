//go:build unix

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"
)

func servers(b *testing.B) map[string]func(root string) *mcpClient {
	return map[string]func(string) *mcpClient{
		"hc":         func(root string) *mcpClient { return serveMCP(b, root, "--python", needed(b, "HC_TEST_ENV")) },
		"honestcode": func(root string) *mcpClient { return connect(b, commandIn(root, originalProgram(b, "honestcode-mcp"))) },
	}
}

// BenchmarkVerifyAfterEdit reports the median wait for a verdict on a file of Django that was just edited.
// The programs take turns. HC_TEST_TY, which names ty's program, adds it.
func BenchmarkVerifyAfterEdit(b *testing.B) {
	const file = "django/db/models/query.py"
	env, root := needed(b, "HC_TEST_ENV"), b.TempDir()
	django, _ := filepath.Glob(filepath.Join(env, "lib/python3*/site-packages/django"))
	if len(django) == 0 {
		b.Fatal("Django is not in", env)
	}
	must(os.CopyFS(filepath.Join(root, "django"), os.DirFS(django[0])))
	must(commandIn(root, "git", "init", "-q").Run())
	source, err := os.ReadFile(filepath.Join(root, file))
	must(err)
	time.Sleep(3 * time.Second) // hc rereads younger files

	checks := map[string]func() string{}
	for name, start := range servers(b) {
		c := start(root)
		checks[name] = func() string {
			a := c.call("verify_file", arguments{"file_path": file})
			a.has("success=true")
			return a.text
		}
	}
	if ty := os.Getenv("HC_TEST_TY"); ty != "" {
		checks["ty"] = func() string {
			output, _ := commandIn(root, ty, "check", "--python", env, "--output-format", "concise", file).CombinedOutput()
			return string(output)
		}
	}
	edit := 0
	for _, job := range []struct{ name, method string }{{"right", "filter"}, {"wrong", "filtre"}} {
		b.Run(job.name, func(b *testing.B) {
			times := map[string][]time.Duration{}
			for b.Loop() {
				for name, check := range checks {
					edit++
					writeIn(root, file, fmt.Sprintf("%s\n\ndef edit%d():\n    return QuerySet().%s()\n", source, edit, job.method))
					began := time.Now()
					output := check()
					times[name] = append(times[name], time.Since(began))
					if name != "honestcode" && strings.Contains(output, "filtre") != (job.name == "wrong") {
						b.Fatalf("%s gave %.500s", name, output)
					}
				}
			}
			for name, all := range times {
				slices.Sort(all)
				b.ReportMetric(all[len(all)/2].Seconds()*1000, name+"-ms")
			}
		})
	}
}

// BenchmarkCases counts the cases that each server gets right. A case is caught by a finding of the marked kind
// on the marked line, with none on another; parsers may differ on the line of a syntax error.
func BenchmarkCases(b *testing.B) {
	for name, start := range servers(b) {
		c := start(b.TempDir())
		for _, folder := range []string{"caught", "silent"} {
			paths, _ := filepath.Glob(filepath.Join("../../testdata/cases", folder, "*.txtar"))
			right := 0
			for _, path := range paths {
				if getsRight(c, path) {
					right++
				}
			}
			b.ReportMetric(float64(right), fmt.Sprintf("%s-%s-of-%d", name, folder, len(paths)))
		}
	}
}

func getsRight(c *mcpClient, path string) bool {
	archive, err := txtar.ParseFile(path)
	must(err)
	root := c.TempDir()
	must(txtar.Write(archive, root))
	must(commandIn(root, "git", "init", "-q").Run())
	for _, file := range archive.Files {
		if !strings.HasSuffix(file.Name, ".py") {
			continue
		}
		markedLine, kind := 0, ""
		if before, marker, found := strings.Cut(string(file.Data), "# want: "); found {
			markedLine, kind = strings.Count(before, "\n")+1, strings.Fields(marker)[0]
		}
		findings, checked := c.call("verify_file", arguments{"file_path": filepath.Join(root, file.Name)}).at("findings").([]any)
		caught := kind == ""
		for _, f := range findings {
			finding := f.(map[string]any)
			if finding["line"] != float64(markedLine) && kind != "syntax_error" {
				return false
			}
			caught = caught || finding["kind"] == kind
		}
		if !checked || !caught {
			return false
		}
	}
	return true
}
