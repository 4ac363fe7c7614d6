package exact

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"reflect"
	"strconv"
	"strings"
	"testing"

	"github.com/hc/hc/engine/internal/canon"
)

func TestNormalForms(t *testing.T) {
	for text, want := range map[string]string{
		`[1, 1.0, 1e0, 10E-1, -0, -0.0, 0e9]`:             `[1,1.0,1.0,1.0,0,0.0,0.0]`,
		`[1e400, -12.50e-400, 1e16, 1e15, 0.0001, 1e-5]`:  `[1.0e+400,-1.25e-399,1e+16,1000000000000000.0,0.0001,1e-05]`,
		`[0.10000000000000000001, 9007199254740993]`:      `[0.10000000000000000001,9007199254740993]`,
		` {"b": "\ud83d\ude00\\ud800<", "a": [{}, null]}`: `{"a":[{},null],"b":"😀\\ud800<"}`,
	} {
		if value, err := Parse([]byte(text)); err != nil || string(Marshal(value)) != want {
			t.Errorf("%s: got %s, %v", text, Marshal(value), err)
		}
	}
	if got := Delivered(map[string]any{"b": []any{1, "é, x"}, "a": struct{ N json.Number }{"1e400"}}); string(got) != `{"a": {"N": 1.0e+400}, "b": [1, "é, x"]}` {
		t.Errorf("delivered as %s", got)
	}
}

func TestRefusals(t *testing.T) {
	for _, text := range []string{
		``, `NaN`, `-Infinity`, `1 2`, `{"a": 1, "\u0061": 1}`, `1e10001`, `1e-10001`, `1e99999999999999999999`, `"\ud800"`, `"\udc00\ud800"`, "\"\xff\"",
		strings.Repeat("1", MaxDigits+1), "0." + strings.Repeat("1", MaxDigits+1), strings.Repeat("[", MaxDepth+1) + strings.Repeat("]", MaxDepth+1),
	} {
		if _, err := Parse([]byte(text)); err == nil {
			t.Errorf("%.40s was accepted", text)
		}
	}
}

func TestFloatsAreSpelledAsInCanon(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		number := random.NormFloat64() * math.Pow10(random.IntN(60)-30)
		want, _ := canon.Marshal(number)
		if got, err := Number(strconv.FormatFloat(number, 'E', -1, 64)); err != nil || string(got) != string(want) {
			t.Fatalf("got %s, want %s: %v", got, want, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{`-120.0500e-7`, `123456789012345678.9`, `{"a": [1, true, "\ud83d\ude00\n"], "": null}`} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		value, err := Parse(text)
		if err != nil {
			return
		}
		for _, written := range [][]byte{Marshal(value), Delivered(value)} {
			if again, err := Parse(written); err != nil || !reflect.DeepEqual(value, again) {
				t.Errorf("%q became %q: %v", text, written, err)
			}
		}
		original := json.Number(strings.TrimSpace(string(text)))
		if number, ok := value.(json.Number); ok && (Rat(number).Cmp(Rat(original)) != 0 || IsInteger(number) != IsInteger(original)) {
			t.Errorf("%s became %s", original, number)
		}
	})
}
