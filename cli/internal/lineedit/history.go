package lineedit

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/hc/hc/cli/internal/render"
	"github.com/hc/hc/engine"
)

const keptEntries = 1000

// history holds whole statements, oldest first. Its file is plain text, a statement to a line.
type history struct {
	entries []string
	path    string
}

// Add ignores the single lines that term offers.
func (h *history) Add(string)         {}
func (h *history) Len() int           { return len(h.entries) }
func (h *history) At(back int) string { return h.entries[len(h.entries)-1-back] }

// KeepHistory reads the history from a file in a folder, and adds each later statement to it.
func (e *Editor) KeepHistory(dir string) error {
	if dir == "" {
		return errors.New("there is no home folder")
	}
	path := filepath.Join(dir, "query_history")
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	text, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	entries := strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' })
	for _, entry := range entries[max(0, len(entries)-keptEntries):] {
		e.history.entries = append(e.history.entries, render.Escape(entry))
	}
	if len(entries) > 2*keptEntries {
		if err := os.WriteFile(path, []byte(strings.Join(e.history.entries, "\n")+"\n"), 0o600); err != nil {
			return err
		}
	}
	e.history.path = path
	return e.history.save("")
}

// Remember adds the lines of a statement to the history, as one line.
func (e *Editor) Remember(lines string) {
	entry := ""
	for line := range strings.Lines(lines) {
		entry += withoutComment(entry, strings.TrimSpace(line)) + " "
	}
	entry = strings.TrimSpace(entry)
	if entry == "" || e.history.Len() > 0 && e.history.At(0) == entry {
		return
	}
	e.history.entries = append(e.history.entries, entry)
	if e.history.path != "" {
		_ = e.history.save(entry + "\n") // KeepHistory has reported a file that cannot be written
	}
}

// withoutComment drops a comment that runs to the end of the line, as it would swallow the lines after it.
func withoutComment(earlier, line string) string {
	for at := range line {
		if strings.HasPrefix(line[at:], "--") || line[at] == '#' {
			// Outside a string, a semicolon here would be the last one.
			rest, found, last := earlier+line[:at]+";", true, ""
			for found {
				last = rest
				_, rest, found = engine.CutStatement(rest)
			}
			if last == "" {
				return strings.TrimSpace(line[:at])
			}
		}
	}
	return line
}

func (h *history) save(text string) error {
	file, err := os.OpenFile(h.path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	return errors.Join(err, file.Close())
}
