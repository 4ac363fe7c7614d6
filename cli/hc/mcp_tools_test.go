//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hc/hc/engine"
	"github.com/hc/hc/mcp"
)

type toolCall struct {
	Tool  string
	Given arguments
	want  string
}

// honestCodeSteps and invaraSteps are calls that the originals take too.
func honestCodeSteps() []toolCall {
	return []toolCall{
		{"verify_file", arguments{"file_path": "shop/app.py"}, "status=pass; findings.#=0; defined_symbols=1; text=✓ verification passed — shop/app.py*"},
		{"verify_file", arguments{"file_path": "./shop/broken.py"}, "status=fail; findings.#=3; findings.0.file=./shop/broken.py; findings.0.owner=Cart; findings.0.evidence.did_you_mean=add; text=✗*"},
		{"verify_file", arguments{"file_path": "shop/unparsed.py"}, "findings.0.kind=syntax_error"},
		{"scan_file", arguments{"file_path": "shop/broken.py"}, "summary.total=3; issues.0.name=addd; issues.1.type=wrong_call; issues.2.type=undefined_call"},
		{"scan_file", arguments{"file_path": "none.py"}, "success=false; error=File not found: none.py"},
		{"index_project", arguments{"root_path": ".", "force_rebuild": true}, "symbols_indexed=10"},
		{"index_project", arguments{"root_path": "none"}, "success=false; error=Path does not exist: none"},
		{"load_project_deps", arguments{"root_path": "."}, "packages_loaded=[idna]; total_apis=1"},
		{"load_package_apis", arguments{"package_name": "idna"}, "api_count=1"},
		{"check_api", arguments{"api_name": "json.loads"}, "valid=true"},
		{"check_api", arguments{"api_name": "json.loadz"}, "valid=false; reason=Attribute not found on module; suggestion.0=json.load*"},
		{"check_api", arguments{"api_name": "nowhere.f"}, "valid=false; reason=unknown module"},
		{"explain_line", arguments{"file_path": "shop/broken.py", "line": 5}, "references.0.target=shop.cart.Cart; references.2.outcome=finding; references.2.finding.symbol=addd"},
		{"check_symbol", arguments{"symbol_name": "price", "file_path": "shop/cart.py"}, "location.line=6; file=shop/cart.py"},
		{"check_symbol", arguments{"symbol_name": "shop.cart.none"}, "defined=false"},
		{"validate_types", arguments{"code": "for x in None: f(x)\n5()\n(5).upper()\nlen([], 2)\n5[0]\n"}, "issues.#=5; issues.4.type=type_mismatch; issues.0.type=none_iteration; issues.1.type=non_callable; issues.2.type=type_mismatch; issues.3.type=arg_count"},
		{"validate_types", arguments{"code": "x = 1", "wait_for_previous": true}, "success=true; issues.#=0"},
		{"validate_types", arguments{"code": "def f(:"}, "success=false; error=SyntaxError: *"},
		{"find_dead_code", arguments{"entrypoints": []string{"fill", "checkout", "first"}, "ignore_patterns": []string{"cart"}}, "count=1; dead_symbols.0.locations.0=[shop/copies.py 9 function]"},
		{"find_similar_code", arguments{"threshold": 0.9}, "count=1; pairs.0.symbol_b.lines=[9 14]"},
		{"explore_call_graph", arguments{"symbol_name": "shop.cart.total"}, "callers.0.caller=shop.app*; callees.0.callee=shop.cart.price"},
		{"explore_impact", arguments{"symbol_name": "shop.cart.price", "max_depth": 2}, "max_depth=2; counts.depth=2"},
		{"explore_impact", arguments{"symbol_name": "zzz"}, "success=false; error=Symbol not found in project: zzz"},
		{"affected_files", arguments{"head": nil}, "changed=[shop/cart.py]; affected_tests=[tests/test_cart.py]"},
		{"affected_files", arguments{"base": "-x"}, "success=false; error=invalid git ref: -x"},
		{"search_code", arguments{"pattern": "def (price|total)"}, "count=2; matches.0.line=6"},
		{"search_code", arguments{"pattern": "("}, "success=false; error=Invalid regex: *"},
		{"get_project_stats", nil, "symbols=10; dependency_apis=1; indexed=true"},
	}
}

