package signature

import (
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/infer"
	"github.com/hc/hc/extract/internal/memo"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/types"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/python"
)

// passedOn is what a function's *args and **kwargs can really take, given where it hands them.
type passedOn struct {
	anyKeyword bool
	keywords   []string
	// positionals is -1 for any number.
	positionals int
}

// Through returns a signature with *args and **kwargs replaced by what the callees that get them accept.
func (e Reader) Through(s Signature) Signature {
	if s.Func == nil || s.Func.ParamOf(syntax.ParamVarArgs) == "" && s.Func.ParamOf(syntax.ParamVarKeywords) == "" {
		return s
	}
	fn := s.Func
	cell := memo.In[infer.Cell[passedOn]](&fn.Signatures).For(e.Evaluator)
	taken := memo.Get(e.Stack, cell, &passedOn{anyKeyword: true, positionals: -1}, func() *passedOn {
		p := &passedOn{anyKeyword: true, positionals: -1}
		if !fn.File.Stub {
			p.positionals = e.positionalsTaken(fn)
		}
		if keywords, listed := e.Libraries.Keywords(fn); listed {
			p.keywords, p.anyKeyword = keywords, false
		} else if !fn.File.Stub {
			p.keywords, p.anyKeyword = e.keywordsTaken(fn)
		}
		return p
	})
	var params []world.Param
	for _, param := range s.Params {
		switch {
		case param.Kind == syntax.ParamVarArgs && taken.positionals >= 0 && (fn.Class == nil || fn.Params[0].Kind != syntax.ParamVarArgs):
			for range taken.positionals {
				params = append(params, world.Param{Name: "*" + param.Name, Kind: syntax.ParamPositionalOnly})
			}
		case param.Kind == syntax.ParamVarKeywords && !taken.anyKeyword:
			for _, keyword := range taken.keywords {
				if infer.KeywordTarget(params, keyword) < 0 {
					params = append(params, world.Param{Name: keyword, Kind: syntax.ParamKeywordOnly})
				}
			}
		default:
			params = append(params, param)
		}
	}
	s.Params = params
	return s
}

// targets returns the signatures of the call to which a use of *args or **kwargs is spread; ok is false if there may be others.
func (e Reader) targets(f *world.File, call syntax.ID) (signatures []Signature, ok bool) {
	if f.Kind(call) != syntax.Call || !isCertain(f, call) {
		return nil, false
	}
	signatures, open := e.Signatures(e.Value(f, f.Kid(call, 0)))
	if open != "" || len(signatures) == 0 || e.AwaitsHost(f, call) {
		return nil, false
	}
	for i, signature := range signatures {
		signatures[i] = e.Through(signature)
	}
	return signatures, true
}

// isCertain reports whether a call is made on every run of its function, with no handler around it.
func isCertain(f *world.File, call syntax.ID) bool {
	scope := f.ScopeAt(call)
	for node := call; node != scope.Node; node = f.Parent(node) {
		switch f.Kind(node) {
		case syntax.If, syntax.IfExp, syntax.BoolOp, syntax.For, syntax.While, syntax.Handler, syntax.Case:
			return false
		case syntax.Try:
			if f.Kid(node, 1) != syntax.None {
				return false
			}
		default:
		}
	}
	return !slices.ContainsFunc(scope.Returns, func(statement syntax.ID) bool { return f.Nodes[statement].End <= f.Nodes[call].Start })
}

// AwaitsHost reports whether a call goes through super() to object, in a class that nothing instantiates:
// a mixin, whose host will put another class in between.
func (e Reader) AwaitsHost(f *world.File, call syntax.ID) bool {
	callee := f.Kid(call, 0)
	if !e.IsThorough() || f.Kind(callee) != syntax.Attribute {
		return false
	}
	receiver := e.Value(f, f.Kid(callee, 0))
	if receiver.Kind != types.Super {
		return false
	}
	owner := e.Classes.Owner(receiver, python.LastName(f.Tree, callee))
	return owner == nil || owner.Qualname == "builtins.object" && !e.Search.Constructed(receiver.Class)
}

