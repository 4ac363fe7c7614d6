package questions

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hc/hc/engine/internal/workspace"
	"github.com/hc/hc/extract/project"
	"github.com/hc/hc/queries"
)

// maxNameBytes bounds the parts that one look-up follows.
const maxNameBytes = 1000

// cleanName accepts a name as it is written in a call.
func cleanName(name string) (string, error) {
	switch name = strings.TrimSuffix(strings.TrimSpace(name), "()"); {
	case name == "":
		return "", errors.New("the name is empty")
	case len(name) > maxNameBytes:
		return "", fmt.Errorf("the name is longer than %d bytes", maxNameBytes)
	}
	return name, nil
}

// CheckAPI asks whether a dotted name exists in the standard library, an installed package or the project.
func CheckAPI(api string) (Question, error) {
	name, err := cleanName(api)
	return Question{"check_api", queries.Arguments{"api": name}}, err
}

// CheckSymbol asks where the project defines a name. With a file, the name is read as that file sees it.
func CheckSymbol(s *workspace.Snapshot, symbol, file string) (Question, error) {
	name, err := cleanName(symbol)
	if err == nil && file != "" {
		var found project.File
		found, err = ProjectFile(s, file)
		file = found.Rel
	}
	return Question{"check_symbol", queries.Arguments{"symbol": name, "file": file}}, err
}

// PackageAPIs asks for the public names of a module or installed distribution.
func PackageAPIs(module string) (Question, error) {
	name, err := cleanName(module)
	return Question{"package_apis", queries.Arguments{"package": name}}, err
}

// ProjectFile finds a path, given from the working directory or else from the root, among the project's files.
func ProjectFile(s *workspace.Snapshot, path string) (project.File, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return project.File{}, err
	}
	folder, _ := filepath.EvalSymlinks(filepath.Dir(absolute))
	files := s.Workspace().Project.Files()
	if project.IsTemplate(absolute) {
		files = s.Workspace().Project.FilesAndTemplates()
	}
	for _, candidate := range []string{absolute, filepath.Join(folder, filepath.Base(absolute)), filepath.Join(s.Root(), path)} {
		if i := slices.IndexFunc(files, func(file project.File) bool { return file.Path == candidate }); i >= 0 {
			return files[i], nil
		}
	}
	return project.File{}, fmt.Errorf("File not found: %s (among the Python files of %s)", path, s.Root()) //nolint:staticcheck // HonestCode's words
}
