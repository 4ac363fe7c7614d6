package contract

import (
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// scriptsToProtect sorts the scripts of a check that no constraint covers: those that the work could rewrite
// to pass its own test, and those that are probably the work itself.
func (s *sealer) scriptsToProtect(ctx context.Context, check Check, watches []watchedFiles) (protected, open []string) {
	if check.Human && check.ProtectScript == nil {
		return nil, nil
	}
	for _, script := range s.scriptsOf(check) {
		if slices.ContainsFunc(watches, func(w watchedFiles) bool {
			_, selected := w.Files[script]
			return !w.allows(script) && (selected || slices.ContainsFunc(w.Named, func(file string) bool { return path.Clean(file) == script }))
		}) {
			continue
		}
		s.learnRepository(ctx)
		switch {
		case check.ProtectScript != nil && !*check.ProtectScript:
		case check.ProtectScript == nil && s.IsIgnored(script) && !slices.Contains(s.trackedAndIgnored, script):
		case check.ProtectScript == nil && !isNamedAsACheck(script):
			open = append(open, script)
		default:
			protected = append(protected, script)
		}
	}
	return protected, open
}

// scriptsOf returns the files below the root that a command runs, from the root.
func (s *sealer) scriptsOf(check Check) []string {
	scripts := scriptsIn(check.Command, func(word string) string {
		if !filepath.IsAbs(word) {
			word = filepath.Join(check.Cwd, word)
		}
		rel, err := filepath.Rel(s.Root, s.Absolute(word))
		if err != nil || !filepath.IsLocal(rel) || s.State(rel).Digest == "" {
			return ""
		}
		return filepath.ToSlash(rel)
	})
	slices.Sort(scripts)
	return slices.Compact(scripts)
}

// scriptsIn sees through launchers, interpreters and a shell's -c. fileOf gives "" for a word that names no file.
func scriptsIn(command []string, fileOf func(word string) string) []string {
	isOneOf := func(word, words string) bool { return slices.Contains(strings.Fields(words), word) }
	launched := false
	for i, word := range command {
		program := strings.TrimRight(strings.TrimSuffix(filepath.Base(word), ".exe"), "0123456789.")
		switch isShell := isOneOf(program, "sh bash dash zsh source") || word == "."; {
		case isShell || isOneOf(program, "python pypy py node ruby perl pwsh"):
			return scriptsOfInterpreter(command[i+1:], isShell, fileOf)
		case isOneOf(program, "env exec time timeout nice uv poetry pdm hatch pipenv"):
			launched = true
		case strings.Contains(word, "="), launched && (word == "run" || strings.IndexAny(word, "-0123456789") == 0):
		case (launched || strings.ContainsAny(word, `/\`)) && fileOf(word) != "":
			return []string{fileOf(word)}
		default:
			return nil
		}
	}
	return nil
}

func scriptsOfInterpreter(arguments []string, isShell bool, fileOf func(word string) string) (scripts []string) {
	for i, word := range arguments {
		switch isOption := strings.HasPrefix(word, "-"); {
		case isShell && isOption && !strings.HasPrefix(word, "--") && strings.Contains(word, "c") && i+1 < len(arguments):
			line := strings.NewReplacer(`"`, "", "'", "").Replace(arguments[i+1])
			for _, part := range strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(";&|()\n", r) }) {
				scripts = append(scripts, scriptsIn(strings.Fields(part), fileOf)...)
			}
			return scripts
		case word == "-m" || word == "-c":
			return nil
		case isOption:
		case fileOf(word) != "":
			return []string{fileOf(word)}
		case i == 0 || !strings.HasPrefix(arguments[i-1], "-") || path.Ext(word) != "":
			return nil // the script is elsewhere, and the rest are its arguments
		}
	}
	return nil
}

// isNamedAsACheck tells check.sh, which judges the work, from app.py, which is the work.
func isNamedAsACheck(script string) bool {
	telling := strings.Fields("check checks test tests runtests verify lint ci gate acceptance judge grade smoke")
	words := strings.FieldsFunc(strings.ToLower(script), func(r rune) bool { return r < 'a' || r > 'z' })
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(telling, word) })
}
