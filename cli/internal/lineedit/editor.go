// Package lineedit reads SQL from a terminal, with history and completion.
package lineedit

import (
	"bufio"
	"errors"
	"io"
	"os"

	"golang.org/x/term"
)

// ErrInterrupted says that Ctrl-C dropped the line.
var ErrInterrupted = errors.New("interrupted")

// Editor reads lines. The terminal is raw only while it does.
type Editor struct {
	descriptor int
	keys       *keyboard
	screen     io.Writer
	history    history
	keywords   []string
	columns    func() map[string][]string
}

// New returns an editor that completes the keywords, and the tables and columns that columns returns.
func New(terminal *os.File, screen io.Writer, keywords []string, columns func() map[string][]string) *Editor {
	keys := &keyboard{reader: bufio.NewReader(terminal)}
	return &Editor{descriptor: int(terminal.Fd()), keys: keys, screen: screen, keywords: keywords, columns: columns}
}

// keyboard hands over one byte at a time, so that what follows a line stays for the next. It remembers the
// last, because term gives the same error for Ctrl-C as for Ctrl-D.
type keyboard struct {
	reader *bufio.Reader
	last   byte
}

func (k *keyboard) Read(buffer []byte) (int, error) {
	key, err := k.reader.ReadByte()
	if k.last = key; err != nil {
		return 0, err
	}
	// A tab with more right behind it was pasted, and asks for no completion.
	if key == '\t' && k.reader.Buffered() > 0 {
		key = ' '
	}
	buffer[0] = key
	return 1, nil
}

// ReadLine returns io.EOF for Ctrl-D. Earlier is the statement's text before this line.
func (e *Editor) ReadLine(prompt, earlier string) (line string, err error) {
	cooked, err := term.MakeRaw(e.descriptor)
	if err != nil {
		return "", err
	}
	defer func() { err = errors.Join(err, term.Restore(e.descriptor, cooked)) }()
	terminal := term.NewTerminal(struct {
		io.Reader
		io.Writer
	}{e.keys, e.screen}, prompt)
	if width, height, err := term.GetSize(e.descriptor); err == nil && width > 0 {
		if err := terminal.SetSize(width, height); err != nil {
			return "", err
		}
	}
	terminal.History = &e.history
	terminal.AutoCompleteCallback = func(line string, at int, key rune) (string, int, bool) {
		if key != '\t' {
			return "", 0, false
		}
		return e.complete(terminal, earlier, line, at)
	}
	if line, err = terminal.ReadLine(); err == nil {
		return line, nil
	}
	const controlC = 3
	if e.keys.last == controlC {
		err = ErrInterrupted
	}
	_, failure := io.WriteString(e.screen, "\r\n")
	return "", errors.Join(err, failure)
}
