package mcp

import (
	"fmt"
	"strings"

	"github.com/hc/hc/engine"
	"github.com/hc/hc/mcp/tools"
)

func verifyTools() []tool {
	return []tool{{
		name: "verify_file", title: "Verify a Python file", handler: handle((*tools.Session).VerifyFile),
		when: "after you edit a Python file, and mend what it reports; in a git worktree, check the answer's worktree or pass an absolute path",
		description: "Check a Python file or notebook against its project and installed packages for invented methods, wrong calls, " +
			"undefined names and syntax errors, with evidence for the fix. Call it after each edit, or pass content " +
			"to check text before writing it. It runs no code.",
	}, {
		name: "scan_file", title: "Scan a Python file", handler: handle((*tools.Session).ScanFile),
		description: "As verify_file, with the findings repeated in the older issues format in place of text.",
	}, {
		name: "validate_types", title: "Check a snippet's types", handler: handle((*tools.Session).ValidateTypes),
		description: "Check a Python snippet for wrong argument counts, missing attributes, and iterating over or " +
			"calling what cannot be. Undefined names are allowed. It runs no code.",
	}}
}

func projectTools() []tool {
	return []tool{{
		name: "check_api", title: "Check that an API exists", handler: handle((*tools.Session).CheckAPI),
		when: "before you use a library's function, or a model's fields, that you have not seen",
		description: "Say whether a dotted name such as requests.Session.get exists in the standard library, an installed " +
			"package or the project. Gives its signatures and a Django model's fields, or the nearest real names. Use it before writing a call that you are unsure of.",
	}, {
		name: "query", title: "Query the code with SQL", handler: handle((*tools.Session).Query), description: queryDescription(),
		when: "for other questions about the code's structure, in SQL",
	}, {
		name: "search_code", title: "Search the code", handler: handle((*tools.Session).Search),
		description: "Find the lines of the project's Python files that match a regular expression, each with the function or class around it. " +
			"With syntax, find what a tree-sitter query captures; SQL has the same as the table syntax_matches('QUERY').",
	}, {
		name: "explore_call_graph", title: "Find callers and callees", handler: handle((*tools.Session).CallGraph),
		when:        "before you rename or remove a definition, or change its signature",
		description: "List where a function, method or class is defined, what uses it and what it uses. Use it before renaming one or changing its signature.",
	}, {
		name: "index_project", alias: "index", title: "Choose the project", handler: handle((*tools.Session).Index),
		description: "Make a folder the current project, and count its symbols. No other tool needs this first.",
	}, {
		name: "load_project_deps", alias: "deps", title: "List dependencies", handler: handle((*tools.Session).Deps),
		description: "Make a folder the current project, and list the packages that it declares or imports, and whether each is installed.",
	}, {
		name: "load_package_apis", title: "List a package's names", handler: handle((*tools.Session).PackageAPIs),
		description: "List the public names of a module or an installed package, read from its source. An absent one has none.",
	}, {
		name: "check_symbol", title: "Find a definition", handler: handle((*tools.Session).CheckSymbol),
		description: "Say whether and where the project defines a qualified or short name.",
	}, {
		name: "explain_line", title: "Say why a line is or is not reported", handler: handle((*tools.Session).Why),
		description: "For each reference on one line: what it resolved to, its finding, the excuse that silenced it, or why its receiver is unknown.",
	}, {
		name: "find_dead_code", title: "Find dead code", handler: handle((*tools.Session).DeadCode),
		description: "List the functions, classes, methods and variables that nothing alive uses.",
	}, {
		name: "find_similar_code", title: "Find similar functions", handler: handle((*tools.Session).Similar),
		description: "List the pairs of functions that are nearly the same, best first.",
	}, {
		name: "explore_impact", title: "Find a change's reach", handler: handle((*tools.Session).Impact),
		description: "List what depends on a symbol and what it depends on, to some depth.",
	}, {
		name: "affected_files", title: "Find affected files and tests", handler: handle((*tools.Session).Affected),
		description: "List the files and tests that a git diff reaches.",
	}, {
		name: "get_project_stats", title: "Describe the project", handler: handle((*tools.Session).Stats),
		description: "Give the current project's root and environment, and count its files, symbols and dependencies' names.",
	}}
}

func queryDescription() string {
	var text strings.Builder
	text.WriteString("Run one read-only SQL statement (MySQL dialect, WITH RECURSIVE allowed) on the project's Python code as it is now. " +
		"SHOW FULL COLUMNS FROM t explains a table. Files are relative to the root; names such as qualname, source and target " +
		"read pkg.mod.Class.method. Example: SELECT source, file, line FROM edges WHERE target = 'app.db.save'. Tables:")
	for _, relation := range engine.BuiltinSchema() {
		if relation.Kind == "view" && relation.Name != "findings" || strings.HasPrefix(relation.Name, "_") {
			continue
		}
		// Clients cut a description at 2 KiB. The tables of code come first, so the rarer ones lose their columns.
		const roomForColumns = 1500
		if text.Len() > roomForColumns && relation.Kind != "view" {
			text.WriteString("\n" + relation.Name)
			continue
		}
		columns := make([]string, len(relation.Columns))
		for i, column := range relation.Columns {
			columns[i] = column.Name
		}
		fmt.Fprintf(&text, "\n%s(%s)", relation.Name, strings.Join(columns, ","))
	}
	return text.String()
}

func contractTools() []tool {
	return []tool{{
		name: "invara_seal", title: "Seal a contract", effect: runsCommands, handler: handle((*tools.Session).Seal),
		description: "Seal a task file before the work begins: what must not change, and the checks that must pass. Each check with a report is run once. An id can be sealed once.",
	}, {
		name: "invara_judge", title: "Judge a contract", effect: runsCommands, handler: handle((*tools.Session).Judge),
		when:        "before you finish a task that has a sealed contract",
		description: "Run a sealed contract's commands and checks, and give the verdict: PASS, BLOCK, UNVERIFIABLE or HUMAN_REVIEW. Only PASS accepts the work.",
	}, {
		name: "invara_list", title: "List contracts", handler: handle((*tools.Session).List),
		description: "List the sealed contracts, oldest first, each with its latest verdict.",
	}, {
		name: "invara_log", title: "List a contract's verdicts", handler: handle((*tools.Session).Log),
		description: "List a contract's verdicts, dry runs and reviews, oldest first.",
	}, {
		name: "invara_chain", title: "Verify the ledger", handler: handle((*tools.Session).Chain),
		description: "Verify the hash chains of the ledger that holds contracts and verdicts.",
	}, {
		name: "invara_replay", title: "Replay a verdict", handler: handle((*tools.Session).Replay),
		description: "Decide a contract's latest verdict again from its stored observations, and say whether it matches. It runs no command.",
	}}
}

func editTools() []tool {
	return []tool{{
		name: "edit_file", title: "Edit a file", effect: overwrites, handler: handle((*tools.Session).EditFile),
		description: "Replace one passage of a text file in the project, and get the findings that this introduced. " +
			"Spacing, wrapping and indentation may differ from find; names, numbers, strings, signs and operators may not. " +
			"An absent or ambiguous passage is refused with the candidates, and nothing is written. It runs no code.",
	}}
}

func executeTools() []tool {
	return []tool{{
		name: "execute_code", title: "Run a Python snippet", effect: runsCommands, handler: handle((*tools.Session).ExecuteCode),
		description: "Run a Python snippet with the project's interpreter and modules, in a scratch folder, with limits on time, memory " +
			"and output. Where the system allows, it has no network and cannot write elsewhere; confinement in the result says what held.",
	}}
}
