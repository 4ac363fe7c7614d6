package commands

import (
	"encoding/json"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/hc/hc/engine"
	"github.com/hc/hc/mcp"
)

// toolCommand is a command of HonestCode's: one call of an MCP tool.
type toolCommand struct {
	// use is the command's name, and then that of its argument if it has one.
	use, short, tool string
	// argument is the tool's name for that argument.
	argument string
	flags    []toolFlag
	// failsOn names the key of the result that gives status 1 by being false, or a list with items.
	failsOn string
}

// toolFlag passes a flag, if it was given, as an argument of the tool. Its type is that of its default.
type toolFlag struct {
	name, argument string
	byDefault      any
	usage          string
}

func toolCommands() []toolCommand {
	return []toolCommand{
		{"verify FILE", "Verify a file, and print the evidence", "verify_file", "file_path", nil, "findings"},
		{"scan FILE", "Verify a file, and print JSON", "scan_file", "file_path", nil, "findings"},
		{"validate CODE", "Check a snippet", "validate_types", "code", nil, "issues"},
		{"check-symbol SYMBOL", "Say whether the project defines a name", "check_symbol", "symbol_name", []toolFlag{
			{"file", "file_path", "", "the file that must define it"}}, "defined"},
		{"check-api API", "Say whether a library has a dotted name", "check_api", "api_name", nil, "valid"},
		{"dead-code", "List unused definitions", "find_dead_code", "", []toolFlag{
			{"entrypoints", "entrypoints", []string{}, "names that count as used"},
			{"ignore", "ignore_patterns", []string{}, "regular expressions for files to leave out"},
			{"no-tests", "include_tests", false, "do not count tests as uses"}}, "dead_symbols"},
		{"similar", "List near copies of functions", "find_similar_code", "", []toolFlag{
			{"threshold", "threshold", 0.85, "the least similarity, from 0 to 1"}}, "pairs"},
		{"search PATTERN", "Search the project for a regular expression", "search_code", "pattern", []toolFlag{
			{"glob", "glob", "*.py", "the files to search"}}, "matches"},
		{"call-graph SYMBOL", "List a symbol's callers and callees", "explore_call_graph", "symbol_name", nil, ""},
		{"impact SYMBOL", "List what a change to a symbol may reach", "explore_impact", "symbol_name", []toolFlag{
			{"depth", "max_depth", 3, "how many calls to follow"}}, ""},
		{"affected", "List the files and tests that a git diff may reach", "affected_files", "", []toolFlag{
			{"base", "base", "HEAD", "the revision to compare with"},
			{"head", "head", "", "the other revision (default: the working tree)"},
			{"depth", "max_depth", 4, "how many calls to follow"}}, ""},
		{"stats", "Count the project's symbols", "get_project_stats", "", nil, ""},
		{"index PATH", "Fill the cache for a project", "index_project", "root_path", []toolFlag{
			{"force", "force_rebuild", false, "fill it again"},
			{"watch", "watch", false, "has no effect: answers are never stale"}}, ""},
		{"deps PATH", "List a project's dependencies", "load_project_deps", "root_path", nil, ""},
		{"load-package PACKAGE", "Count a package's public names", "load_package_apis", "package_name", nil, ""},
		{"execute CODE", "Run a snippet within limits", "execute_code", "code", []toolFlag{
			{"prelude", "prelude", "", "code to run first"},
			{"known-names", "known_names", []string{}, "names to suggest for a misspelt one"}}, ""},
	}
}

// honestcode returns HonestCode's command line.
func (a *app) honestcode(hc *cobra.Command) *cobra.Command {
	root := needsCommand(&cobra.Command{Use: "honestcode", Short: hc.Short})
	root.PersistentFlags().AddFlagSet(hc.PersistentFlags())
	for _, spec := range toolCommands() {
		if mcp.Has(spec.tool) {
			root.AddCommand(a.toolCommand(spec))
		} else {
			root.AddCommand(lacking(spec.use, "hc has no tool "+spec.tool))
		}
	}
	root.AddCommand(a.markerCommands()...)
	root.AddCommand(borrow(hc, "install")...)
	root.AddCommand(a.callForPython(),
		lacking("watch", "every answer comes from the files as they are, so there is nothing to keep fresh"),
		lacking("choose-tool", "honestcode --help lists the commands"))
	return root
}

