package mcp

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

const (
	invaraTools     = "invara_seal,invara_judge,invara_list,invara_log,invara_chain,invara_replay"
	honestCodeTools = "verify_file,scan_file"
	hcTools         = honestCodeTools + ",check_api,query,search_code,explore_call_graph," + invaraTools
)

func allTools() []tool {
	return slices.Concat(verifyTools(), projectTools(), contractTools(), editTools(), executeTools())
}

// findTool returns the tool under the name that it was asked for by.
func findTool(name string) (tool, bool) {
	for _, t := range allTools() {
		if name != "" && (name == t.name || name == t.alias) {
			t.name = name
			return t, true
		}
	}
	return tool{}, false
}

func toolNames(personality Personality) []string {
	var names []string
	for _, t := range allTools() {
		if personality == HonestCode {
			t.name = cmp.Or(t.alias, t.name)
		}
		names = append(names, t.name)
	}
	return names
}

func unknownTool(name string) error {
	return fmt.Errorf("no tool is named %q; there are: %s", name, strings.Join(toolNames(HC), ", "))
}

func splitNames(list string) []string {
	return strings.FieldsFunc(list, func(r rune) bool { return strings.ContainsRune(", \t\r\n", r) })
}

// selection returns the tools to offer. The SDK lists them by name, and each once.
func (c Config) selection(getenv func(string) string) ([]tool, error) {
	names := splitNames(c.Tools)
	fromFlag := len(names) > 0
	if !fromFlag && c.Personality != Invara {
		names = splitNames(getenv("HONESTCODE_TOOLS"))
	}
	// Output schemas would be over half of the list, which every agent that has hc reads.
	brief := len(names) == 0 && c.Personality == HC
	if len(names) == 0 {
		names = splitNames(map[Personality]string{HC: hcTools, HonestCode: honestCodeTools, Invara: invaraTools}[c.Personality])
	}
	if i := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, "all") }); i >= 0 {
		names = slices.Replace(names, i, i+1, toolNames(c.Personality)...)
	}
	if c.Personality == HonestCode {
		names = append(names, "scan_file")
	}
	var selected []tool
	for _, name := range names {
		if t, found := findTool(name); found {
			t.brief = brief
			selected = append(selected, t)
		} else if fromFlag {
			return nil, fmt.Errorf("--tools: %w", unknownTool(name))
		} else if c.Notify != nil {
			c.Notify("HONESTCODE_TOOLS: " + unknownTool(name).Error())
		}
	}
	return selected, nil
}

// instructions says when to call the tools that are offered. A client that loads tools on demand shows its model nothing else of them.
func instructions(offered []tool) string {
	lines := []string{"These tools answer from a project's files as they are now, and need no index."}
	for _, t := range offered {
		if line := fmt.Sprintf("Call %s %s.", t.name, t.when); t.when != "" && !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, "\n")
}
