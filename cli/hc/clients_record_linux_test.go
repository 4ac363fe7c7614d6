package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// recorder stands on the client's PATH as hc, and keeps each run of the hook in a folder, with a copy of the project.
const recorder = `#!/bin/sh
[ "$1" = hook ] || exec '%[1]s' "$@"
run='%[2]s'/$(date +%%s%%N)
mkdir "$run" && cp -R '%[3]s' "$run/tree"
echo "$@" >"$run/words"
env | grep -E '^COPILOT_(CLI|PROJECT_DIR)=' >"$run/variables"
tee "$run/event" | '%[1]s' "$@" >"$run/stdout" 2>"$run/stderr"
status=$?
echo $status | cat - "$run/stdout" "$run/stderr" >"$run/reply"
cat "$run/stdout"
cat "$run/stderr" >&2
exit $status
`

// record returns a folder to put first on PATH, and a function that gives the recording, with no path of this machine.
func (a agentAt) record() (folder string, recording func() []byte) {
	folder, runs := a.TempDir(), a.TempDir()
	succeed(a, os.WriteFile(filepath.Join(folder, "hc"), fmt.Appendf(nil, recorder, program, runs, a.dir), 0o755))
	before := sourcesIn(a.dir)
	return folder, func() (lines []byte) {
		all, _ := filepath.Glob(runs + "/*")
		for _, run := range all {
			read := func(name string) string {
				text, err := os.ReadFile(filepath.Join(run, name))
				succeed(a, err)
				return string(text)
			}
			now := sourcesIn(filepath.Join(run, "tree"))
			written := maps.Clone(now)
			maps.DeleteFunc(written, func(name, content string) bool { old, was := before[name]; return was && old == content })
			before = now
			line := hookRun{strings.Fields(read("words"))[1:], outline(read("reply")), strings.Fields(read("variables")), written, json.RawMessage(read("event"))}
			lines = append(lines, asJSON(line)+"\n"...)
		}
		lines = bytes.ReplaceAll(lines, []byte(a.dir), []byte(recordedProject))
		return regexp.MustCompile(regexp.QuoteMeta(os.TempDir())+`/[^"\\ ]*`).ReplaceAll(lines, []byte("/elsewhere"))
	}
}

// sourcesIn returns a project's Python files, and an empty .git for each worktree in it.
func sourcesIn(project string) map[string]string {
	files, tree := map[string]string{}, os.DirFS(project)
	must(fs.WalkDir(tree, ".", func(name string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(name, "/.git") {
			files[name] = ""
		} else if text, _ := fs.ReadFile(tree, name); strings.HasSuffix(name, ".py") {
			files[name] = string(text)
		}
		return err
	}))
	return files
}