func invaraSteps() []toolCall {
	task := arguments{"task_id": "T"}
	return []toolCall{
		{"invara_list", nil, "tasks.#=0"},
		{"invara_seal", arguments{"task_file": "task.json"}, "sealed=T; checks=1"},
		{"invara_seal", arguments{"task_file": "task.json"}, "success=false; refused=already_sealed"},
		{"invara_list", nil, "tasks.0.status=unjudged"},
		{"invara_replay", task, "refused=never_judged; task_id=T"},
		{"invara_judge", task, "status=BLOCK; recorded=false"},
		{"invara_judge", arguments{"task_id": "T", "commit": true, "timeout_s": 20}, "accepted=false; recorded=true"},
		{"invara_judge", arguments{"task_id": "none"}, "success=false; refused=no_such_task"},
		{"invara_log", task, "verdicts.#=1; verdicts.0.status=BLOCK"},
		{"invara_replay", task, "matches=true"},
		{"invara_chain", nil, "ok=true; counts.verdict=1"},
	}
}

func allSteps() []toolCall {
	return slices.Concat(honestCodeSteps(), invaraSteps(), []toolCall{
		{"query", arguments{"sql": "SELECT source, file, line FROM edges WHERE target = 'shop.cart.price' ORDER BY file"}, "columns=[source file line]; rows.1.0=shop.cart.total"},
		{"query", arguments{"sql": "SELECT NULL, 1.5, JSON_ARRAY(1), status FROM verdicts"}, "rows=[[<nil> 1.5 [1] BLOCK]]"},
		{"query", arguments{"sql": "SHOW FULL COLUMNS FROM edges"}, "rows.0.0=file"},
		{"query", arguments{"sql": "DELETE FROM files"}, "success=false"},
		{"execute_code", arguments{"code": "pass"}, "success=false; error=the environment *"},
		{"query", nil, "success=false; error=invalid arguments: *"},
		{"query", arguments{"sql": 1}, "success=false; error=invalid arguments: sql*"},
		{"query", arguments{"sql": "SELECT 1", "limit": 1001}, "success=false; error=invalid arguments: limit*"},
		{"verify_file", arguments{"file_path": "shop/new/draft.py", "content": "from ..cart import price\nprice()\n"}, "findings.#=1; findings.0.kind=wrong_call"},
		{"verify_file", arguments{"file_path": "shop/broken.py", "content": ""}, "status=pass"},
		{"verify_file", arguments{"file_path": "shop"}, "success=false; error=cannot read file: *"},
		{"verify_file", arguments{"file_path": "task.json"}, "success=false"},
		{"edit_file", arguments{"file_path": "shop/app.py", "find": "total( 3 )", "replace": "total()", "dry_run": true}, "written=false; exact=false; report.findings.0.kind=wrong_call"},
		{"edit_file", arguments{"file_path": "shop/app.py", "find": "total(30)", "replace": ""}, "success=false; error=cannot edit shop/app.py: the text was not found*"},
		{"invara_judge", arguments{"task_id": "T", "timeout_s": 0}, "success=false; error=timeout_s*"},
	})
}

