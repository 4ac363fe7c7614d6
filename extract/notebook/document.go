package notebook

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
)

// document is what matters in a notebook's JSON, of format 3 or 4.
type document struct {
	scanner
	cells                                         []storedCell
	hasCells                                      bool
	kernelName, kernelLanguage, language, version string
	metadataKeys                                  []string
}

type storedCell struct {
	kind, id, language string
	mayFail            bool
	// source has line feeds only. start and end are the offsets of its JSON, and fileLines the JSON's line for each of its own.
	source     string
	start, end int
	fileLines  []int
}

const byteOrderMark = "\ufeff"

func decode(data []byte) (*document, error) {
	d := &document{scanner: scanner{data: data, line: 1}}
	if bytes.HasPrefix(data, []byte(byteOrderMark)) {
		d.at = len(byteOrderMark)
	}
	switch {
	case d.peek() == 0 && d.at == len(data):
		return d, nil // as an editor creates it
	case bytes.HasPrefix(data, []byte("version https://git-lfs")):
		return nil, errors.New("a Git LFS pointer, not the notebook itself")
	case bytes.HasPrefix(data, []byte("\xff\xfe")), bytes.HasPrefix(data, []byte("\xfe\xff")):
		d.fail("it is UTF-16, and Jupyter reads only UTF-8")
	}
	d.object(d.member)
	if d.peek(); d.at < len(data) {
		d.expected("to end")
	} else if !d.hasCells {
		d.fail("it has no list of cells")
	}
	if d.err != nil {
		return nil, fmt.Errorf("not a valid notebook: %w", d.err)
	}
	return d, nil
}

func (d *document) member(key string) {
	switch key {
	case "cells":
		d.hasCells = d.array(d.cell)
	case "worksheets":
		d.hasCells = d.array(func() { d.object(d.member) })
	case "metadata":
		d.object(d.metadata)
	default:
		d.skip()
	}
}

func (d *document) metadata(key string) {
	switch d.metadataKeys = append(d.metadataKeys, key); key {
	case "kernelspec":
		d.texts(map[string]*string{"name": &d.kernelName, "language": &d.kernelLanguage})
	case "language_info":
		d.texts(map[string]*string{"name": &d.language, "version": &d.version})
	default:
		d.skip()
	}
}

func (d *document) cell() {
	var c storedCell
	d.object(func(key string) {
		switch key {
		case "cell_type":
			c.kind = d.text()
		case "id":
			c.id = d.text()
		case "source", "input":
			d.source(&c)
		case "metadata":
			d.object(func(key string) { d.cellMetadata(&c, key) })
		default:
			d.skip()
		}
	})
	if d.cells = append(d.cells, c); c.kind == "" {
		d.fail("cell %d has no cell_type", len(d.cells))
	}
}

func (d *document) cellMetadata(c *storedCell, key string) {
	switch key {
	case "vscode":
		d.texts(map[string]*string{"languageId": &c.language})
	case "tags":
		d.array(func() {
			tag := d.text()
			c.mayFail = c.mayFail || tag == "raises-exception" || tag == "skip-execution"
		})
	default:
		d.skip()
	}
}

var lineFeeds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// source reads a string, or a list of strings that may break anywhere.
func (d *document) source(c *storedCell) {
	var source strings.Builder
	startsLine := true
	part := func() {
		if d.peek() != '"' {
			d.skip()
			d.fail("the source of cell %d is not text", len(d.cells)+1)
		}
		for line := range strings.Lines(lineFeeds.Replace(d.text())) {
			if source.WriteString(line); startsLine {
				c.fileLines = append(c.fileLines, d.line)
			}
			startsLine = strings.HasSuffix(line, "\n")
		}
	}
	first := d.peek()
	if c.start = d.at; first == '[' {
		d.array(part)
	} else {
		part()
	}
	c.source, c.end = strings.TrimPrefix(source.String(), byteOrderMark), d.at
}
