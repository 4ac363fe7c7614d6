package compare

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/hc/hc/engine/internal/assure/exact"
	"github.com/hc/hc/engine/internal/assure/manifest"
	"github.com/hc/hc/engine/internal/assure/probe"
	"github.com/hc/hc/engine/internal/ledger"
)

func uuid(n int) string { return fmt.Sprintf("%08d-0000-4000-8000-000000000000", n*7919%1000) }

// parse reads JSON in which U1 to U4 stand for uuids.
func parse(text string) any {
	value, err := exact.Parse([]byte(strings.NewReplacer("U1", uuid(1), "U2", uuid(2), "U3", uuid(3), "U4", uuid(4)).Replace(text)))
	if err != nil {
		panic(text + ": " + err.Error())
	}
	return value
}

// rulesOf takes lines of "kind selectors params", with selectors under /r/value, and "exclude" as one more kind.
func rulesOf(lines string, probes ...manifest.Probe) *Rules {
	m := &manifest.Manifest{Probes: probes, Budgets: manifest.Budgets{MaxDivergences: 200}}
	if probes == nil {
		m.Probes = []manifest.Probe{{ID: "r", Adapter: "json", Mandatory: true}}
	}
	for line := range strings.Lines(lines) {
		words := append(strings.SplitN(strings.TrimSpace(line), " ", 3), "{}")
		id, paths := fmt.Sprint(words[0], len(m.Policies)), strings.Split(words[1], ",")
		for i := 0; probes == nil && i < len(paths); i++ {
			paths[i] = "/r/value" + strings.TrimSuffix(paths[i], "/")
		}
		if words[0] == "exclude" {
			m.Exclusions = append(m.Exclusions, manifest.Exclusion{ID: "known", Path: paths[0]})
		} else {
			m.Policies = append(m.Policies, manifest.Policy{ID: id, Kind: words[0], Path: paths[0], Paths: paths[1:], Params: as[map[string]any](parse(words[2])), Accepted: true})
		}
	}
	return New(m)
}

func recordOf(side string, probes any) *probe.Record {
	return &probe.Record{Status: probe.Observed, Workspace: "/tmp/ws-" + side, Root: "/srv/" + side, Probes: as[map[string]any](probes)}
}

func valued(side string, value any) *probe.Record {
	return recordOf(side, map[string]any{"r": map[string]any{"value": value}})
}

