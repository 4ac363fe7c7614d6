package wire_test

import (
	"path/filepath"
	"testing"

	"github.com/hc/hc/engine"
)

func TestSyntaxMatches(t *testing.T) {
	options := project(t)
	conn := serve(t, options, engine.ServeOptions{}).connect(t)
	const lambdas = "SELECT file, text FROM syntax_matches(?)"
	expect(t, conn, "", lambdas, "(lambda) @f")
	write(t, filepath.Join(options.Root, "box.py"), "f = lambda: 1\nclass Box[T = int]: ...\n")
	expect(t, conn, "box.py lambda: 1", lambdas, "(lambda) @f")
	expect(t, conn, "Warning 1105 syntax_matches may miss matches in box.py: tree-sitter's grammar cannot read line 2", "SHOW WARNINGS")
	refused(t, conn, "line 1, column 2", lambdas, "(lamda) @f")
}
