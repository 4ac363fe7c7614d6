package compare

import (
	"encoding/json"
	"flag"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/hc/hc/engine/internal/assure/exact"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.checks", "1000")
	_ = flag.Set("rapid.nofailfile", "true")
	os.Exit(m.Run())
}

// texts are made of what policies look for, and of what they write.
func texts() *rapid.Generator[string] {
	pieces := []string{
		"x", " ", "\x00", "\r", "\n", "old", "2020-01-01T00:00:00Z", "2020-01-01T00:00:01Z", uuid(1), uuid(2), uuid(3), "/tmp/ws-a/", "/srv/a/", "/data/",
		"<timestamp>", "<id:1>", "<id:?>", "<redacted>", "$ROOT/", "$WORKSPACE/", "$DATA/",
	}
	return rapid.Map(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 3), func(parts []string) string { return strings.Join(parts, "") })
}

func leaves() *rapid.Generator[any] {
	return rapid.OneOf(texts().AsAny(), rapid.SampledFrom(as[[]any](parse(`[null,true,false,0,1,2,1.0,2.5,"U1","U2","U3","[2, 1]","\"1\""]`))))
}

func trees(depth int) *rapid.Generator[any] {
	if depth == 0 {
		return leaves()
	}
	return rapid.OneOf(
		rapid.Map(rapid.SliceOfN(trees(depth-1), 0, 4), func(items []any) any { return append([]any{}, items...) }),
		rapid.MapOfN(rapid.SampledFrom([]string{"a", "b", "$ROOT", "/srv/a"}), trees(depth-1), 0, 3).AsAny(), leaves())
}

// drawRules draws policies that act under a prefix.
func drawRules(t *rapid.T, prefix string, more ...string) *Rules {
	kinds := append(more, `canonical_json @`, `unordered_multiset @`, `unordered_set @`, `numeric_abs_tolerance @ {"abs":1}`, `timestamp @`, `redact @`,
		`generated_id @ {"pattern":"uuid","group":"g"}`, `line_endings @`, `stable_map @ {"map":{"old":"new"},"in_text":true}`,
		`path_canonical @ {"roots":[{"token":"$DATA","path":"/data"}]}`, `ignore `+prefix+`/**/b`, `exclude `+prefix+`/**/b`)
	var lines []string
	for _, kind := range rapid.SliceOfN(rapid.SampledFrom(kinds), 0, 6).Draw(t, "policies") {
		lines = append(lines, strings.Replace(kind, "@", prefix+rapid.SampledFrom([]string{"/**", "/*", "/**/a"}).Draw(t, "selector"), 1))
	}
	return rulesOf(strings.Join(lines, "\n"))
}

func TestNormalisingTwiceEqualsNormalisingOnce(t *testing.T) {
	placeholder := regexp.MustCompile(`\x00*<id:\d+>`)
	// The second time, nothing is escaped, and a placeholder that has no escape before it is read as an id.
	readBack := func(text string, _ []root) string {
		return placeholder.ReplaceAllStringFunc(text, func(found string) string {
			nuls, number, _ := strings.Cut(strings.TrimSuffix(found, ">"), "<id:")
			if n, _ := strconv.Atoi(number); len(nuls)%2 == 0 {
				return nuls + uuid(100+n)
			}
			return found
		})
	}
	rapid.Check(t, func(t *rapid.T) {
		rules := drawRules(t, "")
		once := rules.normalise(valued("a", trees(3).Draw(t, "value"))).plain()
		if twice := rules.normaliseWith(recordOf("a", once), readBack).plain(); !identical(once, twice) {
			t.Fatalf("once  %s\ntwice %s", exact.Marshal(once), exact.Marshal(twice))
		}
	})
}

func TestARecordEqualsItselfAndComparingChangesNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rules := drawRules(t, "", `timestamp @ {"tolerance_s":0.5,"epoch":true}`, `generated_id @`)
		source, target := valued("a", trees(3).Draw(t, "source")), valued("b", trees(3).Draw(t, "target"))
		// Compare would take its short cut.
		if all := differences("", rules.normalise(source), rules.normalise(source)); all != nil {
			t.Fatalf("it differs from itself: %+v", all)
		}
		before := exact.Digest([]any{source.Probes, target.Probes})
		first := exact.Digest(rules.Compare(source, target))
		if exact.Digest([]any{source.Probes, target.Probes}) != before || exact.Digest(rules.Compare(source, target)) != first {
			t.Fatal("comparing changed a record, or gave another result")
		}
	})
}

// mutate changes one leaf or empty container, and returns its path.
func mutate(t *rapid.T, value any) (mutant any, path string) {
	if list := as[[]any](value); len(list) > 0 {
		i, list := rapid.IntRange(0, len(list)-1).Draw(t, "index"), slices.Clone(list)
		list[i], path = mutate(t, list[i])
		return list, index(i) + path
	}
	if object := as[map[string]any](value); object["a"] != nil {
		object = as[map[string]any](parse(asText(object)))
		object["a"], path = mutate(t, object["a"])
		return object, "/a" + path
	}
	return leaves().Filter(func(leaf any) bool { return !identical(leaf, value) }).Draw(t, "leaf"), ""
}

func TestAChangedLeafOutsideEveryPolicyDiverges(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rules, covered, free := drawRules(t, "/covered", `generated_id @`), trees(2).Draw(t, "covered"), trees(3).Draw(t, "free")
		mutant, path := mutate(t, free)
		got := rules.Compare(valued("a", map[string]any{"covered": covered, "free": free}), valued("a", map[string]any{"covered": covered, "free": mutant}))
		if got.Mandatory != 1 || got.Divergences[0].Path != "/r/value/free"+path {
			t.Fatalf("changed %s, got %+v", path, got)
		}
	})
}

func TestUnorderedListsAgreeExactlyWhenTheirItemsCanBePaired(t *testing.T) {
	rules := rulesOf("unordered_multiset /\nnumeric_abs_tolerance /* {\"abs\":2}")
	rapid.Check(t, func(t *rapid.T) {
		numbers := rapid.SliceOfN(rapid.IntRange(6, 14), 5, 5)
		a, b := numbers.Draw(t, "a"), numbers.Draw(t, "b")
		x, _ := json.Marshal(a)
		y, _ := json.Marshal(b)
		// On a line, pairing in numeric order is the best that can be done.
		want := slices.EqualFunc(slices.Sorted(slices.Values(a)), slices.Sorted(slices.Values(b)), func(m, n int) bool { return max(m-n, n-m) <= 2 })
		if got := rules.Compare(valued("a", parse(string(x))), valued("b", parse(string(y)))); (got.Mandatory == 0) != want {
			t.Fatalf("got %+v", got)
		}
	})
}