func TestPolicies(t *testing.T) {
	const uuids = `generated_id /** {"pattern":"uuid"}`
	// want is the mandatory divergences' paths, under /r/value.
	for _, c := range []struct{ rules, source, target, want string }{
		{``, `[1.0,-0.0,1]`, `[1e0,0.0,1.0]`, `/2`},
		{``, `[0.1000000000000000000001,9007199254740993]`, `[0.1,9007199254740992]`, `/0 /1`},
		{``, `{"a/b":null,"c":[1],"d":{}}`, `{"c":[1,2],"d":[]}`, `/a~1b /c /d`},
		{``, `["/tmp/ws-a/x in /srv/a.",{"/tmp/ws-a/f":1},"/srv/b/venv"]`, `["/tmp/ws-b\\x in /srv/b.",{"/tmp/ws-b/f":1},"/srv/b/venv"]`, ``},
		{``, `["/tmp/ws-a","/srv/a2","/srv/a.bak","\u0000/srv/a","/srv/a x\\y"]`, `["$WORKSPACE","/srv/b2","/srv/b.bak","$ROOT","/srv/b x/y"]`, `/0 /1 /2 /3 /4`},
		{``, `{"/srv/a/x":1,"/srv/a\\x":2}`, `{"/srv/b/x":2}`, `/$ROOT~1x /~1srv~1a~1x /~1srv~1a\x`},
		{`canonical_json /*`, `["{\"a\":1, \"b\":2}","{\"a\":1,\"a\":1}","\"x\"","1.0"]`, `["{\"b\":2,\"a\":1}","{\"a\":1}","x","1"]`, `/1 /2 /3`},
		{"canonical_json /\nignore /t", `"{\"t\":1,\"a\":1}"`, `"{\"a\":1}"`, ``},
		{`unordered_multiset /*`, `[[1,2,2],[1,2,2],[[1,2]]]`, `[[2,1,2],[1,1,2],[[2,1]]]`, `/1/1 /2/0/0 /2/0/1`},
		{`unordered_multiset /`, `[1,2,3,4]`, `[4,3,2]`, `/ /0`},
		{`unordered_set /*`, `[[1,2,2],[1,1.0]]`, `[[2,1],[1]]`, `/1 /1/1`},
		{`numeric_abs_tolerance /* {"abs":0.1}`, `[0.3,1,0.3,"1",1e400]`, `[0.4,1.0,0.40000000000000000001,1,1.1e400]`, `/2 /3 /4`},
		{`numeric_rel_tolerance /* {"rel":0.1}`, `[90,100,89,0]`, `[100,90,100,1e-9]`, `/2 /3`},
		{"unordered_multiset /*\nnumeric_abs_tolerance /** {\"abs\":1}", `[[9.9,50],[1,2],[1,1]]`, `[[50,10.1],[2,3],[1,5]]`, `/2/1`},
		{"unordered_multiset /\nnumeric_abs_tolerance /* {\"abs\":1}", `[10,9]`, `[10,11]`, ``},
		{"unordered_multiset /\nexclude /*/a", `[{"a":1,"b":1},{"a":2,"b":2}]`, `[{"a":3,"b":2},{"a":4,"b":1}]`, ``},
		{`timestamp /*`, `["at 2020-01-01T00:00:00Z.","2020-01-01 00:00:00",1,"2020-13-01T00:00:00Z"]`, `["at 2031-02-03T04:05:06.7+01:00.","<timestamp>",2,"2020-01-01T00:00:00Z"]`, `/1 /2 /3`},
		{`timestamp /* {"tolerance_s":5,"epoch":true}`, `["2020-01-01T00:00:00Z","2020-01-01T00:00:00Z",100,100]`, `["2020-01-01T01:00:05+01:00","2020-01-01T00:00:05.000000001Z",105.0,106]`, `/1 /3`},
		{"unordered_set /\ntimestamp /* {\"tolerance_s\":5}", `["2020-01-01T00:00:00Z","2021-01-01T00:00:00Z"]`, `["2020-01-01T00:00:00Z"]`, `/ /1`},
		{uuids, `["U1","U2","see U1 and U2"]`, `["U3","U1","see U3 and U1"]`, ``},
		{uuids, `["U1","U2","U1","U1"]`, `["U3","U4","U4","<id:1>"]`, `/2 /3`},
		{uuids, `["U1","U2"]`, `["U1","U1"]`, `/1`},
		{`generated_id /*`, `[7,"x",null,""]`, `[8,"y","z","w"]`, `/2 /3`},
		{`generated_id /* {"pattern":"int"}`, `[7,"7","n 7",1.5]`, `[8,"8","n 8",2.5]`, `/1 /2 /3`},
		{`generated_id /* {"pattern":"hex"}`, `["x 0123abcd0123abcd","face"]`, `["x 4567cdef4567cdef","cafe"]`, `/1`},
		{"timestamp /\ngenerated_id / {\"pattern\":{\"regex\":\"t[a-z0-9]+\"}}", `"2020-01-01T00:00:00Z t1"`, `"2021-01-01T00:00:00Z t2"`, ``},
		{"generated_id /z/*,/a", `{"a":2,"z":[1,2]}`, `{"a":5,"z":[5,6]}`, `/a`},
		{"generated_id /a/* {\"group\":\"g\"}\ngenerated_id /b {\"group\":\"g\"}", `{"a":[1,2],"b":1}`, `{"a":[3,4],"b":4}`, `/b`},
		{uuids + "\ngenerated_id /* {\"pattern\":\"int\"}", `["U1"]`, `[4]`, `/0`},
		{uuids + "\nunordered_multiset /*", `{"a":["U1","U2"],"b":[["U1",1],["U2",2]]}`, `{"a":["U4","U3"],"b":[["U4",2],["U3",1]]}`, ``},
		{uuids + "\nunordered_set /", `["U1","U2"]`, `["U3","U3"]`, `/ /1`},
		{`path_canonical /* {"roots":[{"token":"<D>","path":"/old"},{"token":"<D>","path":"C:\\new"}]}`, `["/old/a/b","/old"]`, `["C:\\new\\a\\b","<D>"]`, `/1`},
		{`redact /*`, `{"a":"x","b":"x","c":1,"d":[1]}`, `{"a":"y","c":2,"d":[2]}`, `/b /d/0`},
		{`ignore /*/t`, `[{"t":1,"a":1}]`, `[{"a":2}]`, `/0/a`},
		{`line_endings /*`, `["a\r\nb\r","a\n"]`, `["a\nb\n","a"]`, `/1`},
		{`stable_map /* {"map":{"old":"new"}}`, `["old","an old one"]`, `["new","an new one"]`, `/1`},
		{`stable_map / {"map":{"a":"1","ab":"2","2":"3"},"in_text":true}`, `"ab a"`, `"3 1"`, `/`},
		{`stable_map / {"map":{"a":"1","ab":"2"},"in_text":true}`, `"ab a"`, `"2 1"`, ``},
	} {
		rules, source, target := rulesOf(c.rules), valued("a", parse(c.source)), valued("b", parse(c.target))
		result := rules.Compare(source, target)
		var paths []string
		for _, d := range result.Divergences[:result.Mandatory] {
			paths = append(paths, cmp.Or(strings.TrimPrefix(d.Path, "/r/value"), "/"))
		}
		if got := strings.Join(paths, " "); got != c.want || result.Unverifiable != "" || (rules.Compare(target, source).Mandatory == 0) != (got == "") {
			t.Errorf("%s\n%s\n%s\ngot %q, want %q: %+v", c.rules, c.source, c.target, got, c.want, result)
		}
	}
}

