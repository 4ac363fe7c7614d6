package install

import (
	"slices"
	"strings"
	"unicode"
)

// quote makes one word for the shell that runs a hook.
func (m Machine) quote(word string) string {
	needsQuotes := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-./:+", r)
	}
	switch {
	case word != "" && !strings.ContainsFunc(word, needsQuotes):
		return word
	case m.OS == "windows":
		return `"` + strings.ReplaceAll(word, `"`, `\"`) + `"`
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

func (m Machine) hookCommand(program, client, task string) string {
	if m.OS == "windows" {
		// Git Bash, which Claude Code uses there, would drop the backslashes.
		program = strings.ReplaceAll(program, `\`, "/")
	}
	command := m.quote(program) + " hook --client " + client
	if task != "" {
		command += " --task " + m.quote(task)
	}
	return command
}

// words splits a command as a shell does. simple is false if it is more than one program with its arguments.
func (m Machine) words(command string) (words []string, simple bool) {
	var word strings.Builder
	var open rune
	inWord, escaped, simple := false, false, true
	for _, r := range command + " " {
		switch {
		case escaped:
			escaped = false
			word.WriteRune(r)
		case r == '\\' && open != '\'' && m.OS != "windows":
			escaped, inWord = true, true
		case open != 0 && r == open:
			open = 0
		case open == 0 && (r == '"' || r == '\''):
			open, inWord = r, true
		case open == 0 && strings.ContainsRune(" \t\n;&|<>()`", r):
			if simple = simple && (r == ' ' || r == '\t'); inWord {
				words = append(words, word.String())
			}
			word.Reset()
			inWord = false
		default:
			inWord = true
			word.WriteRune(r)
		}
	}
	return words, simple && !inWord
}

// isHC reports whether a path names hc, wherever that was installed.
func (m Machine) isHC(path string) bool {
	base := func(path string) string {
		return strings.TrimSuffix(strings.ToLower(path[strings.LastIndexAny(path, `/\`)+1:]), ".exe")
	}
	name := base(path)
	return name == "hc" || name == base(m.Program) || strings.HasPrefix(name, "hc-")
}

// runs says whether the words start a subcommand of hc, and whether they do so directly and not through `uv run` or the like.
func (m Machine) runs(words []string, subcommand string) (runs, directly bool) {
	for i, word := range words {
		if m.isHC(word) && slices.Contains(words[i+1:], subcommand) {
			return true, i == 0
		}
	}
	return false, false
}

// flagValue returns the value of a flag, and the arguments without it.
func flagValue(arguments []string, flag string) (value string, rest []string) {
	for i := 0; i < len(arguments); i++ {
		if joined, ok := strings.CutPrefix(arguments[i], flag+"="); ok {
			value = joined
		} else if arguments[i] == flag && i+1 < len(arguments) {
			i++
			value = arguments[i]
		} else {
			rest = append(rest, arguments[i])
		}
	}
	return value, rest
}
