package literals

import (
	"encoding/json"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/hc/hc/engine/internal/assure/exact"
	"github.com/hc/hc/extract/observe"
)

var (
	number = regexp.MustCompile(`-?\b(?:0[xXbBoO][\da-fA-F_]+|\d[\d_]*(?:\.\d+)?(?:[eE][-+]?\d+)?)`)
	quoted = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'`)
	// The programs run with no sandbox, so they are not handed a path, an address or an option that they happen to mention.
	// Compiling it takes milliseconds, which every start of hc would pay.
	plainWords = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[\pL\pN_][\pL\pN_ +#%-]{0,63}$`) })
)

// scan returns a line's distinct literals. A number counts inside a string too, as in a piece of SQL.
func scan(text string) (line Line) {
	// Inputs are recorded and exported.
	if !strings.ContainsAny(text, `0123456789"'`) || observe.Redact(text, nil) != text {
		return nil
	}
	add := func(value any) {
		if !slices.Contains(line, value) {
			line = append(line, value)
		}
	}
	for _, spelled := range number.FindAllString(text, -1) {
		if n, ok := parseNumber(spelled); ok {
			add(n)
		}
	}
	for _, spelled := range quoted.FindAllString(text, -1) {
		if inner := spelled[1 : len(spelled)-1]; plainWords().MatchString(inner) {
			add(inner)
		}
	}
	return line
}

func parseNumber(spelled string) (_ json.Number, ok bool) {
	spelled = strings.ReplaceAll(spelled, "_", "")
	for _, base := range []int{10, 0} {
		if n, ok := new(big.Int).SetString(spelled, base); ok {
			return json.Number(n.String()), true
		}
	}
	f, err := strconv.ParseFloat(spelled, 64)
	if err != nil {
		return "", false
	}
	n, err := exact.Number(strconv.FormatFloat(f, 'e', -1, 64))
	return n, err == nil
}