func TestAnUnacceptedPolicyDoesNothing(t *testing.T) {
	rules := New(&manifest.Manifest{Probes: rulesOf("").probes, Policies: []manifest.Policy{{Kind: redact, Path: "/r/value"}}})
	if rules.Compare(valued("a", "x"), valued("b", "y")).Mandatory != 1 {
		t.Error("it hid the divergence")
	}
}

func TestADivergenceHasBothForms(t *testing.T) {
	rules := rulesOf("unordered_multiset /rows\nline_endings /rows/*\nexclude /a")
	got := exact.Marshal(rules.Compare(valued("a", parse(`{"a":1,"rows":["z\r","m"]}`)), valued("b", parse(`{"rows":["m","y\r"]}`))).Divergences)
	want := parse(`[{"path":"/r/value/rows/1","raw_path_source":"/r/value/rows/0","raw_path_target":"/r/value/rows/1","raw_source":"z\r","raw_target":"y\r",
		"normalized_source":"z\n","normalized_target":"y\n","policy_id":"line_endings1","policy_kind":"line_endings",
		"why":"the texts first differ at line 1, column 1","mandatory":true,"excluded_by":null},
		{"path":"/r/value/a","raw_path_source":"/r/value/a","raw_path_target":"","raw_source":1,"raw_target":null,"normalized_source":1,"normalized_target":null,
		"policy_id":"exact","policy_kind":"exact","why":"only the source has it","mandatory":false,"excluded_by":"known"}]`)
	if !identical(parse(string(got)), want) {
		t.Errorf("got %s", got)
	}
}

func TestHugeValuesAreClippedAndManyAreCounted(t *testing.T) {
	lines := strings.Repeat("é123456\n", 1<<16)
	result := rulesOf("").Compare(valued("a", lines+"éx"+lines), valued("b", lines+"éy"+lines))
	if d := result.Divergences[0]; len(exact.Marshal(d)) > 3000 || !strings.Contains(as[string](d.RawTarget), "éy") || !strings.HasSuffix(d.Why, "line 65537, column 2") {
		t.Errorf("got %.3000s", exact.Marshal(d))
	}
	result = rulesOf("").Compare(valued("a", slices.Repeat([]any{true}, 300)), valued("b", slices.Repeat([]any{false}, 300)))
	if result.Mandatory != 300 || len(result.Divergences) != 200 {
		t.Errorf("counted %d and kept %d", result.Mandatory, len(result.Divergences))
	}
}

