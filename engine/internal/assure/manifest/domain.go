package manifest

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"math/big"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/hc/hc/engine/internal/assure/exact"
	"github.com/hc/hc/engine/internal/canon"
)

func (r *reader) domain(n canon.Node) Domain {
	defer r.blame("bad_input_domain")()
	r.need(n, "bad_input_domain").Only("kind", "delivery", "corpus", "finite")
	d := Domain{
		Kind:     r.choice(n.Get("kind"), "bad_input_domain", "", "corpus", "finite"),
		Delivery: r.choice(n.Get("delivery"), "bad_delivery", "", "stdin_json", "argv_json", "file_json", "http"),
		Corpus:   []Input{},
	}
	if finite := n.Get("finite"); d.Kind == "finite" {
		d.Finite = r.finite(finite)
	} else if finite.Value != nil {
		finite.Refuse(`needs "kind": "finite"`)
	}
	seen, members := idSet{}, d.Finite.size()
	for _, item := range n.Get("corpus").Items() {
		input := r.input(item, seen, d.Delivery)
		if number, _ := strconv.Atoi(strings.TrimPrefix(input.ID, "f-")); number > 0 && number <= members && input.ID == memberID(number) {
			r.refuse(item.Get("id"), "duplicate_input", "a member of the finite domain has the id %q", input.ID)
		}
		d.Corpus = append(d.Corpus, input)
	}
	if d.Kind == "corpus" && len(d.Corpus) == 0 {
		r.refuse(n.Get("corpus"), "empty_corpus", "needs at least one input")
	}
	return d
}

func (r *reader) input(n canon.Node, seen idSet, delivery string) Input {
	defer r.blame("bad_input")()
	name := r.newID(n.Only("id", "input", "initial_state").Get("id"), seen, "duplicate_input")
	value, isGiven := object(n)["input"]
	if !isGiven {
		n.Get("input").Refuse("is required")
	}
	if delivery == "http" {
		if _, err := InputRequests(value); err != nil {
			r.refuse(n.Get("input"), "bad_http_request", "%v", err)
		}
	}
	return Input{name, value, r.state(n.Get("initial_state"))}
}

func (r *reader) state(n canon.Node) *State {
	defer r.blame("bad_initial_state")()
	state, files := &State{}, n.Only("files", "sqlite").Get("files")
	for _, path := range keys(files) {
		if state.Files == nil {
			state.Files = map[string]File{}
		}
		state.Files[local(files.Get(path), path)] = file(files.Get(path))
	}
	if database := n.Get("sqlite").Only("path", "sql"); database.Value != nil {
		path := database.Get("path")
		state.SQLite = &Database{local(path, filled(path, "")), database.Get("sql").Texts()}
	}
	if state.Files == nil && state.SQLite == nil {
		return nil
	}
	return state
}

func local(n canon.Node, path string) string {
	path = strings.TrimPrefix(path, "$WORKSPACE/")
	if !filepath.IsLocal(path) || filepath.Clean(path) == "." || hasNUL(path) || strings.HasPrefix(path, "$WORKSPACE/") {
		n.Refuse("must be the path of a file inside the workspace")
	}
	return path
}

func file(n canon.Node) File {
	if text, ok := n.Value.(string); ok {
		return File(text)
	}
	members, _ := n.Value.(map[string]any)
	encoded, ok := members["base64"].(string)
	data, err := base64.StdEncoding.DecodeString(encoded)
	if !ok || err != nil || len(members) > 1 {
		n.Refuse(`must be text, or {"base64": "..."} with valid base64`)
	}
	return data
}

func (r *reader) finite(n canon.Node) *Finite {
	defer r.blame("bad_finite_domain")()
	parameters, finite := n.Only("parameters").Get("parameters"), &Finite{map[string]any{}}
	for _, name := range keys(parameters) {
		parameter := parameters.Get(name)
		if _, isRange := parameter.Value.(map[string]any); isRange {
			finite.Parameters[name] = params(parameter, "range")
		} else {
			finite.Parameters[name] = distinctScalars(parameter)
		}
		if size, _ := axis(finite.Parameters[name]); size.Sign() <= 0 {
			parameter.Refuse(`must be a list of values, or {"range": [low, high]} with whole numbers and low <= high`)
		}
	}
	if len(finite.Parameters) == 0 || len(finite.Parameters) > maxListItems {
		parameters.Refuse("must name 1 to %d parameters", maxListItems)
	}
	return finite
}

func distinctScalars(n canon.Node) any {
	seen := map[any]bool{}
	for _, item := range n.Items() {
		switch item.Value.(type) {
		case []any, map[string]any:
			item.Refuse("must be a number, a string, true, false or null")
		default:
			if seen[item.Value] {
				item.Refuse("%.60s is listed twice", exact.Marshal(item.Value))
			}
			seen[item.Value] = true
		}
	}
	return n.Value
}

// axis returns how many values a parameter has, and a way to get each. The size of a bad one is not positive.
func axis(parameter any) (*big.Int, func(index int) any) {
	if values, ok := parameter.([]any); ok {
		return big.NewInt(int64(len(values))), func(index int) any { return values[index] }
	}
	members, _ := parameter.(map[string]any)
	written, _ := members["range"].([]any)
	var bounds []*big.Int
	for _, each := range written {
		if number, ok := each.(json.Number); ok && exact.IsInteger(number) {
			bounds = append(bounds, exact.Rat(number).Num())
		}
	}
	size := new(big.Int)
	if len(written) != 2 || len(bounds) != 2 {
		return size, nil
	}
	return size.Sub(bounds[1], bounds[0]).Add(size, big.NewInt(1)), func(index int) any {
		return json.Number(new(big.Int).Add(bounds[0], big.NewInt(int64(index))).String())
	}
}

func (f *Finite) size() int {
	if f == nil {
		return 0
	}
	product, most := big.NewInt(1), big.NewInt(math.MaxInt)
	for _, parameter := range f.Parameters {
		if size, _ := axis(parameter); product.Mul(product, size).CmpAbs(most) > 0 {
			return math.MaxInt
		}
	}
	return int(product.Int64())
}

// MemberCount returns the size of the finite domain, or 0; it stops growing at math.MaxInt.
func (m *Manifest) MemberCount() int { return m.Domain.Finite.size() }

// Members returns the finite domain, or nothing if it is larger than Budgets.FiniteMaxMembers. Callers share it.
func (m *Manifest) Members() []Input { return m.derive().members() }

func (m *Manifest) enumerate() []Input {
	total := m.MemberCount()
	if total == 0 || total > m.Budgets.FiniteMaxMembers {
		return nil
	}
	members, values := make([]Input, total), make([]map[string]any, total)
	for i := range members {
		values[i] = map[string]any{}
		members[i] = Input{ID: memberID(i + 1), Value: values[i]}
	}
	stride := total
	for _, name := range slices.Sorted(maps.Keys(m.Domain.Finite.Parameters)) {
		count, at := axis(m.Domain.Finite.Parameters[name])
		size := int(count.Int64())
		stride /= size
		for i, value := range values {
			value[name] = at(i / stride % size)
		}
	}
	return members
}

func memberID(number int) string { return fmt.Sprintf("f-%04d", number) }