func (e Reader) keywordsTaken(fn *world.Function) (keywords []string, anyKeyword bool) {
	f, name := fn.File, fn.ParamOf(syntax.ParamVarKeywords)
	if name == "" {
		return nil, true
	}
	spread := false
	for _, use := range fn.Uses(name) {
		if leavesWhole(fn, use) {
			continue
		}
		if f.Kind(f.Parent(use)) != syntax.DoubleStarred {
			keyword, ok := keywordUse(f, use)
			if !ok {
				return nil, true
			}
			keywords = append(keywords, keyword)
			continue
		}
		signatures, ok := e.targets(f, f.Parent(f.Parent(use)))
		if !ok {
			return nil, true
		}
		spread = true
		for _, signature := range signatures {
			for _, param := range signature.Params {
				if param.Kind == syntax.ParamVarKeywords {
					return nil, true
				}
				if param.Kind == syntax.ParamNormal || param.Kind == syntax.ParamKeywordOnly {
					keywords = append(keywords, param.Name)
				}
			}
		}
	}
	return keywords, !spread
}

// leavesWhole reports whether a use of **kwargs copies it, or keeps it in an attribute from which nothing removes a key.
func leavesWhole(fn *world.Function, use syntax.ID) bool {
	f := fn.File
	parent := f.Parent(use)
	if f.Kind(parent) != syntax.Assign {
		return python.CalleeName(f.Tree, parent) == "dict" || f.Kind(parent) == syntax.Attribute && python.LastName(f.Tree, parent) == "copy"
	}
	target := f.Kid(parent, 0)
	if len(f.Kids(parent)) != 2 || f.Kind(target) != syntax.Attribute || f.Text(f.Kid(target, 0)) != "self" {
		return false
	}
	// A subclass in another file may take keys from a public attribute, in any method that runs before they are handed on.
	name, exposed := python.LastName(f.Tree, target), false
	last := fn.Uses(f.Text(use))
	f.Walk(fn.Node, func(node syntax.ID) bool {
		exposed = exposed || f.Kind(node) == syntax.Call && f.Nodes[node].Start > f.Nodes[use].End && f.Nodes[node].End < f.Nodes[last[len(last)-1]].Start &&
			strings.Contains(f.Text(node), "self")
		return !exposed
	})
	return (!exposed || strings.HasPrefix(name, "_")) && !slices.ContainsFunc(f.Uses(name).Reads, func(read syntax.ID) bool {
		switch around := f.Parent(read); f.Kind(around) {
		case syntax.Attribute:
			return !slices.Contains([]string{"get", "items", "keys", "values", "copy"}, python.LastName(f.Tree, around))
		case syntax.Subscript:
			return f.Has(around, syntax.FlagDelete)
		default:
			return f.Kind(around) == syntax.Call || f.Kind(around) == syntax.Keyword || f.Kind(around) == syntax.Assign
		}
	})
}

// keywordUse returns the one key that a use of **kwargs reads, removes or sets.
func keywordUse(f *world.File, use syntax.ID) (keyword string, ok bool) {
	switch parent := f.Parent(use); f.Kind(parent) {
	case syntax.Subscript:
		return f.StringValue(f.Kid(parent, 1))
	case syntax.Comparison:
		return f.StringValue(f.Kid(f.Parent(parent), 0))
	case syntax.Attribute:
		if method := python.LastName(f.Tree, parent); method == "pop" || method == "get" || method == "setdefault" {
			return f.StringValue(f.Kid(f.Parent(parent), 1))
		}
	default:
	}
	return "", false
}

func (e Reader) positionalsTaken(fn *world.Function) int {
	f, name, most := fn.File, fn.ParamOf(syntax.ParamVarArgs), -1
	if name == "" {
		return -1
	}
	for _, use := range fn.Uses(name) {
		star := f.Parent(use)
		if f.Kind(star) != syntax.Starred {
			return -1
		}
		signatures, ok := e.targets(f, f.Parent(star))
		if !ok {
			return -1
		}
		before := 0
		for _, argument := range f.Kids(f.Parent(star))[1:] {
			if kind := f.Kind(argument); kind != syntax.Starred && kind != syntax.Keyword && kind != syntax.DoubleStarred {
				before++
			}
		}
		for _, signature := range signatures {
			limit, unlimited := signature.MostPositionals()
			if unlimited {
				return -1
			}
			most = max(most, limit-before, 0)
		}
	}
	return most
}
