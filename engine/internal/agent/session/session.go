// Package session remembers, between the hook's runs, what one agent found when it began and what it has been told.
// Hooks run at the same time and can be killed, so each file is either replaced whole or only appended to.
package session

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hc/hc/engine/atomicfile"
)

// keptFor is how long a session's folder outlives its last change.
const keptFor = 30 * 24 * time.Hour

// Session is a folder of small files. Losing it costs only the knowledge of what the agent found, so it is a cache.
type Session struct {
	// dir is "" for an event that names no session, of which nothing is remembered.
	dir string
}

// Open touches no file.
func Open(stateDir, id string) Session {
	if stateDir == "" || id == "" {
		return Session{}
	}
	return Session{filepath.Join(stateDir, "sessions-1", name(id))}
}

func name(key string) string { return fmt.Sprintf("%.16x", sha256.Sum256([]byte(key))) }

// Load reads a value, and reports whether there was a sound one.
func (s Session) Load(key string, value any) bool {
	if s.dir == "" {
		return false
	}
	text, err := os.ReadFile(filepath.Join(s.dir, name(key)))
	return err == nil && json.Unmarshal(text, value) == nil
}

// Store replaces a value.
func (s Session) Store(key string, value any) error {
	text, err := json.Marshal(value)
	if err != nil || s.dir == "" {
		return err
	}
	if err := s.create(); err != nil {
		return err
	}
	return atomicfile.Write(filepath.Join(s.dir, name(key)), text, atomicfile.Options{KeepMode: true})
}

// Items returns a set.
func (s Session) Items(key string) []string {
	if s.dir == "" {
		return nil
	}
	text, _ := os.ReadFile(filepath.Join(s.dir, name(key)))
	var items []string
	for line := range strings.Lines(string(text)) {
		if item, err := strconv.Unquote(strings.TrimSpace(line)); err == nil {
			items = append(items, item)
		}
	}
	slices.Sort(items)
	return slices.Compact(items)
}

// Add puts items in a set.
func (s Session) Add(key string, items ...string) error {
	known, lines := s.Items(key), ""
	for _, item := range items {
		if _, found := slices.BinarySearch(known, item); !found {
			lines += strconv.Quote(item) + "\n"
		}
	}
	if s.dir == "" || lines == "" {
		return nil
	}
	if err := s.create(); err != nil {
		return err
	}
	return appendTo(filepath.Join(s.dir, name(key)), lines)
}

// Forget removes all that is remembered.
func (s Session) Forget() error {
	if s.dir == "" {
		return nil
	}
	return os.RemoveAll(s.dir)
}

// create also clears out old sessions, whenever a new one begins.
func (s Session) create() error {
	if _, err := os.Stat(s.dir); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	others, _ := os.ReadDir(filepath.Dir(s.dir))
	for _, other := range others {
		if info, err := other.Info(); err == nil && time.Since(info.ModTime()) > keptFor {
			_ = os.RemoveAll(filepath.Join(filepath.Dir(s.dir), other.Name()))
		}
	}
	return os.MkdirAll(s.dir, 0o700)
}

func appendTo(path, text string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	return errors.Join(err, file.Close())
}
