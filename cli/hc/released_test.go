//go:build unix

package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
)

var release = flag.Bool("release", false, "record the names as released, if they include all that were released before")

const releasedNamesFile = "../../testdata/released/names.txt"

// names holds lines such as "table files: path module", as a subject and its members.
type names map[string][]string

func parseNames(text string) names {
	all := names{}
	for line := range strings.Lines(text) {
		if subject, members, found := strings.Cut(line, ":"); found && !strings.HasPrefix(line, "#") {
			all[subject] = strings.Fields(members)
		}
	}
	return all
}

func (n names) String() string {
	text := "# Written by TestReleasedNames with -release. Do not edit.\n"
	for _, subject := range slices.Sorted(maps.Keys(n)) {
		text += strings.Join(append([]string{subject + ":"}, n[subject]...), " ") + "\n"
	}
	return text
}

// breaks says how current would fail a user of the released names.
func breaks(released, current names) (faults []string) {
	for _, subject := range slices.Sorted(maps.Keys(released)) {
		was := released[subject]
		is, exists := current[subject]
		kind, _, _ := strings.Cut(subject, " ")
		switch {
		case !exists:
			faults = append(faults, subject+" is gone")
		case kind == "required":
			if more := without(is, was); more != "" {
				faults = append(faults, subject+" gained "+more)
			}
		case without(was, is) != "":
			faults = append(faults, subject+" lost "+without(was, is))
		case kind == "table" && !slices.Equal(was, is[:len(was)]):
			faults = append(faults, subject+" has moved a column: add new ones at the end")
		}
	}
	return faults
}

func without(members, others []string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(members), func(member string) bool { return slices.Contains(others, member) }), " ")
}

func TestReleasedNames(t *testing.T) {
	t.Parallel()
	current := names{}
	// The last two are hidden from the help, but the Python package runs them.
	for _, command := range []string{"hc", "honestcode", "honestcode-mcp", "invara", "invara-mcp", "hc effect serve", "honestcode call"} {
		current.addCommand(t, command)
	}
	current.addTables(t)
	for _, server := range []string{"hc mcp", "honestcode-mcp", "invara-mcp", "hc mcp --tools all", "honestcode-mcp --tools all"} {
		current.addTools(t, server)
	}
	text, err := os.ReadFile(releasedNamesFile)
	succeed(t, err)
	released := parseNames(string(text))
	if len(released) == 0 {
		t.Fatal(releasedNamesFile, "is empty")
	}
	for _, fault := range breaks(released, current) {
		t.Error(fault)
	}
	if *release && !t.Failed() {
		succeed(t, os.WriteFile(releasedNamesFile, []byte(current.String()), 0o644))
	}
}

func TestNamesMayOnlyGrow(t *testing.T) {
	const released = "command hc verify: --format --root\ntable files: path module\nrequired by query: sql\n"
	for _, c := range []struct{ old, new, want string }{
		{"--format --root", "--root --since --format\ncommand hc why:", ""},
		{"path module", "path module size", ""},
		{"query: sql", "query:", ""},
		{"hc verify", "hc check", "command hc verify is gone"},
		{"--root", "--top", "command hc verify lost --root"},
		{"path module", "path", "table files lost module"},
		{"path module", "path size module", "table files has moved a column: add new ones at the end"},
		{"sql", "sql limit", "required by query gained limit"},
	} {
		current := parseNames(strings.Replace(released, c.old, c.new, 1))
		if got := strings.Join(breaks(parseNames(released), current), "; "); got != c.want {
			t.Errorf("%q for %q: got %q, want %q", c.new, c.old, got, c.want)
		}
	}
}

func printedBy(t *testing.T, line string) []byte {
	t.Helper()
	output, err := commandIn(t.TempDir(), strings.Fields(line)...).Output()
	if err != nil {
		t.Fatalf("%s: %v", line, err)
	}
	return output
}

var (
	helpFlag    = regexp.MustCompile(`(?m)^  (?:(-\w), |    )(--[\w-]+)(?: (\S+\|\S+))?`)
	helpCommand = regexp.MustCompile(`(?m)^  ([a-z][\w-]*) `)
)

// addCommand reads the help of a command, and of those below it.
func (n names) addCommand(t *testing.T, command string) {
	_, help, _ := strings.Cut(string(printedBy(t, command+" --help")), "Usage:\n")
	var flags []string
	for _, section := range strings.Split(help, "\n\n")[1:] {
		switch title, _, _ := strings.Cut(section, ":"); title {
		case "Examples", "Aliases":
		case "Flags", "Global Flags":
			for _, match := range helpFlag.FindAllStringSubmatch(section, -1) {
				flags = append(flags, strings.Fields(match[1]+" "+match[2])...)
				for choice := range strings.FieldsFuncSeq(match[3], func(r rune) bool { return r == '|' }) {
					flags = append(flags, match[2]+"="+choice)
				}
			}
		default:
			for _, match := range helpCommand.FindAllStringSubmatch(section, -1) {
				n.addCommand(t, command+" "+match[1])
			}
		}
	}
	n["command "+command] = flags
}

func (n names) addTables(t *testing.T) {
	var relations []struct {
		Name    string
		Columns []struct{ Name string }
	}
	succeed(t, json.Unmarshal(printedBy(t, "hc schema --format json"), &relations))
	for _, relation := range relations {
		for _, column := range relation.Columns {
			if !strings.HasPrefix(relation.Name, "_") && !strings.HasPrefix(column.Name, "_") {
				n["table "+relation.Name] = append(n["table "+relation.Name], column.Name)
			}
		}
	}
}

func (n names) addTools(t *testing.T, server string) {
	c := connect(t, commandIn(t.TempDir(), strings.Fields(server)...))
	n["server "+server] = c.names
	for name, tool := range c.tools {
		var input jsonschema.Schema
		succeed(t, json.Unmarshal([]byte(asJSON(tool.InputSchema)), &input))
		var accepted []string
		for argument, schema := range input.Properties {
			for _, typ := range append(strings.Fields(schema.Type), schema.Types...) {
				accepted = append(accepted, fmt.Sprintf("%s(%s)", argument, typ))
			}
		}
		n["tool "+name], n["required by "+name] = slices.Sorted(slices.Values(accepted)), input.Required
	}
}
