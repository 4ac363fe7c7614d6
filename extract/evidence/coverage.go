package evidence

import (
	"bytes"
	"database/sql"
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	_ "github.com/mattn/go-sqlite3" // coverage.py's data file is a database

	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/observe"
)

// Formats of coverage. That of coverage.py is its JSON report or its data file.
const (
	CoveragePy = "coverage.py"
	Cobertura  = "cobertura"
	LCOV       = "lcov"
)

// Coverage says, by file from the root and by line, whether each line that a report lists ran.
type Coverage map[string]map[int]bool

type coverageReader struct {
	Coverage
	root string
	// bases are the folders that a relative path may start from.
	bases []string
}

// ReadCoverage reads a report that was made in dir. With no format, the file's name tells it.
func ReadCoverage(format, file, root, dir string) (Coverage, error) {
	content, err := readReport(file)
	if err != nil {
		return nil, err
	}
	r := &coverageReader{Coverage{}, observe.Resolved(root), []string{dir, root}}
	switch extension := strings.ToLower(filepath.Ext(file)); {
	case format == Cobertura, format == "" && extension == ".xml":
		err = r.cobertura(content)
	case format == LCOV, format == "" && (extension == ".lcov" || extension == ".info"):
		err = r.lcov(content)
	case bytes.HasPrefix(content, []byte("SQLite format 3")):
		err = r.dataFile(file)
	default:
		err = r.json(content)
	}
	if err == nil && len(r.Coverage) == 0 {
		err = errors.New("it names none of the project's files")
	}
	return r.Coverage, err
}

