package world

import (
	"bytes"
	"maps"
	"sync"

	"github.com/hc/hc/extract/python"
)

// Parses lets the worlds of a long-lived process share parsed files. That is safe because a parsed
// file never changes and depends on nothing but its bytes. A nil *Parses keeps nothing.
type Parses struct {
	mutex  sync.Mutex
	byName map[string]*parse
	worlds int
}

// keptForWorlds is how many worlds may pass a file by before it is forgotten.
const keptForWorlds = 64

type parse struct {
	src     []byte
	file    func() (*python.File, error)
	summary func() []byte
	usedBy  int
}

func newParse(src []byte, extract func([]byte) (*python.File, error)) *parse {
	p := &parse{src: src, file: sync.OnceValues(func() (*python.File, error) { return extract(src) })}
	p.summary = sync.OnceValue(func() []byte {
		if file, _ := p.file(); file != nil {
			return python.SummarizeTree(file.Tree)
		}
		return python.Summarize(nil)
	})
	return p
}

// of keeps one version of each file: the last that was asked for.
func (c *Parses) of(name string, src []byte, extract func([]byte) (*python.File, error)) *parse {
	if c == nil {
		return newParse(src, extract)
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	p := c.byName[name]
	if p == nil || !bytes.Equal(p.src, src) {
		p = newParse(src, extract)
		c.byName[name] = p
	}
	p.usedBy = c.worlds
	return p
}

// source returns the bytes last parsed under a name, for a caller who knows that they never change.
func (c *Parses) source(name string) (src []byte, ok bool) {
	if c == nil {
		return nil, false
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if p := c.byName[name]; p != nil {
		return p.src, true
	}
	return nil, false
}

func (c *Parses) beginWorld() {
	if c == nil {
		return
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.byName == nil {
		c.byName = map[string]*parse{}
	}
	c.worlds++
	maps.DeleteFunc(c.byName, func(_ string, p *parse) bool { return c.worlds-p.usedBy > keptForWorlds })
}
