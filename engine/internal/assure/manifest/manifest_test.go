package manifest

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"maps"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/hc/hc/engine/internal/assure/exact"
	"github.com/hc/hc/engine/internal/ledger"
)

const base = `{"schema_version": "invara.assurance.manifest/1", "session_id": "s",
"source_system": {"command": ["true"]}, "target_system": {"same_as_source": true},
"input_domain": {"kind": "corpus", "delivery": "stdin_json", "corpus": [{"id": "a", "input": 1}]},
"probes": [{"id": "p", "adapter": "process"}],
"claims": [{"id": "c", "kind": "corpus_equivalence"}]}`

// with returns the base manifest with some sections replaced, or removed by null.
func with(t testing.TB, sections string) []byte {
	t.Helper()
	var merged map[string]json.RawMessage
	if err := errors.Join(json.Unmarshal([]byte(base), &merged), json.Unmarshal([]byte(sections), &merged)); err != nil {
		t.Fatal(err)
	}
	maps.DeleteFunc(merged, func(_ string, value json.RawMessage) bool { return string(value) == "null" })
	return exact.Marshal(merged)
}

func mustParse(t *testing.T, data []byte) *Manifest {
	t.Helper()
	m, err := Parse(data)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func codeOf(err error) string {
	if refusal, ok := errors.AsType[*ledger.Refusal](err); ok {
		return refusal.Code
	} else if err != nil {
		return err.Error()
	}
	return "ok"
}

type example struct {
	code, originalCode string
	text               []byte
}

func examples(t testing.TB) (all []example) {
	table, err := os.ReadFile("testdata/codes.txt")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(table)) {
		if codes, sections, _ := strings.Cut(line, " "); codes != "#" {
			each := strings.Split(codes, "/")
			all = append(all, example{each[0], each[len(each)-1], with(t, sections)})
		}
	}
	return all
}

func TestCodes(t *testing.T) {
	for _, e := range examples(t) {
		if _, err := Parse(e.text); codeOf(err) != e.code {
			t.Errorf("got %v, want %s: %s", err, e.code, e.text)
		}
	}
}

var long = flag.Bool("long", false, "give INVARA every manifest of the table, not one for each code")

// initEach calls INVARA's entry point in one process, because a start for each manifest would take a minute.
const initEach = `import contextlib, importlib.metadata, io, sys
main = importlib.metadata.entry_points(group="console_scripts")["invara"].load()
for number, line in enumerate(sys.stdin):
    with open("m.json", "w") as file:
        file.write(line)
    sys.argv = f"invara assure init --db {number}.db --manifest m.json --source-root a --target-root b".split()
    with contextlib.redirect_stdout(io.StringIO()) as out, contextlib.suppress(SystemExit):
        main()
    words = out.getvalue().split()
    print(words[1].rstrip(":") if words[0] == "REFUSED" else "ok")
`

func TestCodesOfTheOriginal(t *testing.T) {
	originals := os.Getenv("HC_TEST_ORIGINALS")
	if originals == "" && os.Getenv("CI") != "true" {
		t.Skip("HC_TEST_ORIGINALS is not set")
	}
	all, input, seen := examples(t), &bytes.Buffer{}, map[string]bool{}
	all = slices.DeleteFunc(all, func(e example) bool {
		isRepeat := seen[e.code+e.originalCode]
		seen[e.code+e.originalCode] = true
		return isRepeat && !*long
	})
	for _, e := range all {
		fmt.Fprintf(input, "%s\n", e.text)
	}
	command := exec.CommandContext(t.Context(), filepath.Join(originals, "bin", "python"), "-c", initEach)
	command.Dir, command.Stdin, command.Stderr = t.TempDir(), input, t.Output()
	if err := errors.Join(os.Mkdir(filepath.Join(command.Dir, "a"), 0o700), os.Mkdir(filepath.Join(command.Dir, "b"), 0o700)); err != nil {
		t.Fatal(err)
	}
	output, err := command.Output()
	codes := strings.Fields(string(output))
	if err != nil || len(codes) != len(all) {
		t.Fatalf("%d codes for %d manifests: %v", len(codes), len(all), err)
	}
	for i, e := range all {
		if codes[i] != e.originalCode {
			t.Errorf("INVARA gives %s, not %s: %s", codes[i], e.originalCode, e.text)
		}
	}
}

