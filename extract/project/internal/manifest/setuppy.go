package manifest

import "strings"

// maxBindings bounds the work on a hostile setup.py, where each expression may span the file.
const maxBindings = 200

// setupScript picks the literal arguments of setup() out of a setup.py.
type setupScript struct {
	*reader
	file     string
	tokens   []Token
	uses     map[string][]int // where each name or string occurs
	followed map[string]bool
	bindings int
}

func (r *reader) setupPy(file, text string) {
	if !strings.Contains(text, "setuptools") && !strings.Contains(text, "distutils") && !strings.Contains(text, "skbuild") {
		return // an ordinary module that happens to have this name
	}
	s := &setupScript{reader: r, file: file, tokens: Tokenize(text), uses: map[string][]int{}, followed: map[string]bool{}}
	for i, token := range s.tokens {
		s.uses[token.Text] = append(s.uses[token.Text], i)
	}
	s.readLayout()
	for _, keyword := range []string{"install_requires", "extras_require", "tests_require", "setup_requires"} {
		s.follow(keyword)
	}
	if s.passesComputedKeywords() {
		r.declared.Incomplete = true
	}
}

func (s *setupScript) readLayout() {
	for _, value := range s.valuesOf("package_dir") {
		for _, pair := range StringPairs(value) {
			s.addPackageDir(pair[0], pair[1])
		}
	}
	for _, value := range s.valuesOf("python_requires") {
		if len(value) == 1 && value[0].IsString {
			s.setPython(value[0].Text)
		}
	}
	for _, value := range s.valuesOf("name") {
		if len(value) == 1 && value[0].IsString {
			s.setName(value[0].Text)
		}
	}
}

// valuesOf returns every expression given to name: as a keyword, a dictionary key or a variable,
// or through +=, append, extend or an item assignment.
func (s *setupScript) valuesOf(name string) [][]Token {
	var values [][]Token
	for _, at := range s.uses[name] {
		rest := s.tokens[at+1:]
		isKey := s.tokens[at].IsString
		switch {
		case isKey && startsWith(rest, ":"), startsWith(rest, "=") && !startsWith(rest, "=", "="):
			rest = rest[1:]
		case isKey && startsWith(rest, "]", "="), startsWith(rest, "+", "="):
			rest = rest[2:]
		case startsWith(rest, ".", "append", "("), startsWith(rest, ".", "extend", "("), startsWith(rest, ".", "update", "("):
			rest = rest[3:]
		case startsWith(rest, "[") && len(rest) > 2 && startsWith(rest[2:], "]", "="):
			rest = rest[4:]
		default:
			continue
		}
		if s.bindings++; s.bindings > maxBindings {
			s.declared.Incomplete = true
			break
		}
		values = append(values, expression(rest))
	}
	return values
}

func startsWith(tokens []Token, texts ...string) bool {
	for i, text := range texts {
		if i >= len(tokens) || !tokens[i].Is(text) {
			return false
		}
	}
	return true
}

// follow adds the requirements bound to name, and reports whether anything is bound to it.
func (s *setupScript) follow(name string) bool {
	if bound, seen := s.followed[name]; seen {
		return bound
	}
	values := s.valuesOf(name)
	s.followed[name] = len(values) > 0
	for _, value := range values {
		s.readRequirements(name, value)
	}
	return len(values) > 0
}

// readRequirements accepts lists, tuples, dictionaries and sums of strings and of variables
// that hold the same. Anything else is computed.
func (s *setupScript) readRequirements(name string, value []Token) {
	for i, token := range value {
		isCall := startsWith(value[i+1:], "(")
		switch {
		case token.IsString && startsWith(value[i+1:], ":"), token.nesting() != 0:
		case token.IsString:
			for line := range strings.Lines(token.Text) {
				s.add(s.file, RequirementName(stripComment(line)))
			}
		case strings.Contains(",:+*", token.Text):
		case token.Text == name && len(s.valuesOf(name)) > 1 && !isCall:
		case token.Text == name || isCall || !isWordByte(token.Text[0]) || !s.follow(token.Text):
			s.declared.Incomplete = true
			return
		}
	}
}

// passesComputedKeywords reports whether the script calls setup(**something).
func (s *setupScript) passesComputedKeywords() bool {
	for n, at := range s.uses["setup"] {
		call := s.tokens[at+1:]
		if n > maxBindings || !startsWith(call, "(") {
			continue
		}
		depth := 0
		for i, token := range call {
			if depth += token.nesting(); depth == 0 {
				break
			}
			if depth == 1 && startsWith(call[i:], "*", "*") {
				return true
			}
		}
	}
	return false
}
