// Package samples scores checkers on programs whose outcome at run time is known.
package samples

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/hc/hc/cli/hcbench/internal/child"
)

//go:embed statements.py
var script string

// classes holds the sorts of crash. The first four are the core, which hc is for.
var classes = []string{"attribute", "name", "import", "call", "unbound", "none", "operator", "syntax", "other"}

// Sample is one program.
type Sample struct {
	ID   string `json:"id"`
	Code string `json:"code"`
	// Class is "" for a program that works.
	Class string `json:"class"`
	Line  int    `json:"line"`

	file string
	// statement holds the first and last line of the one that crashes.
	statement [2]int
}

// Read reads a file with a JSON object on each line.
func Read(path string) (samples []Sample, err error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	decoder, taken, notInName := json.NewDecoder(strings.NewReader(string(content))), map[string]bool{}, regexp.MustCompile(`\W`)
	for {
		var s Sample
		err := decoder.Decode(&s)
		s.file = notInName.ReplaceAllString(s.ID, "_") + ".py"
		switch {
		case errors.Is(err, io.EOF) && len(samples) > 0:
			return samples, nil
		case errors.Is(err, io.EOF):
			return nil, fmt.Errorf("%s has no sample", path)
		case err != nil:
		case s.ID == "" || taken[strings.ToLower(s.file)]:
			err = fmt.Errorf("the id %q is empty, or gives the same file name as another", s.ID)
		case s.Class != "" && !slices.Contains(classes, s.Class):
			err = fmt.Errorf("the class %q is none of %s", s.Class, strings.Join(classes, ", "))
		}
		if err != nil {
			return nil, fmt.Errorf("%s, sample %d: %w", path, len(samples)+1, err)
		}
		samples, taken[strings.ToLower(s.file)] = append(samples, s), true
	}
}

// Write makes root one project of all the samples, and has python find their crashing statements. It runs none of them.
func Write(ctx context.Context, python, root string, samples []Sample) error {
	list, err := json.Marshal(samples)
	files := map[string]string{"pyproject.toml": "[project]\nname = \"samples\"\nversion = \"0\"\n", "pyrefly.toml": "", "../samples.json": string(list)}
	for _, s := range samples {
		files[s.file] = s.Code
	}
	err = errors.Join(err, os.MkdirAll(root, 0o755))
	for name, content := range files {
		if err == nil {
			err = os.WriteFile(filepath.Join(root, name), []byte(content), 0o644)
		}
	}
	if err != nil {
		return err
	}
	argv := []string{python, "-I", "-B", "-W", "ignore", "-", filepath.Join(root, "..", "samples.json")}
	result, err := child.Command{Argv: argv, Stdin: script, Timeout: 10 * time.Minute}.Run(ctx)
	if err != nil {
		return err
	}
	var statements [][2]int
	if err := json.Unmarshal(result.Stdout, &statements); err != nil {
		return err
	}
	for i := range min(len(samples), len(statements)) {
		samples[i].statement = statements[i]
	}
	return nil
}