// lines returns the lines of a file so far. Those of a file outside the project go nowhere.
func (r *coverageReader) lines(name string) map[int]bool {
	for _, base := range r.bases {
		file := filepath.FromSlash(strings.ReplaceAll(name, `\`, "/"))
		if !filepath.IsAbs(file) {
			file = filepath.Join(base, file)
		}
		file, missing := filepath.EvalSymlinks(file)
		if rel, err := filepath.Rel(r.root, file); missing == nil && err == nil && filepath.IsLocal(rel) {
			if rel = filepath.ToSlash(rel); r.Coverage[rel] == nil {
				r.Coverage[rel] = map[int]bool{}
			}
			return r.Coverage[rel]
		}
	}
	return map[int]bool{}
}

func (r *coverageReader) json(content []byte) error {
	var report struct {
		Files map[string]struct {
			Executed []int `json:"executed_lines"`
		}
	}
	if err := json.NewDecoder(asText(content)).Decode(&report); err != nil {
		return fmt.Errorf("it is not coverage.py's JSON: %w", err)
	}
	for name, file := range report.Files {
		lines := r.lines(name)
		for _, line := range file.Executed {
			lines[line] = true
		}
	}
	return nil
}

func (r *coverageReader) dataFile(file string) error {
	absolute, _ := filepath.Abs(file)
	db, err := sql.Open("sqlite3", "file:"+(&url.URL{Path: filepath.ToSlash(absolute)}).EscapedPath()+"?immutable=1")
	if err != nil {
		return err
	}
	defer func() { _ = db.Close() }()
	// It has a bit for each line or, with branch coverage, a row for each jump.
	rows, err := db.Query(`SELECT path, IFNULL(numbits, x''), 0 FROM file LEFT JOIN line_bits ON id = file_id UNION ALL SELECT path, x'', tono FROM arc JOIN file ON id = file_id`)
	if err != nil {
		return fmt.Errorf("it is not coverage.py's data: %w", err)
	}
	defer func() { _ = rows.Close() }()
	for byName := map[string]map[int]bool{}; rows.Next(); {
		var name, bits string
		var reached int
		if err := rows.Scan(&name, &bits, &reached); err != nil {
			return err
		}
		if byName[name] == nil {
			byName[name] = r.lines(name)
		}
		byName[name][reached] = true
		for line := range 8 * len(bits) {
			if bits[line/8]>>(line%8)&1 == 1 {
				byName[name][line] = true
			}
		}
	}
	return rows.Err()
}

func (r *coverageReader) cobertura(content []byte) error {
	return eachElement(content, "<coverage>", func(decoder *xml.Decoder, start xml.StartElement) (err error) {
		var element struct {
			Text  string `xml:",chardata"`
			File  string `xml:"filename,attr"`
			Lines []struct {
				Number int     `xml:"number,attr"`
				Hits   float64 `xml:"hits,attr"`
			} `xml:"lines>line"`
		}
		switch start.Name.Local {
		case "source":
			err = decoder.DecodeElement(&element, &start)
			source := strings.TrimSpace(element.Text)
			if !filepath.IsAbs(source) {
				source = filepath.Join(r.bases[len(r.bases)-2], source)
			}
			r.bases = slices.Insert(r.bases, len(r.bases)-2, source)
		case "class":
			err = decoder.DecodeElement(&element, &start)
			lines := r.lines(element.File)
			for _, line := range element.Lines {
				lines[line.Number] = lines[line.Number] || line.Hits > 0
			}
		}
		return err
	})
}

func (r *coverageReader) lcov(content []byte) error {
	text, _ := io.ReadAll(asText(content))
	var lines map[int]bool
	for i, record := range strings.Split(string(text), "\n") {
		switch key, value, _ := strings.Cut(strings.TrimSpace(record), ":"); key {
		case "SF":
			lines = r.lines(value)
		case "end_of_record":
			lines = nil
		case "DA":
			fields := strings.Split(value+",", ",")
			line, badLine := strconv.Atoi(fields[0])
			hits, badHits := strconv.ParseFloat(fields[1], 64)
			if badLine != nil || badHits != nil || lines == nil {
				return fmt.Errorf("line %d is not LCOV", i+1)
			}
			lines[line] = lines[line] || hits > 0
		}
	}
	if lines != nil {
		return errors.New("it ends before its last record does")
	}
	return nil
}

// Ran says, for each changed line of a file that can run, whether it did. A Python statement is told by its first line.
// It is empty for a language of which the report has no file.
func (c Coverage) Ran(change *Change) map[int]bool {
	ran, listed := map[int]bool{}, c[change.File]
	switch {
	case !c.hasLanguageOf(change.File):
	case change.now() != nil:
		// The source says what can run, so that no pragma or setting takes a line out of the count.
		for _, lines := range statementLines(change.now()) {
			if slices.ContainsFunc(lines, change.Changed) {
				ran[lines[0]] = slices.ContainsFunc(lines, func(line int) bool { return listed[line] })
			}
		}
	default:
		eachBlock(outline(change.New), func(b *block) {
			if executed, canRun := listed[b.line]; change.Changed(b.line) && (canRun || listed == nil) {
				ran[b.line] = executed
			}
		})
	}
	return ran
}

// Unrun returns the changed lines of a Python file whose statements could have run, and did not.
func (c Coverage) Unrun(change *Change) map[int]bool {
	unrun := map[int]bool{}
	if t := change.now(); t != nil {
		for _, lines := range statementLines(t) {
			if !slices.ContainsFunc(lines, func(line int) bool { return c[change.File][line] }) {
				for _, line := range slices.DeleteFunc(lines, func(line int) bool { return !change.Changed(line) }) {
					unrun[line] = true
				}
			}
		}
	}
	return unrun
}

func (c Coverage) hasLanguageOf(file string) bool {
	for other := range c {
		if path.Ext(other) == path.Ext(file) {
			return true
		}
	}
	return false
}

// statementLines returns the lines of each statement that leaves a trace when it runs, without those of its blocks.
func statementLines(t *syntax.Tree) (statements [][]int) {
	for i, n := range t.Nodes {
		node, holder := syntax.ID(i), t.Kind(n.Parent)
		isInert := n.Kind == syntax.Global || n.Kind == syntax.Nonlocal || n.Kind == syntax.Try || n.Kind == syntax.AnnAssign && t.Kid(node, 2) == syntax.None ||
			n.Kind == syntax.ExprStmt && (t.Kind(t.Kid(node, 0)) == syntax.Str || t.Kind(t.Kid(node, 0)) == syntax.Ellipsis)
		isClause := n.Kind == syntax.Handler || n.Kind == syntax.Case || n.Kind == syntax.If
		if isInert || !isClause && holder != syntax.Block && holder != syntax.Module || strings.HasSuffix(t.Text(t.Kid(t.Parent(n.Parent), 0)), "TYPE_CHECKING") {
			continue
		}
		end := n.Start + 1
		for _, kid := range t.Kids(node) {
			if kind := t.Kind(kid); kind != syntax.Block && kind != syntax.Case && kind != syntax.If {
				end = max(end, t.Nodes[kid].End)
			}
		}
		var lines []int
		for line := t.Line(n.Start); line <= t.Line(end-1); line++ {
			lines = append(lines, line)
		}
		statements = append(statements, lines)
	}
	return statements
}
