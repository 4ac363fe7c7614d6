package compat

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/hc/hc/cli/internal/render"
)

// markerFile makes its folder's parent a project's root. Nothing reads its content.
const markerFile = ".honestcode/config.json"

type markerResult struct {
	Success bool   `json:"success"`
	Bound   bool   `json:"bound,omitempty"`
	Root    string `json:"root"`
	Config  string `json:"config,omitempty"`
	Message string `json:"message,omitempty"`
	Unbound bool   `json:"unbound,omitempty"`
}

// markerCommands are HonestCode's init, uninit and root.
func (h Host) markerCommands() []*cobra.Command {
	define := func(name, short string, work func(folder string) (markerResult, error)) *cobra.Command {
		return &cobra.Command{Use: name + " [PATH]", Short: short, Args: cobra.MaximumNArgs(1), RunE: func(_ *cobra.Command, path []string) error {
			result, err := work(realPath(strings.Join(path, "")))
			if err != nil {
				return h.printFailure(err)
			}
			result.Success = true
			return h.printJSON(result)
		}}
	}
	var force bool
	bind := define("init", "Mark a folder as a project's root", func(folder string) (markerResult, error) { return writeMarker(folder, force) })
	bind.Flags().BoolVar(&force, "force", false, "write the marker again")
	return []*cobra.Command{bind, define("uninit", "Remove that mark", removeMarker), define("root", "Print the nearest marked folder or git repository", findMarker)}
}

func realPath(path string) string {
	absolute, _ := filepath.Abs(path)
	resolved, _ := filepath.EvalSymlinks(absolute)
	return cmp.Or(resolved, absolute, path)
}

func pathExists(elements ...string) bool {
	_, err := os.Stat(filepath.Join(elements...))
	return err == nil
}

// refusal is an error in HonestCode's words, which its users may match.
type refusal string

func (r refusal) Error() string { return string(r) }

func writeMarker(folder string, force bool) (markerResult, error) {
	result := markerResult{Bound: true, Root: folder, Config: filepath.Join(folder, markerFile)}
	if info, err := os.Stat(folder); err != nil || !info.IsDir() {
		return result, refusal("Not a directory: " + folder)
	}
	if pathExists(result.Config) && !force {
		result.Message = "Already bound (use --force to re-bind)"
		return result, nil
	}
	text, err := render.JSON(map[string]any{"root": folder, "created_at": time.Now().Format("2006-01-02T15:04:05"), "version": 1})
	if err = errors.Join(err, os.MkdirAll(filepath.Dir(result.Config), 0o755)); err != nil {
		return result, fmt.Errorf("cannot mark %s: %w", folder, err)
	}
	return result, os.WriteFile(result.Config, []byte(text), 0o644)
}

func removeMarker(folder string) (markerResult, error) {
	marker := filepath.Join(folder, filepath.Dir(markerFile))
	if !pathExists(folder, markerFile) {
		return markerResult{}, refusal("No binding found at " + marker)
	}
	return markerResult{Root: folder, Unbound: true}, os.RemoveAll(marker)
}

func findMarker(folder string) (markerResult, error) {
	for !pathExists(folder, markerFile) && !pathExists(folder, ".git") {
		if folder == filepath.Dir(folder) {
			return markerResult{}, refusal("No project root found (no .honestcode/ or .git/)")
		}
		folder = filepath.Dir(folder)
	}
	return markerResult{Root: folder}, nil
}