// FuzzParse checks that any text is either refused with a code, or survives Text unchanged.
func FuzzParse(f *testing.F) {
	f.Add(Template())
	for _, e := range examples(f) {
		f.Add(e.text)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		m, err := Parse(data)
		if refusal, ok := errors.AsType[*ledger.Refusal](err); ok && refusal.Code != "" {
			return
		} else if err != nil {
			t.Fatalf("no code: %v", err)
		}
		if count := m.MemberCount(); count <= min(1000, m.Budgets.FiniteMaxMembers) && len(m.Members()) != count {
			t.Errorf("%d members, counted as %d", len(m.Members()), count)
		}
		again := mustParse(t, m.Text())
		m.derived, again.derived = nil, nil
		if !reflect.DeepEqual(m, again) {
			t.Errorf("%+v\nbecame\n%+v", m, again)
		}
	})
}

func TestFaultsNameTheirPlace(t *testing.T) {
	for text, want := range map[string]string{
		strings.Replace(base, `"process"`, `"proces"`, 1):    `probes[0].adapter at line 4, column 24: cannot be "proces"; did you mean "process"?`,
		strings.Replace(base, `"claims"`, `"claim"`, 1):      `claim at line 5, column 1: unknown key "claim"; did you mean "claims"?`,
		strings.Replace(base, `"input": 1`, `"input": ,`, 1): `line 3, column 94`,
		strings.Replace(base, `: 1}`, `: 1e10001}`, 1):       `1e10001`,
		base + strings.Repeat(" ", MaxBytes):                 `16 MiB`,
		`[]`:                                                 `must be an object`,
	} {
		if _, err := Parse([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestEncodingsAndCommentsKeepTheDigest(t *testing.T) {
	windows := strings.ReplaceAll(base, "\n", "\r\n")
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(windows)
	want := mustParse(t, []byte(base)).Digest()
	for _, text := range []string{"\uFEFF" + windows, wide, string(with(t, `{"_comment": "x", "budgets": {"search_runs": 200}}`))} {
		if mustParse(t, []byte(text)).Digest() != want {
			t.Errorf("another digest for %q", text)
		}
	}
	if mustParse(t, with(t, `{"budgets": {"search_runs": 201}}`)).Digest() == want {
		t.Error("a budget is not in the digest")
	}
}

func finite(t *testing.T, parameters string) *Manifest {
	return mustParse(t, with(t, `{"claims": [{"id": "c", "kind": "finite_domain_proof"}],
		"input_domain": {"kind": "finite", "delivery": "stdin_json", "finite": {"parameters": `+parameters+`}}}`))
}

func TestMembers(t *testing.T) {
	got := exact.Marshal(finite(t, `{"z": [true, 1e0], "a": {"range": [-1, 0]}}`).Members())
	const want = `[{"id":"f-0001","input":{"a":-1,"z":true}},{"id":"f-0002","input":{"a":-1,"z":1.0}},{"id":"f-0003","input":{"a":0,"z":true}},{"id":"f-0004","input":{"a":0,"z":1.0}}]`
	if string(got) != want {
		t.Errorf("got %s", got)
	}
	if m := finite(t, `{"a": {"range": [0, 9223372036854775807]}, "b": [1, 2]}`); m.MemberCount() != math.MaxInt || m.Members() != nil {
		t.Errorf("a huge domain counts as %d", m.MemberCount())
	}
	m := finite(t, `{"a": {"range": [1, 10000]}}`)
	if runs := len(m.Members())*(m.StabilityRuns()+1) + 2*(m.Budgets.SearchRuns+m.Budgets.ShrinkSteps); len(m.Members()) != 10000 || runs > m.Budgets.MaxPlannedRuns {
		t.Errorf("%d members need %d runs, over %d", len(m.Members()), runs, m.Budgets.MaxPlannedRuns)
	}
}

func TestClaimParametersWin(t *testing.T) {
	m := mustParse(t, with(t, `{"budgets": {"search_runs": 7, "search_seconds": 9}, "performance": {"runs": 3, "rel_tolerance": 2}, "claims": [
		{"id": "a", "kind": "counterexample_search", "params": {"seconds": 1.5, "seed": 9007199254740993}},
		{"id": "b", "kind": "performance_envelope", "params": {"rel_tolerance": 0}},
		{"id": "c", "kind": "baseline_stability", "params": {"runs": 5}}]}`))
	if m.SearchEffort() != (Effort{9007199254740993, 7, 1.5}) || m.Envelope() != (Envelope{"wall_clock", 0, 0.25, 3}) || m.StabilityRuns() != 5 {
		t.Error(m.SearchEffort(), m.Envelope(), m.StabilityRuns())
	}
}

func TestAmend(t *testing.T) {
	m := mustParse(t, []byte(base))
	const head, policies = `{"requested_by": "me", "reason": "r", "changes": `, `{"policies": [{"id": "x", "kind": "ignore", "path": "/p/stderr", "reason": "r"}]}`
	amended, amendment, err := m.Amend([]byte(head + policies + `}`))
	if err != nil || amended.Digest() != mustParse(t, with(t, policies)).Digest() || fmt.Sprint(*amendment) != "{me r [policies]}" || len(m.Policies) > 0 {
		t.Fatal(amendment, err)
	}
	for text, want := range map[string]string{
		head + `{"probes": []}}`: "section_not_amendable",
		head + `{"claims": []}}`: "no_mandatory_claim",
		head + `{}}`:             "bad_amendment",
		head + `{"exclusions": [{"id": "x", "path": "/p", "reason": "r"}]}}`: "probe_exclusion",
		`{"reason": "r", "changes": {"policies": []}}`:                       "bad_amendment",
	} {
		if _, _, err := m.Amend([]byte(text)); codeOf(err) != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestStateSurvivesJSON(t *testing.T) {
	state, again := &State{Files: map[string]File{"text": File("é\n"), "binary": {0xff, 0}}}, &State{}
	if err := json.Unmarshal(exact.Marshal(state), again); err != nil || !reflect.DeepEqual(state, again) {
		t.Error(again, err)
	}
}

func TestSelectors(t *testing.T) {
	for _, c := range []struct {
		selector, path  string
		matches, covers bool
	}{
		{"/a/*/c", "a b c", true, true}, {"/a/*/c", "a c", false, false}, {"/a/**", "a", true, true}, {"/**/c/d", "c c x c d", true, true},
		{"/a", "a b", false, true}, {"/a~1b/~01", "a/b ~1", true, true}, {"/**/c", "a b", false, false}, {"/", "a", false, true},
	} {
		selector, err := ParseSelector(c.selector)
		if path := strings.Fields(c.path); err != nil || selector.Matches(path) != c.matches || selector.Covers(path) != c.covers {
			t.Errorf("%+v: %v", c, err)
		}
	}
}

// Address only builds text: nothing here is sent.
func TestAddress(t *testing.T) {
	for url, want := range map[string]string{
		"http://127.0.0.1:$PORT?a=b c": "http://127.0.0.1:81/?a=b%20c", "http://[::1]:81/x": "http://[::1]:81/x",
		"http://127.0.0.1:82/": "", "http://127.0.0.1/": "", "https://127.0.0.1:81/": "", "HTTP://127.0.0.1:81/": "", "http://localhost:81/": "",
		"http://127.0.0.1:81@example.invalid/": "", "http://127.0.0.1.example.invalid:81/": "", "http://127.0.0.1:81/#x": "", "http://127.0.0.1:81//x": "",
	} {
		if got, err := (Request{URL: url}).Address(81); got != want || (err == nil) != (want != "") {
			t.Errorf("%s: got %q, %v", url, got, err)
		}
	}
}
