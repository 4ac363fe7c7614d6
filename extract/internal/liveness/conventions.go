package liveness

import (
	_ "embed"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"

	"github.com/hc/hc/extract/internal/world"
)

//go:embed conventions.toml
var conventionsText string

// knowledge is conventions.toml, which explains the fields.
type knowledge struct {
	Tests, Unread, Prose, Manifests pathPattern
	LoadedByDjango                  pathPattern `toml:"loaded_by_django"`
	AroundTests                     namePattern `toml:"around_tests"`
	RenamingDecorators              namePattern `toml:"renaming_decorators"`
	KeepNothing                     namePattern `toml:"keep_nothing"`
	AnnotationReaders               []string    `toml:"annotation_readers"`
	Runners                         namePattern
	Documents                       namePattern
	InertDecorators                 namePattern `toml:"inert_decorators"`
	InertCallees                    namePattern `toml:"inert_callees"`
	Loaders                         namePattern
	LookUpOne                       namePattern  `toml:"look_up_one"`
	LookUpAll                       namePattern  `toml:"look_up_all"`
	OwnGlobals                      namePattern  `toml:"own_globals"`
	PlainBases                      namePattern  `toml:"plain_bases"`
	RecordBases                     namePattern  `toml:"record_bases"`
	Conventions                     []convention `toml:"convention"`
}

type convention struct {
	Of, Kind   string
	Path       pathPattern
	Name, Base namePattern
}

var known = sync.OnceValue(func() *knowledge {
	k := &knowledge{}
	if err := toml.NewDecoder(strings.NewReader(conventionsText)).DisallowUnknownFields().Decode(k); err != nil {
		panic(err)
	}
	return k
})

// pathPattern and namePattern match everything when they are left out.
type (
	pathPattern struct{ expression *regexp.Regexp }
	namePattern struct{ expression *regexp.Regexp }
)

func (p *pathPattern) UnmarshalText(text []byte) (err error) {
	p.expression, err = regexp.Compile(string(text))
	return err
}

func (p pathPattern) matches(rel string) bool {
	return p.expression == nil || p.expression.MatchString("/"+rel)
}

func (p *namePattern) UnmarshalText(text []byte) (err error) {
	p.expression, err = regexp.Compile("^(?:" + strings.ReplaceAll(string(text), "\n", "") + ")$")
	return err
}

func (p namePattern) matches(name string) bool {
	return p.expression == nil || p.expression.MatchString(name)
}

// conventionOf names the first convention that a definition fits, or "". The order is that of its class.
func conventionOf(d *definition, order []*world.Class) string {
	for _, c := range d.source.conventions {
		if (c.Kind == "" || c.Kind == string(d.Kind)) && c.Name.matches(d.Name) &&
			(c.Base.expression == nil || slices.ContainsFunc(order, func(each *world.Class) bool { return c.Base.matches(each.Qualname) })) {
			return c.Of
		}
	}
	return ""
}
