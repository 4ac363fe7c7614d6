package hooks

import (
	"cmp"
	"encoding/json"
	"strings"
)

// addFiles notes the files that a tool wrote.
func (e *Event) addFiles(call message) {
	// A hook with no matcher also hears of the tools that only look.
	if name := strings.ToLower(call.ToolName); strings.HasPrefix(name, "read") || name == "notebookread" || name == "grep" || name == "glob" {
		return
	}
	var input any
	_ = json.Unmarshal(call.ToolInput, &input)
	path := call.FilePath
	if members, ok := input.(map[string]any); ok {
		for _, key := range []string{"file_path", "filePath", "path", "target_file", "notebook_path"} {
			value, _ := members[key].(string)
			path = cmp.Or(path, value)
		}
	}
	if path == "" {
		e.Files = append(e.Files, patchedFiles(input)...)
		return
	}
	path = nativePath(path)
	e.Files = append(e.Files, path)
	var response struct {
		OriginalFile     *string
		OriginalNotebook *string `json:"original_file"`
	}
	if json.Unmarshal(call.ToolResponse, &response) != nil {
		return
	}
	if original := cmp.Or(response.OriginalFile, response.OriginalNotebook); original != nil {
		e.Originals[path] = []byte(*original)
	}
}

// patchedFiles finds the files that Codex's apply_patch text names, wherever in the input that text is.
func patchedFiles(input any) (files []string) {
	switch input := input.(type) {
	case string:
		for line := range strings.Lines(input) {
			for _, heading := range []string{"*** Add File:", "*** Update File:", "*** Move to:"} {
				if file, ok := strings.CutPrefix(line, heading); ok {
					files = append(files, strings.TrimSpace(file))
				}
			}
		}
	case []any:
		for _, item := range input {
			files = append(files, patchedFiles(item)...)
		}
	case map[string]any:
		for _, member := range input {
			files = append(files, patchedFiles(member)...)
		}
	}
	return files
}
