package main

import (
	"bytes"
	"encoding/json"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const (
	recordings = "testdata/clients"
	// recordedProject stands for the project's folder in a recording.
	recordedProject = "/project"
	// invention is the method that the agent of every recording makes up.
	invention = "subtotal"
)

// hookRun is a line of a recording: what a real client sent, and the reply that it then acted on as it should.
type hookRun struct {
	Flags []string `json:"flags"`
	Reply string   `json:"reply"`
	// Variables are those of the client's that the hook reads.
	Variables []string `json:"variables,omitempty"`
	// Written has the files that changed since the line before. A .git stands for a new worktree.
	Written map[string]string `json:"written,omitempty"`
	Event   json.RawMessage   `json:"event"`
}

// outline is what a client goes by in a reply, without the wording.
func outline(reply string) string {
	return strings.Join(slices.Compact(regexp.MustCompile(`^\d+|"\w+":|"block"|"deny"|`+invention).FindAllString(reply, -1)), " ")
}

// newInstalled returns the project that the clients work on, with hc installed for the clients that are named.
func newInstalled(t *testing.T, clients string) agentAt {
	a := newAgent(t, false)
	a.write("cart.py", "class Cart:\n    def total(self):\n        return 0\n")
	a.shell("hc install --client " + strings.ReplaceAll(clients, "+", ",") + " && git init -q && git add -A && git commit -qm base")
	return a
}

func TestClientsRecordedEvents(t *testing.T) {
	files, err := os.ReadDir(recordings)
	succeed(t, err)
	for _, file := range files {
		t.Run(file.Name(), func(t *testing.T) {
			text, err := os.ReadFile(filepath.Join(recordings, file.Name()))
			succeed(t, err)
			// The name is CLIENT.STORY.INSTALLED.jsonl.
			a := newInstalled(t, strings.Split(file.Name(), ".")[2])
			for line := range bytes.Lines(bytes.ReplaceAll(text, []byte(recordedProject), []byte(a.dir))) {
				var run hookRun
				succeed(t, json.Unmarshal(line, &run))
				for _, name := range slices.Sorted(maps.Keys(run.Written)) {
					if path.Base(name) == ".git" {
						a.shell("git worktree add -q " + path.Dir(name))
					} else {
						a.write(name, run.Written[name])
					}
				}
				a.variables = run.Variables
				if reply := a.raw(string(run.Event), run.Flags...); outline(reply) != run.Reply {
					t.Fatalf("want %s in reply to %s, got:\n%s", run.Reply, run.Event, reply)
				}
			}
			if a.failures() != "" {
				t.Error(a.failures())
			}
		})
	}
}
