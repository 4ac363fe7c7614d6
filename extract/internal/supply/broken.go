package supply

import (
	"slices"

	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/types"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/schema"
)

// BrokenFile returns a damaged statement that defines or stores a name on a class or object that cannot be told.
func (e Finder) BrokenFile(name string) Supplier {
	for _, f := range e.World.ProjectFilesWith(python.Stranded, name) {
		for _, damage := range f.Damage {
			if slices.Contains(damage.Members, name) {
				return ByCode(schema.ByBrokenFile, f.At(damage.Node))
			}
		}
	}
	return Supplier{}
}

// BrokenFields returns a damaged statement that may declare a field, and so a parameter, of a class that is called.
func (e Finder) BrokenFields(callee *types.Type) Supplier {
	for _, each := range callee.Alternatives() {
		if each.Kind != types.ClassObject {
			continue
		}
		for _, class := range e.Classes.Order(each.Class) {
			if class.IsGap() || class.Scope == nil {
				continue
			}
			for _, damage := range class.File.Damage {
				if class.File.ScopeAt(damage.Node) == class.Scope {
					return ByCode(schema.ByBrokenFile, class.File.At(damage.Node))
				}
			}
			if class.Own()["__init__"] != nil {
				break
			}
		}
	}
	return Supplier{}
}

// Python2 returns the statement that shows a file to be for Python 2, if that version may have what a lookup missed.
func Python2(f *world.File, kind schema.MissKind, name string, onModule bool) Supplier {
	i := slices.IndexFunc(f.Damage, func(d syntax.Damage) bool { return d.Python2 })
	// Its standard library had other modules and signatures, and its imports were relative.
	explained := i >= 0
	switch {
	case !explained:
	case kind == schema.MissName:
		// `except Error, name:` bound the name, and a list comprehension's variable outlived it.
		explained = slices.Contains(python2Builtins, name) || f.Mentions(", "+name+":") || f.Mentions(","+name+":") || slices.ContainsFunc(f.Scopes, func(s *python.Scope) bool {
			return s.Kind == python.ComprehensionScope && s.Own(name) != nil
		})
	case kind == schema.MissAttribute:
		explained = onModule || slices.Contains(python2Attributes, name)
	}
	if !explained {
		return Supplier{}
	}
	return ByCode(schema.ByPython2, f.At(f.Damage[i].Node))
}

var python2Builtins = []string{
	"StandardError", "apply", "basestring", "buffer", "cmp", "coerce", "execfile", "file", "intern", "long", "raw_input",
	"reduce", "reload", "unichr", "unicode", "xrange",
}

// The methods of a list are among these because range, map, zip and dict.keys gave lists.
var python2Attributes = []string{
	"has_key", "iteritems", "iterkeys", "itervalues", "viewitems", "viewkeys", "viewvalues", "next", "message", "decode", "encode", "format",
	"xreadlines", "func_name", "func_code", "func_defaults", "func_doc", "func_globals", "func_closure", "func_dict", "im_class", "im_func",
	"im_self", "getchildren", "getiterator", "isAlive", "tostring", "fromstring", "assertEquals", "assertNotEquals", "assertItemsEqual",
	"assertRaisesRegexp", "assertRegexpMatches", "assert_", "failIf", "failUnless", "readfp",
	"append", "count", "extend", "index", "insert", "pop", "remove", "reverse", "sort",
}
