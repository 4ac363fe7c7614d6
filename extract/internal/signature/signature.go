// Package signature finds the lists of parameters that a call may have to fit.
package signature

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/infer"
	"github.com/hc/hc/extract/internal/library"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/types"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/schema"
)

// Reader finds the signatures of values.
type Reader struct{ *infer.Evaluator }

// With returns a reader that asks an evaluator.
func With(e *infer.Evaluator) Reader { return Reader{e} }

// Signature is one list of parameters that a call may have to fit.
type Signature struct {
	// Params leaves out the receiver.
	Params []world.Param
	// Implicit is 1 when the call passes a receiver for which there is no parameter.
	Implicit int
	// Definition is the def, or the class whose constructor is generated.
	Definition world.Place
	// Func is nil for a generated constructor.
	Func *world.Function
	// Class is set when the call constructs it.
	Class *world.Class
	// Raises is the exception for arguments that do not fit, unless that is TypeError.
	Raises string
}

// Signatures returns the ways to call a value, with the reason why there may be others or "".
func (e Reader) Signatures(callee *types.Type) (signatures []Signature, open schema.OpeningKind) {
	if !e.Stack.Descend() {
		return nil, schema.OpenCallee
	}
	defer e.Stack.Ascend()
	for _, each := range e.Concrete(callee).OrUnknown().Alternatives() {
		var more []Signature
		var reason schema.OpeningKind
		switch {
		case each.Kind == types.FunctionObject:
			more, reason = e.functionSignatures(each)
		case each.Kind == types.ClassObject:
			more, reason = e.classSignatures(each)
		case each.IsPlaceholder() || each.Kind == types.ModuleObject && callee.Kind == types.Union:
		case each.Kind == types.Instance && e.Libraries.AnswersAnyName(each.Class):
			reason = schema.OpenCallee
		case each.Kind == types.Instance && e.Classes.ClassHas(each.Class, "__call__"):
			more, reason = e.Signatures(e.Members.Attribute(each, "__call__"))
		case each.Kind == types.Instance && callee.Kind == types.Union && each.Class.File.Name == "builtins":
			// A constant is not the alternative that is called.
		default:
			reason = schema.OpenCallee
		}
		if open = cmp.Or(open, reason); signatures == nil {
			signatures = more
		} else {
			signatures = append(signatures, more...)
		}
	}
	return signatures, open
}

func (e Reader) functionSignatures(callee *types.Type) (signatures []Signature, open schema.OpeningKind) {
	fn := callee.Func
	if callee.Has(types.AnyArguments) || e.IsThorough() && defaultsPatched(fn.File) {
		return nil, schema.OpenWrapped
	}
	definitions := []*world.Function{fn}
	if world.IsOverload(fn.File, fn.Node) && len(fn.Overloads) > 0 {
		definitions = nil
		for _, node := range fn.Overloads {
			definitions = append(definitions, fn.File.FunctionAt(node))
		}
	}
	source, known := e.behindStub(fn)
	if source != nil {
		definitions = append(definitions, source)
	} else if !known {
		open = schema.OpenWrapped
	}
	signatures = make([]Signature, 0, len(definitions))
	for _, definition := range definitions {
		signature := Signature{Params: definition.Params, Definition: definition.Place, Func: definition}
		if last := len(signature.Params) - 1; world.IsRuntimeOnly(fn.File, definition.Node) && last >= 0 && signature.Params[last].Kind == syntax.ParamVarKeywords && listsKeywords(definitions[0]) && !e.mayReceiveKeywords(callee.Inner) {
			signature.Params = signature.Params[:last]
		}
		switch first := signature.Params; {
		case callee.Inner == nil || len(first) > 0 && first[0].Kind == syntax.ParamVarArgs:
		case len(first) > 0 && first[0].Kind <= syntax.ParamNormal:
			signature.Params = first[1:]
		default:
			signature.Implicit = 1
		}
		if e.IsThorough() {
			signature.Params = withRenamed(signature.Params, e.Decorators.RenamedKeywords(definition, definition == source))
			signature.Params = withRenamed(signature.Params, e.Libraries.OmittedKeywords(definition))
		}
		signatures = append(signatures, signature)
	}
	return signatures, open
}

