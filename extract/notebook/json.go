package notebook

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
)

// scanner reads JSON as Python does, NaN included. Unlike encoding/json it knows its line, and passes over a picture
// at the speed of a search. After an error it reads nothing more.
type scanner struct {
	data        []byte
	at          int
	line, depth int
	err         error
}

const maxDepth = 1000

func (s *scanner) fail(format string, arguments ...any) {
	if s.err == nil {
		s.err = fmt.Errorf(format, arguments...)
	}
}

func (s *scanner) expected(what string) {
	switch rest := s.data[s.at:]; {
	case len(rest) == 0:
		s.fail("its JSON is cut short, at line %d", s.line)
	case bytes.HasPrefix(rest, []byte("<<<<<<<")):
		s.fail("it has a merge conflict, at line %d", s.line)
	default:
		s.fail("its JSON needs %s at line %d", what, s.line)
	}
}

// peek returns the first byte of the next token, or 0.
func (s *scanner) peek() byte {
	for ; s.err == nil && s.at < len(s.data); s.at++ {
		switch c := s.data[s.at]; c {
		case '\n':
			s.line++
		case ' ', '\t', '\r':
		default:
			return c
		}
	}
	return 0
}

func (s *scanner) take(c byte) bool {
	if s.peek() != c {
		return false
	}
	s.at++
	return true
}

// quoted passes over a string, and returns it as written.
func (s *scanner) quoted() []byte {
	if !s.take('"') {
		s.expected("a string")
		return nil
	}
	start := s.at - 1
	for escaped := true; escaped; {
		n := bytes.IndexByte(s.data[s.at:], '"')
		if n < 0 || bytes.IndexByte(s.data[s.at:s.at+n], '\n') >= 0 {
			s.fail("its JSON has a string that is not closed, at line %d", s.line)
			return nil
		}
		before := s.data[s.at : s.at+n]
		escaped, s.at = (n-len(bytes.TrimRight(before, `\`)))%2 == 1, s.at+n+1
	}
	return s.data[start:s.at]
}

// text reads a string. Any other value gives "".
func (s *scanner) text() (text string) {
	if s.peek() != '"' {
		s.skip()
	} else if quoted := s.quoted(); quoted != nil && json.Unmarshal(quoted, &text) != nil {
		s.fail("its JSON has a bad escape or a control character in a string, at line %d", s.line)
	}
	return text
}

// list calls read for each item between two brackets. It passes over any other value, and then returns false.
func (s *scanner) list(brackets string, read func()) bool {
	if !s.take(brackets[0]) {
		s.skip()
		return false
	}
	if s.depth++; s.depth > maxDepth {
		s.fail("its JSON is nested too deeply, at line %d", s.line)
	}
	for first := true; s.err == nil && !s.take(brackets[1]); first = false {
		if !first && !s.take(',') {
			s.expected("a comma or " + brackets[1:])
		}
		read()
	}
	s.depth--
	return true
}

func (s *scanner) array(read func()) bool { return s.list("[]", read) }

// object calls read for each key. It must read the value, or skip it.
func (s *scanner) object(read func(key string)) bool {
	return s.list("{}", func() {
		key := strings.Trim(string(s.quoted()), `"`)
		if !s.take(':') {
			s.expected("a colon")
		}
		read(key)
	})
}

// texts reads those strings of an object that there is a place for.
func (s *scanner) texts(places map[string]*string) {
	s.object(func(key string) {
		if place := places[key]; place != nil {
			*place = s.text()
		} else {
			s.skip()
		}
	})
}

func (s *scanner) skip() {
	switch s.peek() {
	case '"':
		s.quoted()
	case '[':
		s.array(s.skip)
	case '{':
		s.object(func(string) { s.skip() })
	default:
		rest := s.data[s.at:]
		if end := bytes.IndexAny(rest, ",]} \t\r\n"); end >= 0 {
			rest = rest[:end]
		}
		if word := string(rest); json.Valid(rest) || word == "NaN" || word == "Infinity" || word == "-Infinity" {
			s.at += len(rest)
		} else {
			s.expected("a value")
		}
	}
}
