//go:build unix

package main

import (
	"os"
	"path/filepath"
	"testing"
)

func TestMCP_EditFileKeepsToTheServersProject(t *testing.T) {
	root, other := newMCPProject(t), newMCPProject(t)
	outside := filepath.Join(other, "shop/app.py")
	must(os.Symlink(outside, filepath.Join(root, "link.py")))
	if serveMCP(t, root).tools["edit_file"] != nil {
		t.Error("edit_file is offered by default")
	}
	c := serveMCP(t, root, "--tools", "edit_file,verify_file")
	edit := func(path, find string) answer {
		return c.call("edit_file", arguments{"file_path": path, "find": find, "replace": "total()"})
	}
	c.call("verify_file", arguments{"file_path": outside}).has("status=pass")
	for _, path := range []string{outside, "link.py"} {
		edit(path, "total(3)").has("success=false; error=cannot edit " + path + ": it is outside the project*")
	}
	edit(".git/config", "[core]").has("success=false; error=cannot edit .git/config: it belongs to git")
	edit("shop/app.py", "total(3)").has("written=true; report.findings.#=1")
	c.call("verify_file", arguments{"file_path": "shop/app.py"}).has("status=fail")
	c.call("verify_file", arguments{"file_path": outside}).has("status=pass")
}
