package infer

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"
)

//go:embed libraries.toml
var librariesTOML string

// knowledge is libraries.toml, which explains each field.
type knowledge struct {
	Injected   []string
	Decorators struct {
		Transparent []string
		Properties  []string
		Fields      map[string]string
	}
	Functions struct {
		Fill, Opaque, Converts []string
		AnyKeyword             []string `toml:"any-keyword"`
		Attach                 []struct{ Method, Except string }
	}
	Aliases    map[string][]string
	ImportedAs map[string]string `toml:"imported-as"`
	Hooks      map[string]string
	Class      map[string]*classKnowledge
	Module     map[string]*moduleKnowledge
}

type classKnowledge struct {
	Closed      bool
	Anything    bool
	Reads       bool
	ReadsWhen   []string `toml:"reads-when-spread"`
	Bases       []string
	Members     []string
	Spelt       []string
	Templates   map[string]string
	OpenWhen    []string `toml:"open-when"`
	Attributes  map[string]string
	Results     map[string]string
	Keeps       []string
	Positional  bool
	Values      map[string]string
	Alike       string
	AlikeWith   []string `toml:"alike-with"`
	Keywords    string
	RenamesWhen []string `toml:"renames-when"`
	Lookups     []string
}

type moduleKnowledge struct{ Tables []string }

var library = sync.OnceValue(func() *knowledge {
	known := &knowledge{}
	if err := toml.NewDecoder(strings.NewReader(librariesTOML)).DisallowUnknownFields().Decode(known); err != nil {
		panic(fmt.Sprintf("libraries.toml: %v", err))
	}
	return known
})

// knownAncestors calls visit for each class of the order that libraries.toml describes, until it returns true.
func (e *Evaluator) knownAncestors(class *Class, visit func(c *Class, known *classKnowledge) bool) bool {
	return slices.ContainsFunc(e.Order(class), func(c *Class) bool { return c.Known != nil && visit(c, c.Known) })
}

// UsualAlias returns the module that is commonly imported under a short name, or "".
func UsualAlias(name string) string { return library().ImportedAs[name] }

// StartUpHook returns the installed module that makes a top-level name importable from a .pth file, or "".
func StartUpHook(name string) string { return library().Hooks[name] }
