package evidence

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/hc/hc/schema"
)

const junitReport = `<?xml version="1.0" encoding="UTF-8"?>
<testsuites><testsuite><testsuite>
<testcase classname="a" name="é"/><testcase classname="a" name="é"><failure/></testcase>
<testcase classname="a" name="skips"><skipped/></testcase><testcase classname="a" name="known"><skipped type="pytest.xfail"/></testcase>
<testcase classname="" name="b"><error message="collection failure"/></testcase>
</testsuite></testsuite></testsuites>`

const goReport = `{"Action":"start","Package":"p"}
{"Action":"pass","Package":"p","Test":"TestA/x"}
{"Action":"pass","Package":"p"}
{"Action":"fail","Package":"q","FailedBuild":"q.test"}
`

func saved(t testing.TB, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "report.xml")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestReadTests(t *testing.T) {
	want := Tests{"a.é": schema.TestPassed, "a.é #2": schema.TestFailed, "a.skips": schema.TestSkipped, "a.known": schema.TestExpectedToFail, "b": schema.TestNotLoaded}
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.Replace(junitReport, "UTF-8", "UTF-16", 1))
	latin := strings.NewReplacer("UTF-8", "ISO-8859-1", "é", "\xe9").Replace(junitReport)
	for _, path := range []string{saved(t, junitReport), saved(t, "\ufeff"+junitReport), saved(t, wide), saved(t, latin), filepath.Dir(saved(t, junitReport))} {
		if got, err := ReadTests(JUnit, path); err != nil || !maps.Equal(got, want) {
			t.Errorf("got %v, %v", got, err)
		}
	}
	if got, err := ReadTests(GoTest, saved(t, goReport)); err != nil || !maps.Equal(got, Tests{"p.TestA/x": schema.TestPassed, "q": schema.TestNotLoaded}) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestAReportThatIsCutShortIsRefused(t *testing.T) {
	for end := range len(junitReport) {
		if tests := (Tests{}); tests.readJUnit([]byte(junitReport[:end])) == nil {
			t.Fatalf("the first %d bytes gave %v", end, tests)
		}
	}
	if tests := (Tests{}); tests.readGoTest([]byte(strings.Join(strings.Split(goReport, "\n")[:2], "\n"))) == nil {
		t.Errorf("an unfinished package gave %v", tests)
	}
}

func FuzzReports(f *testing.F) {
	for _, seed := range []string{junitReport, goReport, "SF:a\nDA:1,1\nend_of_record\n", `<coverage><source>.</source><class filename="a"><lines><line number="1" hits="1"/></lines></class></coverage>`} {
		f.Add([]byte(seed))
	}
	root := filepath.Dir(saved(f, ""))
	f.Fuzz(func(t *testing.T, content []byte) {
		tests, r := Tests{}, &coverageReader{Coverage{}, root, []string{root, root}}
		for _, read := range []func([]byte) error{tests.readJUnit, tests.readGoTest, r.lcov, r.cobertura, r.json} {
			_ = read(content)
		}
		for file := range r.Coverage {
			if !filepath.IsLocal(file) {
				t.Errorf("%s is outside the project", file)
			}
		}
		for id, outcome := range tests {
			if outcome == "" {
				t.Errorf("%s has no outcome", id)
			}
		}
	})
}