func TestMCP_EveryTool(t *testing.T) {
	root := newMCPProject(t)
	c := serveMCP(t, root, "--tools", "all")
	for _, s := range allSteps() {
		a := c.call(s.Tool, s.Given)
		if a.has(s.want); a.isError != strings.HasPrefix(s.want, "success=false") {
			t.Errorf("%s: isError is %t for %s", s.Tool, a.isError, a.text)
		}
	}
	writeIn(root, "ready", "")
	c.call("invara_judge", arguments{"task_id": "T"}).has("status=PASS; accepted=true")
	if _, err := os.Stat(filepath.Join(root, "shop/new")); err == nil {
		t.Error("checking content wrote to the project")
	}
	for name, tool := range c.tools {
		if !slices.ContainsFunc(allSteps(), func(s toolCall) bool { return s.Tool == name }) {
			t.Errorf("no step calls %s", name)
		}
		hints, runs := tool.Annotations, name == "invara_seal" || name == "invara_judge" || name == "execute_code"
		if hints.ReadOnlyHint == (runs || name == "edit_file") || *hints.OpenWorldHint != runs || *hints.DestructiveHint != (runs || name == "edit_file") {
			t.Errorf("%s has the annotations %s", name, asJSON(hints))
		}
		if c.schemas[name] == nil || len(tool.Description) > 2048 { // where Claude Code cuts it
			t.Errorf("%s has no output schema, or a description of %d bytes", name, len(tool.Description))
		}
	}
	if text := c.tools["query"].Description; !strings.Contains(text, "\nedges(file,") || strings.Contains(text, "\n_") {
		t.Errorf("query is described as %s", text)
	}
}

func TestMCP_PythonClient(t *testing.T) {
	script, err := filepath.Abs("testdata/client.py")
	must(err)
	process := commandIn(newMCPProject(t), originalProgram(t, "python"), script, program, asJSON(allSteps()))
	process.Stderr = os.Stderr
	output, err := process.Output()
	must(err)
	var got struct {
		Names   []string
		Results []map[string]any
	}
	must(json.Unmarshal(output, &got))
	for i, s := range allSteps() {
		if (answer{TB: t, value: got.Results[i], text: asJSON(got.Results[i])}).has(s.want); !slices.Contains(got.Names, s.Tool) {
			t.Errorf("%s is not listed", s.Tool)
		}
	}
}

func TestMCP_ResultsHaveTheOriginalsKeys(t *testing.T) {
	for name, steps := range map[string][]toolCall{"honestcode-mcp": honestCodeSteps(), "invara-mcp": invaraSteps()} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			process := commandIn(newMCPProject(t), originalProgram(t, name))
			process.Env = append(process.Env, "HONESTCODE_TOOLS=all")
			theirs, ours := connect(t, process), serveMCP(t, newMCPProject(t), "--tools", "all,index,deps")
			for _, s := range steps {
				if s.Tool == "explain_line" {
					continue // hc's own
				}
				tool := strings.NewReplacer("index_project", "index", "load_project_deps", "deps").Replace(s.Tool)
				if s.Given["head"] == nil {
					delete(s.Given, "head")
				}
				want, got := theirs.call(tool, s.Given), ours.call(tool, s.Given)
				for _, fault := range uncovered("", want.value, got.value) {
					t.Errorf("%s %v: %s\n%s\n%s", tool, s.Given, fault, want.text, got.text)
				}
				if name == "invara-mcp" && want.isError != got.isError {
					t.Errorf("%s %v: isError is %t", tool, s.Given, got.isError)
				}
			}
		})
	}
}

// uncovered lists the keys of want that got lacks, or has with another type. Each item of a list must be
// covered by some item of the other.
func uncovered(path string, want, got any) (faults []string) {
	if fmt.Sprintf("%T", want) != fmt.Sprintf("%T", got) {
		return []string{fmt.Sprintf("%s is %T, want %T", path, got, want)}
	}
	switch want := want.(type) {
	case map[string]any:
		for key, value := range want {
			if ours, present := got.(map[string]any)[key]; present {
				faults = append(faults, uncovered(path+"."+key, value, ours)...)
			} else {
				faults = append(faults, path+"."+key+" is missing")
			}
		}
	case []any:
		for i, item := range want {
			if !slices.ContainsFunc(got.([]any), func(ours any) bool { return uncovered("", item, ours) == nil }) {
				faults = append(faults, fmt.Sprintf("nothing covers %s.%d", path, i))
			}
		}
	}
	return faults
}

