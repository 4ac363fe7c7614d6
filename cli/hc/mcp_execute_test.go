//go:build unix

package main

import (
	"os/exec"
	"strings"
	"testing"
)

// runnable serves the shop with a real interpreter, which its own environment lacks.
func runnable(t *testing.T) *mcpClient {
	python, err := exec.Command("python3", "-c", "import sys; print(sys.executable)").Output()
	must(err)
	process := commandIn(newMCPProject(t), program, "mcp", "--tools", "execute_code", "--python", strings.TrimSpace(string(python)))
	process.Env = append(process.Env, "HONESTCODE_TIMEOUT=3")
	return connect(t, process)
}

func executeSteps() []toolCall {
	return []toolCall{
		{"execute_code", arguments{"code": "print(x)", "prelude": "x = 7", "known_names": []string{"b", "a"}}, "success=true; output=7*; returncode=0; known_names=[a b]"},
		{"execute_code", arguments{"code": "input()"}, "success=false; error_type=EOFError; returncode=1"},
		{"execute_code", arguments{"code": "import time; time.sleep(60)"}, "success=false; timeout=true; error=Execution timed out after 3s"},
	}
}

func TestMCP_ExecuteCode(t *testing.T) {
	t.Parallel()
	c := runnable(t)
	for _, s := range executeSteps() {
		a := c.call(s.Tool, s.Given)
		if a.has(s.want); a.isError || strings.Count(a.text, `"success"`) != 1 {
			t.Errorf("isError is %t for %s", a.isError, a.text)
		}
	}
	c.call("execute_code", arguments{"code": "import shop.cart; print(shop.cart.__name__)"}).has("stdout=shop.cart*")
}

func TestMCP_ExecuteCodeHasTheOriginalsKeys(t *testing.T) {
	t.Parallel()
	process := commandIn(t.TempDir(), originalProgram(t, "honestcode-mcp"))
	process.Env = append(process.Env, "HONESTCODE_TOOLS=all", "HONESTCODE_TIMEOUT=3")
	theirs, ours := connect(t, process), runnable(t)
	for _, s := range executeSteps() {
		// The original would read from its client's pipe.
		if s.Given["code"] == "input()" {
			s.Given["code"] = "1 / 0"
		}
		for _, fault := range uncovered("", theirs.call(s.Tool, s.Given).value, ours.call(s.Tool, s.Given).value) {
			t.Errorf("%v: %s", s.Given, fault)
		}
	}
}
