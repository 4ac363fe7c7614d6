// Package evidence reads what a run of the tests left behind, and what a change did to the tests and to the code
// that they try. It judges nothing.
package evidence

import (
	"bytes"
	"cmp"
	_ "embed"
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/hc/hc/extract/internal/lazy"
	"github.com/hc/hc/schema"
)

// Formats of a report on tests.
const (
	JUnit  = "junit"
	GoTest = "go-test"
)

const (
	largestReport = 64 << 20
	mostTests     = 200_000
	longestID     = 500
)

// UnittestRecorder is a Python script that runs unittest or manage.py, and writes a JUnit report.
//
//go:embed record_unittest.py
var UnittestRecorder []byte

// Tests holds each test's outcome by its id.
type Tests map[string]schema.Outcome

// add numbers the tests that share an id.
func (t Tests) add(repeats map[string]int, id string, outcome schema.Outcome) error {
	if len(t) >= mostTests {
		return fmt.Errorf("it has more than %d tests", mostTests)
	}
	id = strings.ToValidUTF8(id[:min(len(id), longestID)], "")
	if repeats[id]++; repeats[id] > 1 {
		id = fmt.Sprint(id, " #", repeats[id])
	}
	t[id] = outcome
	return nil
}

// ReadTests reads a report: a file, or a folder of XML files such as Maven writes.
func ReadTests(format, path string) (Tests, error) {
	tests, paths, read := Tests{}, []string{path}, Tests.readJUnit
	if format == GoTest {
		read = Tests.readGoTest
	} else if inside, _ := fs.Glob(os.DirFS(path), "*.xml"); len(inside) > 0 {
		for i, name := range inside {
			inside[i] = filepath.Join(path, name)
		}
		paths = inside
	}
	for _, path := range paths {
		content, err := readReport(path)
		if err == nil {
			err = read(tests, content)
		}
		if err != nil {
			return nil, err
		}
	}
	return tests, nil
}

// readReport never waits on a pipe. Its errors leave out the path, which is a private one.
func readReport(path string) ([]byte, error) {
	switch info, err := os.Stat(path); {
	case err != nil:
		return nil, errors.New("none was written")
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not a file")
	case info.Size() == 0:
		return nil, errors.New("it is empty")
	case info.Size() > largestReport:
		return nil, fmt.Errorf("it is larger than %d MiB", largestReport>>20)
	}
	return os.ReadFile(path)
}

func asText(content []byte) io.Reader {
	return transform.NewReader(bytes.NewReader(content), unicode.BOMOverride(transform.Nop))
}

// eachElement visits the elements below a root that must have one of some names. visit may consume the element.
func eachElement(content []byte, roots string, visit func(*xml.Decoder, xml.StartElement) error) error {
	decoder, rooted := xml.NewDecoder(asText(content)), false
	decoder.CharsetReader = func(name string, input io.Reader) (io.Reader, error) {
		encoding, err := htmlindex.Get(name)
		if err != nil || strings.HasPrefix(strings.ToLower(name), "utf") {
			return input, err
		}
		return encoding.NewDecoder().Reader(input), nil
	}
	for {
		token, err := decoder.Token()
		start, isStart := token.(xml.StartElement)
		switch {
		case errors.Is(err, io.EOF) && rooted:
			return nil
		case errors.Is(err, io.EOF), isStart && !rooted && !strings.Contains(roots, "<"+start.Name.Local+">"):
			return fmt.Errorf("it does not start with %s", roots)
		case isStart:
			rooted, err = true, visit(decoder, start)
		}
		if err != nil {
			return err
		}
	}
}

func (t Tests) readJUnit(content []byte) error {
	type result struct {
		Type    string `xml:"type,attr"`
		Message string `xml:"message,attr"`
	}
	repeats := map[string]int{}
	return eachElement(content, "<testsuites> or <testsuite>", func(decoder *xml.Decoder, start xml.StartElement) error {
		if start.Name.Local != "testcase" {
			return nil
		}
		var c struct {
			Class   string  `xml:"classname,attr"`
			Name    string  `xml:"name,attr"`
			Failure *result `xml:"failure"`
			Error   *result `xml:"error"`
			Skipped *result `xml:"skipped"`
		}
		if err := decoder.DecodeElement(&c, &start); err != nil {
			return err
		}
		id, outcome := strings.TrimPrefix(c.Class+"."+c.Name, "."), schema.TestPassed
		switch fault := cmp.Or(c.Failure, c.Error); {
		case c.Skipped != nil && (strings.Contains(c.Skipped.Type, "xfail") || c.Skipped.Type == "todo"):
			outcome = schema.TestExpectedToFail
		// Each runner makes up a test for a file that it cannot load.
		case fault != nil && (fault.Message == "collection failure" || c.Name == "TestMain" || IsSource(c.Name)):
			id, outcome = strings.TrimSuffix(id, ".TestMain"), schema.TestNotLoaded
		case fault != nil:
			outcome = schema.TestFailed
		case c.Skipped != nil:
			outcome = schema.TestSkipped
		}
		return t.add(repeats, id, outcome)
	})
}

// readGoTest reads the output of go test -json.
func (t Tests) readGoTest(content []byte) error {
	outcomes := map[string]schema.Outcome{"pass": schema.TestPassed, "fail": schema.TestFailed, "skip": schema.TestSkipped}
	repeats, unfinished := map[string]int{}, map[string]bool{}
	for decoder := json.NewDecoder(asText(content)); ; {
		var event struct{ Action, Package, Test, FailedBuild string }
		err := decoder.Decode(&event)
		switch outcome := outcomes[event.Action]; {
		case errors.Is(err, io.EOF) && len(unfinished) == 0:
			return nil
		case errors.Is(err, io.EOF):
			return errors.New("it ends before a package does")
		case event.Action == "start":
			unfinished[event.Package] = true
		case outcome != "" && event.Test != "":
			err = t.add(repeats, event.Package+"."+event.Test, outcome)
		case outcome != "":
			if delete(unfinished, event.Package); event.FailedBuild != "" {
				err = t.add(repeats, event.Package, schema.TestNotLoaded)
			}
		}
		if err != nil {
			return err
		}
	}
}

// positionInID is how pytest names a case whose value has no short spelling: by its place in the list.
var positionInID = lazy.Regexp(`([A-Za-z_])\d+([-\]])`)

// Renumber gives back their sealed ids to the cases that only moved down their list.
func (t Tests) Renumber(sealed Tests) {
	moved := map[string][]string{}
	loosely := func(id string) string {
		name, values, _ := strings.Cut(id, "[")
		return name + positionInID().ReplaceAllString(values, "$1$2")
	}
	for _, id := range slices.Sorted(maps.Keys(t)) {
		if sealed[id] == "" {
			moved[loosely(id)] = append(moved[loosely(id)], id)
		}
	}
	for _, id := range slices.Sorted(maps.Keys(sealed)) {
		if same := moved[loosely(id)]; t[id] == "" && len(same) > 0 {
			t[id], moved[loosely(id)] = t[same[0]], same[1:]
			delete(t, same[0])
		}
	}
}

// LoadedTests reports whether a file or package that once did not load now has tests.
func (t Tests) LoadedTests(file string) bool {
	for id := range t {
		// Some runners do not put a test's file in its id.
		if strings.HasPrefix(id, file+".") || IsSource(file) {
			return true
		}
	}
	return false
}