func (a *app) toolCommand(spec toolCommand) *cobra.Command {
	command := &cobra.Command{Use: spec.use, Short: spec.short, Args: cobra.ExactArgs(strings.Count(spec.use, " "))}
	values := make([]any, len(spec.flags))
	for i, flag := range spec.flags {
		values[i] = flag.define(command.Flags())
	}
	format := &choice{value: "json"}
	switch spec.tool {
	case "verify_file":
		format.value = "text"
	case "scan_file":
		format = formatFlag(command, "json", "text")
	}
	command.RunE = func(command *cobra.Command, positional []string) error {
		arguments := map[string]any{}
		if spec.argument != "" {
			arguments[spec.argument] = positional[0]
		}
		for i, flag := range spec.flags {
			if command.Flags().Changed(flag.name) {
				arguments[flag.argument] = values[i]
				if set, ok := values[i].(*bool); ok && strings.HasPrefix(flag.name, "no-") {
					arguments[flag.argument] = !*set
				}
			}
		}
		tool := spec.tool
		if format.value == "text" {
			tool = "verify_file"
		}
		return a.printCall(command, tool, arguments, spec.failsOn, format.value == "text")
	}
	return command
}

// define adds the flag, and returns a pointer to its value.
func (f toolFlag) define(flags *pflag.FlagSet) any {
	switch value := f.byDefault.(type) {
	case bool:
		return flags.Bool(f.name, value, f.usage)
	case int:
		return flags.Int(f.name, value, f.usage)
	case float64:
		return flags.Float64(f.name, value, f.usage)
	case []string:
		return flags.StringArray(f.name, value, f.usage)
	}
	return flags.String(f.name, fmt.Sprint(f.byDefault), f.usage)
}

// spreadLists rewrites `--ignore a b`, which argparse takes for a list, as `--ignore=a --ignore=b`.
func spreadLists(arguments []string) (spread []string) {
	var lists []string
	for _, command := range toolCommands() {
		for _, flag := range command.flags {
			if _, ok := flag.byDefault.([]string); ok {
				lists = append(lists, "--"+flag.name)
			}
		}
	}
	spread, prefix := []string{}, ""
	for i, argument := range arguments {
		switch {
		case argument == "--":
			return append(spread, arguments[i:]...)
		case slices.Contains(lists, argument):
			prefix = argument + "="
		case strings.HasPrefix(argument, "-"):
			spread, prefix = append(spread, argument), ""
		default:
			spread = append(spread, prefix+argument)
		}
	}
	return spread
}

// callForPython serves the Python package, which ships with the program; it is no public interface.
func (a *app) callForPython() *cobra.Command {
	command := &cobra.Command{Use: "call TOOL", Hidden: true, Args: cobra.ExactArgs(1)}
	near := command.Flags().String("near", "", "a `folder` of the project")
	command.RunE = func(command *cobra.Command, tool []string) error {
		var arguments map[string]any
		if err := json.NewDecoder(a.stdin).Decode(&arguments); err != nil {
			return fmt.Errorf("the arguments on stdin: %w", err)
		}
		if *near != "" {
			root, _, err := engine.FindRoot(engine.Options{Dir: *near})
			if err != nil {
				return err
			}
			a.options.Root = root
		}
		return a.printCall(command, tool[0], arguments, "", false)
	}
	return command
}

func (a *app) printCall(command *cobra.Command, tool string, arguments map[string]any, failsOn string, asText bool) error {
	config := a.mcpConfig()
	// Paths on a command line start from the working directory, but that of a symbol's file from the root.
	if tool != "check_symbol" || a.options.Root == "" {
		config.Options.Dir = "."
	}
	ctx := command.Context()
	if tool == "execute_code" {
		// A snippet would outlive hc, which must stop it itself.
		var stop func()
		ctx, stop = signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
		defer stop()
	}
	answer, err := mcp.Call(ctx, config, tool, arguments)
	if err != nil {
		return err
	}
	var result map[string]any
	if err := json.Unmarshal(answer, &result); err != nil {
		return err
	}
	items, _ := result[failsOn].([]any)
	a.failUnless(result["success"] != false && result[failsOn] != false && len(items) == 0)
	if text, ok := result["text"].(string); ok && asText {
		return a.print(strings.TrimSuffix(text, "\n") + "\n")
	}
	return a.printJSON(answer)
}

// printFailure reports an error as HonestCode does: as a result.
func (a *app) printFailure(err error) error {
	a.status = ExitFindings
	return a.printJSON(struct {
		Success bool   `json:"success"`
		Error   string `json:"error"`
	}{Error: err.Error()})
}