// withRenamed lets a call use any of the names, in the place of any other.
func withRenamed(params []world.Param, names []string) []world.Param {
	for _, name := range names {
		params = slices.Clone(params)
		if i := slices.IndexFunc(params, func(p world.Param) bool { return p.Name == name }); i >= 0 {
			params[i].Required = false
			continue
		}
		end := len(params)
		if end > 0 && params[end-1].Kind == syntax.ParamVarKeywords {
			end--
		}
		params = slices.Insert(params, end, world.Param{Name: name, Kind: syntax.ParamKeywordOnly})
	}
	return params
}

// listsKeywords reports whether a stub spells out the keywords that the real function takes as **kwargs and hands on.
func listsKeywords(stub *world.Function) bool {
	return !world.IsRuntimeOnly(stub.File, stub.Node) && stub.ParamOf(syntax.ParamKeywordOnly) != "" &&
		!slices.Contains(library.Known().Functions.AnyKeyword, world.TopOf(stub.File.Name))
}

// mayReceiveKeywords reports whether a receiver's class overrides a private method of the standard library with one
// that takes **kwargs. What a public method hands on may end there.
func (e Reader) mayReceiveKeywords(receiver *types.Type) bool {
	if receiver == nil || receiver.Class == nil {
		return false
	}
	order := e.Classes.Order(receiver.Class)
	for i, c := range order {
		if c.IsGap() || c.File.Origin == schema.InStdlib {
			continue
		}
		for name := range c.Own() {
			if !strings.HasPrefix(name, "_") || strings.HasPrefix(name, "__") || e.Classes.OwnerIn(order[i+1:], name) == nil {
				continue
			}
			if method := e.Classes.Method(c, name); method != nil && method.ParamOf(syntax.ParamVarKeywords) != "" {
				return true
			}
		}
	}
	return false
}

// behindStub returns the source of a function that an installed stub declares, which may take more than the stub says.
func (e Reader) behindStub(fn *world.Function) (source *world.Function, known bool) {
	if !e.IsThorough() || !fn.File.Stub {
		return nil, true
	}
	twin := e.World.Twin(fn.File)
	if twin == nil || twin.File == nil {
		return nil, true
	}
	var value *types.Type
	if fn.Class == nil && twin.Module.Own(fn.Name) != nil {
		value = With(e.Quick()).Modules.Global(twin, fn.Name)
	} else if fn.Class != nil {
		if class := twin.ClassNamed(fn.Class.Scope.Qualname); class != nil && class.Own()[fn.Name] != nil && class.Own()[fn.Name].Symbol != nil {
			value = With(e.Quick()).Members.ClassValue(class, class.Own()[fn.Name])
		}
	}
	if value == nil || value.Kind == types.FunctionObject && value.Func == fn {
		return nil, true
	}
	if value.Kind == types.FunctionObject && !value.Has(types.AnyArguments) {
		return value.Func, true
	}
	// Behind a decorator that cannot be followed, the def itself is the best witness.
	if definition := e.Decorators.Definition(fn); definition != fn {
		return definition, true
	}
	return nil, value.Kind == types.Unknown
}

// defaultsPatched reports whether a file gives some function or namedtuple defaults after the fact.
func defaultsPatched(f *world.File) bool {
	return !f.Stub && len(f.Writes().ByName["__defaults__"])+len(f.Writes().ByName["__kwdefaults__"]) > 0
}

// MostPositionals returns how many arguments can be passed by position.
func (s Signature) MostPositionals() (limit int, unlimited bool) {
	for _, param := range s.Params {
		if param.Kind <= syntax.ParamNormal {
			limit++
		}
		unlimited = unlimited || param.Kind == syntax.ParamVarArgs
	}
	return limit, unlimited
}

// Accepts reports whether the arguments fit, whatever their values.
func (s Signature) Accepts(arguments []infer.Argument) bool {
	return s.Implicit == 0 && infer.Pair(s.Params, arguments, nil)
}