func TestWhatWasNotSeenIsNoPass(t *testing.T) {
	const broken, rows = `{"parse_error":"x","text_digest":"1"}`, `{"tables":{"t":{"rows":[],"rows_omitted":3}}}`
	for _, c := range []struct {
		adapter, rules, source, target, want string
		diverges                             bool
	}{
		{adapter: "json", source: broken, target: `{"parse_error":"y"}`, want: "no mandatory probe is left"},
		{adapter: "json", source: broken, target: `{"value":1}`, diverges: true},
		{adapter: "json", source: `{"value":{"rows_omitted":1,"truncated":true}}`},
		{adapter: "sqlite", source: rows, want: "rows of t"},
		{adapter: "sqlite", source: rows, rules: "ignore /**/rows_omitted", want: "rows of t"},
		{adapter: "sqlite", source: rows, rules: "exclude /p/tables/t"},
		{adapter: "sqlite", source: `{"tables":{"t":{"rows":[],"rows_omitted":0}}}`},
		{adapter: "filesystem", source: `{"entries":{},"entries_omitted":1}`, want: "entries"},
		{adapter: "http", source: `{"responses":[{"truncated":true}]}`, want: "response 0"},
		{adapter: "http", source: `{"responses":[{"truncated":true,"body_digest":"1"}]}`},
		{adapter: "process", source: `{"truncated":{"stdout":true}}`, want: "stdout"},
		{adapter: "process", source: `{"truncated":{"stdout":true},"stdout_digest":"1"}`},
	} {
		rules := rulesOf(c.rules, manifest.Probe{ID: "p", Adapter: c.adapter, Mandatory: true}, manifest.Probe{ID: "optional", Adapter: "filesystem"})
		got := rules.Compare(recordOf("a", parse(`{"optional":{"entries_omitted":1},"p":`+c.source+`}`)), recordOf("b", parse(`{"optional":{"entries_omitted":2},"p":`+cmp.Or(c.target, c.source)+`}`)))
		if (got.Mandatory > 0) != c.diverges || !strings.Contains(got.Unverifiable, c.want) || (got.Unverifiable == "") != (c.want == "") || len(got.Divergences) != got.Mandatory+1 {
			t.Errorf("%+v: got %+v", c, got)
		}
	}
	both := rulesOf("", manifest.Probe{ID: "p", Adapter: "process", Mandatory: true}, manifest.Probe{ID: "r", Adapter: "json", Mandatory: true})
	source, target := recordOf("a", parse(`{"p":{"exit_code":2},"r":`+broken+`}`)), recordOf("b", parse(`{"p":{"exit_code":2},"r":{"parse_error":"y"}}`))
	if got := both.Compare(source, target); got.Unverifiable != "" || got.Divergences != nil {
		t.Errorf("with one probe dropped: %+v", got)
	}
	if got := both.Compare(source, &probe.Record{Status: "timeout", Detail: "after 1 s"}); got.Unverifiable != "the target was not observed (timeout): after 1 s" {
		t.Errorf("got %+v", got)
	}
}

