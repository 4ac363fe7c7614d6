package infer

import (
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/types"
	"github.com/hc/hc/extract/internal/world"
)

// Argument is one argument of a call: an expression, or a value that no expression spells.
type Argument struct {
	world.Place
	Keyword          string
	Star, DoubleStar bool
	value            *types.Type
}

// Arguments returns the arguments of a Call node.
func Arguments(f *world.File, call syntax.ID) []Argument {
	nodes := f.Kids(call)[1:]
	arguments := make([]Argument, len(nodes))
	for i, node := range nodes {
		arguments[i] = Argument{Place: world.Place{File: f, Node: node}, Star: f.Kind(node) == syntax.Starred, DoubleStar: f.Kind(node) == syntax.DoubleStarred}
		if f.Kind(node) == syntax.Keyword {
			arguments[i].Keyword, arguments[i].Node = f.Text(f.Kid(node, 0)), f.Kid(node, 1)
		}
	}
	return arguments
}

// ArgumentValue returns the value of an argument.
func (e *Evaluator) ArgumentValue(a Argument) *types.Type {
	switch {
	case a.value != nil:
		return a.value
	case a.Star || a.DoubleStar:
		return types.Anything
	default:
		return e.Value(a.File, a.Node)
	}
}

// Pair calls visit with each argument and the parameter that receives it. It reports whether all
// arguments found a place and all required parameters a value.
func Pair(params []world.Param, arguments []Argument, visit func(world.Param, Argument)) bool {
	var filled uint64
	next, complete, star, doubleStar := 0, true, false, false
	for _, argument := range arguments {
		target := -1
		switch {
		case argument.Star || argument.DoubleStar:
			star, doubleStar = star || argument.Star, doubleStar || argument.DoubleStar
			continue
		case argument.Keyword != "":
			target = KeywordTarget(params, argument.Keyword)
		case next < len(params) && params[next].Kind <= syntax.ParamVarArgs:
			if target = next; params[next].Kind != syntax.ParamVarArgs {
				next++
			}
		}
		if target < 0 {
			complete = false
			continue
		}
		if kind := params[target].Kind; kind != syntax.ParamVarArgs && kind != syntax.ParamVarKeywords && target < 64 {
			complete = complete && filled&(1<<target) == 0
			filled |= 1 << target
		}
		if visit != nil && (!star || argument.Keyword != "") {
			visit(params[target], argument)
		}
	}
	for i, param := range params[:min(len(params), 64)] {
		spread := star && param.Kind != syntax.ParamKeywordOnly || doubleStar && param.Kind != syntax.ParamPositionalOnly
		if param.Required && filled&(1<<i) == 0 && !spread {
			complete = false
		}
	}
	return complete
}

func KeywordTarget(params []world.Param, keyword string) int {
	for i, param := range params {
		if param.Kind == syntax.ParamVarKeywords || param.Name == keyword && (param.Kind == syntax.ParamNormal || param.Kind == syntax.ParamKeywordOnly) {
			return i
		}
	}
	return -1
}
