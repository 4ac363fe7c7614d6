//go:build unix

package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"
)

// forkServer runs INVARA's entry point in a fresh child for each request. Importing it takes ten times
// as long as any scenario does, so that is done once.
const forkServer = `import json, os, sys
from invara.__main__ import main
for line in sys.stdin:
    request = json.loads(line)
    if (child := os.fork()) == 0:
        os.chdir(request["dir"])
        os.environ.clear()
        os.environ.update(entry.split("=", 1) for entry in request["env"])
        for descriptor, name in enumerate(["stdin", "stdout", "stderr"]):
            os.dup2(os.open(os.path.join(request["streams"], name), os.O_RDWR | os.O_CREAT), descriptor)
        sys.argv = ["invara", *request["arguments"]]
        sys.exit(main())
    print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)`

// runner runs one of the two programs in a project.
type runner func(p *contractProject, arguments ...string) result

func runHC(p *contractProject, arguments ...string) result { return p.run("hc", arguments...) }

func startInvara(t *testing.T) runner {
	server := exec.Command(originalProgram(t, "python"), "-X", "utf8", "-c", forkServer)
	server.Stderr = os.Stderr
	requests, _ := server.StdinPipe()
	statuses, _ := server.StdoutPipe()
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = requests.Close(), server.Wait() })
	replies, turn := json.NewDecoder(statuses), new(sync.Mutex)
	return func(p *contractProject, arguments ...string) (r result) {
		streams := p.TempDir()
		if err := os.WriteFile(filepath.Join(streams, "stdin"), []byte(typed), 0o644); err != nil {
			p.Fatal(err)
		}
		turn.Lock()
		defer turn.Unlock()
		_ = json.NewEncoder(requests).Encode(map[string]any{"dir": p.dir, "env": p.env, "streams": streams, "arguments": arguments})
		if err := replies.Decode(&r.exit); err != nil {
			p.Fatal(err)
		}
		stdout, _ := os.ReadFile(filepath.Join(streams, "stdout"))
		r.stdout = string(stdout)
		return r
	}
}