func TestRefusalsOfFreezing(t *testing.T) {
	for _, c := range []struct{ rules, first, second, want string }{
		{``, `{"missing":true}`, `{"parse_error":"x"}`, "probe_unobserved"},
		{`ignore /a`, `{"missing":true}`, `{"value":[]}`, ""},
		{`ignore /a`, `{"value":{"a":1,"b":1}}`, `{"value":{"a":1}}`, "normalization_erases_signal"},
		{"generated_id /a\nredact /b\ntimestamp /c\nexclude /d", `{"value":1}`, `{"value":{"a":1,"b":"x","c":"2020-01-01T00:00:00Z","d":[1]}}`, "normalization_erases_signal"},
		{`timestamp / {"tolerance_s":1}`, `{"value":1}`, `{"value":"2020-01-01T00:00:00Z"}`, ""},
		{`numeric_abs_tolerance / {"abs":5}`, `{"value":5}`, `{"value":-4.5}`, "overbroad_tolerance"},
		{`numeric_abs_tolerance / {"abs":5}`, `{"value":-6}`, `{"value":1}`, ""},
	} {
		err := rulesOf(c.rules).CheckBaseline([]string{"x", "y"}, []*probe.Record{recordOf("a", parse(`{"r":`+c.first+`}`)), recordOf("a", parse(`{"r":`+c.second+`}`))})
		if (err == nil) != (c.want == "") || err != nil && !ledger.IsRefusal(err, c.want) {
			t.Errorf("%+v: got %v", c, err)
		}
	}
	err := rulesOf("").CheckBaseline([]string{"x"}, []*probe.Record{{Status: "unrunnable", Detail: "no such program"}})
	if !ledger.IsRefusal(err, "baseline_unobserved") || !strings.Contains(err.Error(), "no such program") {
		t.Errorf("got %v", err)
	}
}

func TestVolatility(t *testing.T) {
	runs := [][]*probe.Record{{
		valued("a", parse(`{"at":"2020-01-01T00:00:00Z","dir":"/tmp/ws-a","ids":["U1","U2"],"luck":4,"now":1700000000.5,"tags":[{"k":1},{"k":2}]}`)),
		{Status: "timeout"},
		valued("b", parse(`{"at":"2020-01-01T00:00:09Z","dir":"/tmp/ws-b","ids":["U3","U4"],"luck":9,"now":1700000001.5,"tags":[{"k":2},{"k":1}]}`)),
	}}
	summary := func(rules *Rules) (text string) {
		for _, v := range rules.Volatility(runs) {
			text += fmt.Sprintf("%s %s %v; ", strings.TrimPrefix(v.Path, "/r/value"), v.Proposal.Kind, v.Covered)
		}
		return text
	}
	const want = "/at timestamp false; /ids/* generated_id %[1]v; /luck human_decision %[1]v; /now timestamp %[1]v; /tags unordered_multiset %[1]v; "
	if got := summary(rulesOf("")); got != fmt.Sprintf(want, false) {
		t.Errorf("got %s", got)
	}
	// Each proposal covers its path, once accepted. A policy that is too tight for the runs does not.
	rules := rulesOf("exclude /luck\ntimestamp /at {\"tolerance_s\":1}")
	for _, v := range rules.Volatility(runs) {
		if rules.policies = append(rules.policies, prepare(v.Proposal)); v.Proposal.Accepted {
			t.Errorf("%s is accepted", v.Path)
		}
	}
	if got := summary(rules); got != fmt.Sprintf(want, true) {
		t.Errorf("got %s", got)
	}
}

func TestLoosened(t *testing.T) {
	const tolerance = `numeric_abs_tolerance /a/* {"abs":1}`
	for rules, want := range map[string]bool{
		tolerance: false, ``: false, `ignore /b`: false, `exact /a/0`: false, "redact /b\n" + tolerance: false,
		`numeric_abs_tolerance /a/* {"abs":2}`: true, `unordered_set /a`: true, `exclude /a`: true, `ignore /**/0`: true,
	} {
		if got := rulesOf(rules).Loosened(rulesOf(tolerance), "/r/value/a/0"); got != want {
			t.Errorf("%q: got %v", rules, got)
		}
	}
}

func BenchmarkCompare(b *testing.B) {
	table := func() []any {
		var rows []string
		for i := range 10000 {
			rows = append(rows, fmt.Sprintf(`{"id":%d,"name":"row %d","price":%d.5}`, i, i, i))
		}
		return as[[]any](parse("[" + strings.Join(rows, ",") + "]"))
	}
	rules, reversed := rulesOf("unordered_multiset /"), table()
	slices.Reverse(reversed)
	for name, rows := range map[string][]any{"identical": table(), "reordered": reversed} {
		source, target := valued("a", table()), valued("b", rows)
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				rules.Compare(source, target)
			}
		})
	}
}
