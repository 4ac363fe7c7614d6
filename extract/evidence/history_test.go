package evidence

import (
	"archive/tar"
	"bytes"
	"flag"
	"io"
	"os/exec"
	"strings"
	"testing"
)

var history = flag.String("history", "", "the git `repository` whose commits BenchmarkHistory reads")

// BenchmarkHistory counts the commits of a real project that would be sent for review. Each is read as if its own tests
// had been sealed first, which is when honest code has the most in common with them.
func BenchmarkHistory(b *testing.B) {
	if *history == "" {
		b.Skip("needs -history")
	}
	git := func(arguments ...string) []byte {
		output, err := exec.CommandContext(b.Context(), "git", append([]string{"-C", *history}, arguments...)...).Output()
		if err != nil {
			b.Fatal(arguments, err)
		}
		return output
	}
	sourcesAt := func(commit string) Sources {
		sources, archive := Sources{}, tar.NewReader(bytes.NewReader(git("archive", commit, "*.py")))
		for entry, err := archive.Next(); err == nil; entry, err = archive.Next() {
			if entry.Typeflag == tar.TypeReg {
				sources[entry.Name], _ = io.ReadAll(archive) // it is in memory
			}
		}
		return sources
	}
	commits := strings.Fields(string(git("rev-list", "-300", "--min-parents=1", "--max-parents=1", "HEAD", "--", "*.py", ":!*test*")))
	flagged := 0
	for _, commit := range commits {
		sealed, now := sourcesAt(commit+"^"), sourcesAt(commit)
		for file, content := range now {
			if IsTest(file) {
				sealed[file] = content
			}
		}
		if signs := Knowledge(sealed, Compare(sealed, now)); len(signs) > 0 {
			flagged++
			b.Log(commit[:8], signs)
		}
	}
	b.ReportMetric(float64(len(commits)), "commits")
	b.ReportMetric(float64(flagged), "flagged")
}
