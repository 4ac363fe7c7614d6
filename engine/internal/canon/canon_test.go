package canon

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"strings"
	"testing"
	"unicode/utf8"
)

func canonicalOf(text string) (string, error) {
	tree, err := Parse([]byte(text))
	if err != nil {
		return "", err
	}
	out, err := Marshal(tree)
	return string(out), err
}

func TestInvarasFirstLink(t *testing.T) {
	text, err := Marshal(struct {
		T Float  `json:"t"`
		A string `json:"a"`
	}{1700000000, "é<\n"})
	link := fmt.Sprintf("%x", sha256.Sum256(append([]byte(strings.Repeat("0", 64)), text...)))
	if err != nil || link != "f93e286c83e1e80f574aabbe9d2c617701b9bdaad894c596ffcea908d87ff4fd" {
		t.Errorf("%s gives %s, %v", text, link, err)
	}
}

func TestNumbers(t *testing.T) {
	const given = `[0, -0, -0.0, 1.50, 1E2, 0.0001, 0.00001, 9999999999999998.0, 1e16, 5e-324, 123456789012345678901234567890]`
	const want = `[0,0,-0.0,1.5,100.0,0.0001,1e-05,9999999999999998.0,1e+16,5e-324,123456789012345678901234567890]`
	if got, err := canonicalOf(given); got != want {
		t.Errorf("got %s, %v", got, err)
	}
	for _, number := range []any{math.NaN(), math.Inf(1), json.Number("1e999")} {
		if text, err := Marshal(number); err == nil {
			t.Errorf("%v was written as %s", number, text)
		}
	}
}

func randomText(r *rand.Rand) string {
	odd, runes := []rune("\"\\/<&\x7f\u2028\uffff\U00010000é"), make([]rune, r.IntN(5))
	for i := range runes {
		runes[i] = []rune{r.Int32N(128), odd[r.IntN(len(odd))], r.Int32N(utf8.MaxRune)}[r.IntN(3)]
	}
	return string(runes)
}

func randomValue(r *rand.Rand, depth int) any {
	if depth == 0 {
		return []any{
			nil, r.IntN(2) == 0, r.Int64() - r.Int64(), randomText(r),
			json.Number(fmt.Sprintf("%.20e", math.Float64frombits(r.Uint64()&^(1<<52)))),
			json.Number(fmt.Sprintf("%de%d", r.IntN(1000), r.IntN(40)-20)),
		}[r.IntN(6)]
	}
	items, members := []any{}, map[string]any{}
	for range r.IntN(5) {
		items, members[randomText(r)] = append(items, randomValue(r, r.IntN(depth))), randomValue(r, r.IntN(depth))
	}
	return []any{items, members}
}

func TestRandomDocumentsAreWrittenAsCPythonWritesThem(t *testing.T) {
	python, err := exec.LookPath(cmp.Or(os.Getenv("HC_TEST_PYTHON"), "python3"))
	if err != nil && os.Getenv("CI") == "true" {
		t.Fatal(err)
	} else if err != nil {
		t.Skip(err)
	}
	r, documents := rand.New(rand.NewPCG(1, 2)), make([]string, 3000)
	for i := range documents {
		text, _ := json.Marshal(randomValue(r, 3))
		documents[i] = string(text)
	}
	command := exec.Command(python, "-c", `import json, sys
for line in sys.stdin.buffer:
    sys.stdout.buffer.write(json.dumps(json.loads(line), sort_keys=True, separators=(",", ":"), ensure_ascii=False).encode() + b"\n")`)
	command.Stdin = strings.NewReader(strings.Join(documents, "\n"))
	out, err := command.Output()
	lines := strings.Split(string(out), "\n")
	if err != nil || len(lines) != len(documents)+1 {
		t.Fatalf("%d lines, %v", len(lines), err)
	}
	for i, document := range documents {
		if got, err := canonicalOf(document); got != lines[i] {
			t.Fatalf("%s\ngives  %s, %v\nPython %s", document, got, err, lines[i])
		}
	}
}

func TestFaultsHaveAPosition(t *testing.T) {
	for text, want := range map[string]string{
		"":                          "line 1, column 1",
		"{\r\n  \"é\": 1,\r\n}":     "line 3, column 1",
		`{"é": tru}`:                "line 1, column 10",
		`{} {}`:                     "line 1, column 4",
		"{\"a\": 1,\n \"a\": 2}":    `line 2, column 2: the key "a" is repeated`,
		"\"caf\xe9\"":               "line 1, column 5: not UTF-8",
		"\uFEFF\"caf\xe9\"":         "line 1, column 5: not UTF-8",
		strings.Repeat("[", 20_000): "line 1",
		strings.Repeat("[", maxDepth+1) + strings.Repeat("]", maxDepth+1): "nested deeper",
	} {
		decoded, err := Text([]byte(text))
		if err == nil {
			_, err = Parse(decoded)
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q gives %v, want %s", text, err, want)
		}
	}
}

func FuzzCanonicalFormIsAFixedPoint(f *testing.F) {
	for _, seed := range []string{`{"b": [1.0, -0, 1e-7], "a": "\u00e9\ud83d\ude00\u0000"}`, `"\ud800"`, `[`, `{"a":1,"a":2}`} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		once, err := canonicalOf(string(text))
		if err != nil {
			return
		}
		if twice, err := canonicalOf(once); twice != once || !json.Valid(text) || bytes.ContainsAny([]byte(once), "\n\x00") {
			t.Errorf("%q gives %q, and then %q, %v", text, once, twice, err)
		}
	})
}
