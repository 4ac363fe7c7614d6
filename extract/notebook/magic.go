package notebook

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/hc/hc/extract/internal/lazy"
)

// Magic is a magic, or under the name "system" a shell line. In Python a statement stands for it, on the same line.
type Magic struct {
	Line            int
	Name, Arguments string
	// Body is what was masked under a cell magic.
	Body string
}

func newMagic(line int, command string) Magic {
	name := command
	if end := strings.IndexFunc(command, unicode.IsSpace); end >= 0 {
		name = command[:end]
	}
	return Magic{Line: line, Name: name, Arguments: strings.TrimSpace(command[len(name):])}
}

func (m Magic) is(names string) bool { return slices.Contains(strings.Fields(names), m.Name) }

func runsItsBody(name string) bool {
	return Magic{Name: name}.is("time timeit capture prun memit debug")
}

// Sorts of magic.
const (
	installers = "pip pip3 conda mamba micromamba uv"
	shells     = "system sx bash sh script cmd"
	// bindNothing binds nothing at all, and foreign nothing that its body names.
	bindNothing = installers + " system sx matplotlib load_ext reload_ext autoreload config env set_env cd ls mkdir cat time timeit prun memit " +
		"lprun mprun debug pdb who whos run load loadpy writefile file html HTML javascript js latex markdown md md-sandbox svg"
	foreign = shells + " python python2 python3 pypy perl ruby sql bigquery R r scala fs"
)

// MayBind reports whether it could give the notebook a global name, other than by running a file.
func (m Magic) MayBind(name string) bool {
	switch {
	case m.Name == "pylab", m.Name == "store" && m.Arguments == "-r", m.Name == "cython" && strings.Contains(m.Body, "import *"):
		return true
	case m.Name == "timeit":
		return HasWord(m.Body, name)
	case m.Name == "sql":
		// The rest is a query, which may name a frame.
		before, _, assigns := strings.Cut(m.Arguments+" "+m.Body, "<<")
		return assigns && HasWord(before, name)
	case m.is(bindNothing):
		return false
	}
	return HasWord(m.Arguments, name) || !m.is(foreign) && HasWord(m.Body, name)
}

// HasWord reports whether a text has a name as a whole word.
func HasWord(text, name string) bool {
	return strings.Contains(text, name) && slices.Contains(strings.FieldsFunc(text, func(r rune) bool {
		return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r)
	}), name)
}

var shellWord = lazy.Regexp(`(?:"[^"]*"|'[^']*'|[^\s"'])+`)

func shellWords(text string) []string {
	words := shellWord().FindAllString(text, -1)
	for i, word := range words {
		words[i] = strings.Trim(word, `"'`)
	}
	return words
}

// Runs returns the script or notebook whose globals it takes over. That is "" if an option makes it hard to tell.
func (m Magic) Runs() (file string, ok bool) {
	if !m.is("run load loadpy") {
		return "", false
	}
	for _, word := range shellWords(m.Arguments) {
		if word == "-m" {
			break
		} else if !strings.HasPrefix(word, "-") {
			return word, true
		}
	}
	return "", true
}

// Writes reports whether it may create the source of a module, given as `pkg/name`, by saving its body or by a download.
func (m Magic) Writes(module string) bool {
	if !m.is(shells + " writefile file") {
		return false
	}
	text := m.Arguments
	if m.is(shells) {
		text += "\n" + m.Body
	}
	return strings.Contains(text, module) && regexp.MustCompile(`(^|[\s/"'>=])`+regexp.QuoteMeta(module)+`(/[\w/]+)?\.pyx?\b`).MatchString(text)
}

var (
	commandEnd = lazy.Regexp(`&&|\|\|?|[;\n]|\s(\d|&)?>|\s#`)
	installs   = lazy.Regexp(`\b(?:pip[\d.]*|conda|mamba|micromamba|uv|poetry)\s+(?:-\S+\s+)*(?:install|add)\s(.*)`)
	fetches    = lazy.Regexp(`\bgit\s+clone\b|\bsetup\.py\s+(install|develop)\b|\bapt(-get)?\s.*\bpython3?-`)
)

// Installs returns what the notebook installs, as lines of a requirements file. It is not complete if the notebook
// also gets code whose names cannot be told, as by cloning a repository.
func (n *Notebook) Installs() (requirements []string, complete bool) {
	complete = true
	for _, m := range n.Magics {
		if !m.is(installers + " " + shells) {
			continue
		}
		for _, command := range commandEnd().Split(strings.ReplaceAll(m.Name+" "+m.Arguments+"\n"+m.Body, "\\\n", " "), -1) {
			complete = complete && !fetches().MatchString(command)
			if found := installs().FindStringSubmatch(command); found != nil {
				requirements = append(requirements, requirementsIn(shellWords(found[1]))...)
			}
		}
	}
	return requirements, complete
}

func requirementsIn(words []string) (requirements []string) {
	const takeAValue = " -i -f -c -t -n -p --index-url --extra-index-url --find-links --constraint --channel --target --name --prefix --python " +
		"--trusted-host --no-binary --only-binary --upgrade-strategy --progress-bar --root-user-action "
	for i := 0; i < len(words); i++ {
		switch word := words[i]; {
		case i+1 < len(words) && (word == "--requirement" || word == "--file" || strings.HasPrefix(word, "-") && strings.TrimLeft(word[1:], "qU") == "r"):
			i++
			requirements = append(requirements, "-r "+words[i])
		case strings.Contains(takeAValue, " "+word+" "):
			i++
		case !strings.HasPrefix(word, "-"):
			_, unchannelled, _ := strings.Cut(word, "::")
			requirements = append(requirements, cmp.Or(unchannelled, word))
		}
	}
	return requirements
}
