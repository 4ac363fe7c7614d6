package queries

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// OptionalNames lists the rules that a project can turn on by name.
func OptionalNames() (names []string) {
	entries, _ := files.ReadDir("optional")
	for _, entry := range entries {
		names = append(names, strings.TrimSuffix(entry.Name(), ".sql"))
	}
	return names
}

// OptionalText returns such a rule as it is shipped.
func OptionalText(name string) (text string, found bool) {
	text, err := read("optional/" + name)
	return text, err == nil
}

// Optional returns the text of such a rule with a project's setting written in, as a team would write it.
// {number} stands for a number, and {names} for a table of position and name. A line `-- default:` has the usual one.
func Optional(name string, setting []string) (string, error) {
	text, found := OptionalText(name)
	if !found {
		return "", fmt.Errorf("there is no rule named %q; there are: %s", name, strings.Join(OptionalNames(), ", "))
	}
	if usual := regexp.MustCompile(`-- default: (.*)\n`).FindStringSubmatch(text); usual != nil {
		if text = strings.Replace(text, usual[0], "", 1); setting == nil {
			setting = strings.Split(usual[1], ", ")
		}
	}
	switch {
	case strings.Contains(text, "{number}"):
		number, err := strconv.Atoi(strings.Join(setting, ","))
		if err != nil {
			return "", fmt.Errorf("%s takes true or a whole number", name)
		}
		return strings.ReplaceAll(text, "{number}", strconv.Itoa(number)), nil
	case strings.Contains(text, "{names}"):
		if len(setting) == 0 {
			return "", fmt.Errorf(`%s needs a list of names: write %[1]s = ["..."] under [tool.hc.rules]`, name)
		}
		rows := make([]string, len(setting))
		for i, item := range setting {
			rows[i] = fmt.Sprintf("SELECT %d AS position, %s AS name", i+1, Quote(item))
		}
		return strings.ReplaceAll(text, "{names}", "("+strings.Join(rows, " UNION ALL ")+")"), nil
	case setting != nil:
		return "", fmt.Errorf("%s takes only true or false", name)
	}
	return text, nil
}