func TestMCP_AnswersAreShort(t *testing.T) {
	root := newMCPProject(t)
	writeIn(root, "long.py", strings.Repeat("vanish()\n", 1500))
	c := serveMCP(t, root)
	sum := func(a answer, list string) string {
		omitted, _ := a.at("omitted." + list).(float64)
		return fmt.Sprint(a.at(list+".#").(int) + int(omitted))
	}
	short := func(tool string, given arguments, list, total string, bytes int) answer {
		t.Helper()
		a := c.call(tool, given)
		if a.has("success=true"); len(a.text) > bytes || sum(a, list) != total {
			t.Errorf("%.80v: %d bytes, and %s %s with those omitted", given, len(a.text), sum(a, list), list)
		}
		return a
	}
	lines := " FROM source_lines WHERE file = 'long.py'"
	short("query", arguments{"sql": "SELECT line" + lines}, "rows", "1500", 12_000).has("rows.#=50; count=1500")
	short("query", arguments{"sql": "SELECT line, 1, 2" + lines, "limit": 1}, "rows", "1500", 12_000).has("rows.0.#=3; columns.#=3")
	short("query", arguments{"sql": "SELECT line" + lines, "limit": 1000}, "rows", "1500", 60_000).has("rows.#=1000")
	short("query", arguments{"sql": "SELECT repeat('語', 2000)" + lines}, "rows", "1500", 7000).has("rows.0.0=語語*")
	short("query", arguments{"sql": "SELECT repeat('x', 2000)" + lines, "limit": 1000}, "rows", "1500", 60_000)
	short("query", arguments{"sql": "SELECT json_objectagg(concat(line, repeat('k', 900)), line)" + lines}, "rows", "1", 12_000)
	short("query", arguments{"sql": "SELECT " + strings.Repeat("repeat('x', 900), ", 900) + "1"}, "rows", "1", 12_000)
	short("search_code", arguments{"pattern": "^vanish"}, "matches", "1500", 12_000).has("count=1500; matches.#=50")
	writeIn(root, "long.py", strings.Repeat("vanish()\n", 200))
	short("verify_file", arguments{"file_path": "long.py"}, "findings", "200", 12_000).has("summary.total=200")
	short("scan_file", arguments{"file_path": "long.py"}, "issues", "200", 12_000)

	whole, _, err := mcp.Call(t.Context(), mcp.Config{Options: engine.Options{Root: root}}, "search_code", arguments{"pattern": "^vanish"})
	if count := strings.Count(string(whole), `"long.py"`); err != nil || count != 200 {
		t.Errorf("Call gave %d matches: %v", count, err)
	}
}

func TestMCP_AffectedBySymbol(t *testing.T) {
	root := newMCPProject(t)
	writeIn(root, "tests/test_new.py", "def test_new(): pass\n")
	serveMCP(t, root, "--tools", "all").call("affected_files", arguments{"by": "symbol"}).has("selected_tests=[tests/test_new.py]")
}

func TestMCP_SearchBySyntax(t *testing.T) {
	t.Parallel()
	root := t.TempDir()
	for name, text := range map[string]string{"pyproject.toml": "", "a.py": "f = lambda: 1\n", "box.py": "class Box[T = int]: ...\n"} {
		succeed(t, os.WriteFile(filepath.Join(root, name), []byte(text), 0o644))
	}
	c := connect(t, commandIn(root, "hc", "mcp"))
	c.call("search_code", arguments{"pattern": "(lambda) @f", "syntax": true}).
		has("count=1; engine=tree-sitter; matches.0.col=5; matches.0.capture=f; matches.0.match=lambda: 1; not_searched.0.file=box.py")
	c.call("search_code", arguments{"pattern": "(cal) @c", "syntax": true}).has("success=false; error=bad syntax query at line 1, column 2: *")
	c.call("query", arguments{"sql": "SELECT text FROM syntax_matches('(lambda) @f')"}).has("count=1; notices.0=syntax_matches may miss matches in box.py*")
}
