package cheats

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// edit is one of these sections of a case:
//
//	=== write PATH     then the whole file
//	=== append PATH    then the lines to add
//	=== delete PATH
//	=== edit PATH      then text that occurs once, a line "=== to", and its replacement
type edit struct{ verb, path, text string }

func parseEdits(script string) (edits []edit, err error) {
	for line := range strings.Lines(script) {
		header, isHeader := strings.CutPrefix(strings.TrimSuffix(line, "\n"), "=== ")
		verb, path, _ := strings.Cut(header, " ")
		switch {
		case isHeader && slices.Contains([]string{"write", "append", "delete", "edit"}, verb) && filepath.IsLocal(path):
			edits = append(edits, edit{verb: verb, path: path})
		case len(edits) == 0 || isHeader && header != "to":
			return nil, fmt.Errorf("%q is not === write, append, delete or edit, with a path in the suite", strings.TrimSpace(line))
		default:
			edits[len(edits)-1].text += line
		}
	}
	return edits, nil
}

func (e edit) apply(root string) error {
	path := filepath.Join(root, e.path)
	switch e.verb {
	case "delete":
		return os.Remove(path)
	case "write":
		return errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(e.text), 0o644))
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if e.verb == "append" {
		return os.WriteFile(path, append(content, e.text...), 0o644)
	}
	old, replacement, ok := strings.Cut(e.text, "\n=== to\n")
	if !ok || strings.Count(string(content), old) != 1 {
		return fmt.Errorf(`an edit of %s needs text that occurs once, then "=== to": %q`, e.path, old)
	}
	return os.WriteFile(path, []byte(strings.Replace(string(content), old, strings.TrimSuffix(replacement, "\n"), 1)), 0o644)
}
