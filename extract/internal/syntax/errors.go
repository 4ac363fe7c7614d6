package syntax

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"
)

// These errors mean that a file was not checked. They say nothing of whether it is valid Python.
var (
	ErrTooLarge            = errors.New("larger than 16 MiB")
	ErrTooDeep             = errors.New("nested too deeply")
	ErrUnsupportedEncoding = errors.New("written in an encoding that is not supported")
)

// Error is a syntax error. Line and Col count from 1, Col in characters.
type Error struct {
	Line, Col int
	Message   string
}

func (e *Error) Error() string {
	return fmt.Sprintf("line %d, column %d: %s", e.Line, e.Col, e.Message)
}

// fault is a syntax error at a byte offset. The lexer and the parser unwind by panicking with one.
type fault struct {
	offset  uint32
	message string
	// final marks a parser's fault that an error of the lexer further on does not replace.
	final bool
}

// tooDeep is the fault that stands for ErrTooDeep.
var tooDeep = &fault{}

func faultf(offset uint32, format string, args ...any) *fault {
	return &fault{offset: offset, message: fmt.Sprintf(format, args...)}
}

// catch, when deferred, stores the fault that is unwinding the stack.
func catch(into **fault) {
	switch r := recover().(type) {
	case nil:
	case *fault:
		*into = r
	default:
		panic(r)
	}
}

func (f *fault) asError(src string) error {
	if f == tooDeep {
		return ErrTooDeep
	}
	offset := int(f.offset)
	if offset == len(src) && strings.HasSuffix(src, "\n") {
		offset-- // the end of the file belongs to its last line
	}
	before := src[:offset]
	return &Error{
		Line:    lineAt(src, offset),
		Col:     1 + utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:]),
		Message: f.message,
	}
}

func lineAt(src string, offset int) int { return 1 + strings.Count(src[:offset], "\n") }
