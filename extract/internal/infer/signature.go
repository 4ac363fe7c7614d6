package infer

import (
	"cmp"
	"slices"

	"github.com/hc/hc/extract/internal/syntax"
)

// Signature is one list of parameters that a call may have to fit.
type Signature struct {
	// Params leaves out the receiver.
	Params []Param
	// Implicit is 1 when the call passes a receiver for which there is no parameter.
	Implicit int
	// Definition is the def, or the class whose constructor is generated.
	Definition Place
	// Func is nil for a generated constructor.
	Func *Function
	// Class is set when the call constructs it.
	Class *Class
}

// Reasons why a callee's parameters are not known.
const (
	OpenCallee      = "unknown callee"
	OpenWrapped     = "decorated callee"
	OpenConstructor = "generated constructor"
)

// Signatures returns the ways to call a value, with the reason why there may be others or "".
func (e *Evaluator) Signatures(callee *Type) (signatures []Signature, open string) {
	if !e.Stack.Descend() {
		return nil, OpenCallee
	}
	defer e.Stack.Ascend()
	for _, each := range e.Concrete(callee).orUnknown().Alternatives() {
		var more []Signature
		reason := ""
		switch {
		case each.Kind == FunctionObject:
			more, reason = e.functionSignatures(each)
		case each.Kind == ClassObject:
			more, reason = e.classSignatures(each)
		case each.IsPlaceholder() || each.Kind == ModuleObject && callee.Kind == Union:
		case each.Kind == Instance && slices.Contains(e.libraryOpenings(each), OpenByDesign):
			reason = OpenCallee
		case each.Kind == Instance && e.ClassHas(each.Class, "__call__"):
			more, reason = e.Signatures(e.Attribute(each, "__call__"))
		case each.Kind == Instance && callee.Kind == Union && each.Class.File.Name == "builtins":
			// A constant is not the alternative that is called.
		default:
			reason = OpenCallee
		}
		if open = cmp.Or(open, reason); signatures == nil {
			signatures = more
		} else {
			signatures = append(signatures, more...)
		}
	}
	return signatures, open
}

func (e *Evaluator) functionSignatures(callee *Type) (signatures []Signature, open string) {
	fn := callee.Func
	if callee.Has(anyArguments) || e.IsThorough() && defaultsPatched(fn.File) {
		return nil, OpenWrapped
	}
	definitions := []*Function{fn}
	if isOverload(fn.File, fn.Node) && len(fn.overloads) > 0 {
		definitions = nil
		for _, node := range fn.overloads {
			definitions = append(definitions, fn.File.FunctionAt(node))
		}
	}
	if source, known := e.behindStub(fn); source != nil {
		definitions = append(definitions, source)
	} else if !known {
		open = OpenWrapped
	}
	signatures = make([]Signature, 0, len(definitions))
	for _, definition := range definitions {
		signature := Signature{Params: definition.Params, Definition: definition.Place, Func: definition}
		if last := len(signature.Params) - 1; isRuntimeOnly(fn.File, definition.Node) && last >= 0 && signature.Params[last].Kind == syntax.ParamVarKeywords && listsKeywords(definitions[0]) {
			signature.Params = signature.Params[:last]
		}
		switch first := signature.Params; {
		case callee.Inner == nil || len(first) > 0 && first[0].Kind == syntax.ParamVarArgs:
		case len(first) > 0 && first[0].Kind <= syntax.ParamNormal:
			signature.Params = first[1:]
		default:
			signature.Implicit = 1
		}
		signatures = append(signatures, signature)
	}
	return signatures, open
}

// listsKeywords reports whether a stub spells out the keywords that the real function takes as **kwargs and hands on.
func listsKeywords(stub *Function) bool {
	return !isRuntimeOnly(stub.File, stub.Node) && stub.param(syntax.ParamKeywordOnly) != "" &&
		!slices.Contains(library().Functions.AnyKeyword, topOf(stub.File.Name))
}

// behindStub returns the source of a function that an installed stub declares, which may take more than the stub says.
func (e *Evaluator) behindStub(fn *Function) (source *Function, known bool) {
	if !e.IsThorough() || !fn.File.Stub {
		return nil, true
	}
	twin := e.World.twin(fn.File)
	if twin == nil || twin.File == nil {
		return nil, true
	}
	var value *Type
	if fn.Class == nil && twin.Module.Own(fn.Name) != nil {
		value = e.quick().global(twin, fn.Name)
	} else if fn.Class != nil {
		if class := twin.classNamed(fn.Class.Scope.Qualname); class != nil && class.Own()[fn.Name] != nil && class.Own()[fn.Name].Symbol != nil {
			value = e.quick().classValue(class, class.Own()[fn.Name])
		}
	}
	if value == nil || value.Kind == FunctionObject && value.Func == fn {
		return nil, true
	}
	if value.Kind == FunctionObject && !value.Has(anyArguments) {
		return value.Func, true
	}
	// Behind a decorator that cannot be followed, the def itself is the best witness.
	for _, scope := range twin.Scopes {
		if scope.Qualname == fn.Scope.Qualname && twin.Kind(scope.Node) == syntax.FunctionDef {
			return twin.FunctionAt(scope.Node), true
		}
	}
	return nil, value.Kind == Unknown
}

func (e *Evaluator) classSignatures(object *Type) (signatures []Signature, open string) {
	classes := []*Class{object.Class}
	if e.IsThorough() && !object.Has(Exact) {
		classes = append(classes, e.Subclasses(object.Class)...)
		// A class that is only declared, or passed around, is made to be replaced by one with its own parameters.
		if !object.Has(Self) && (e.IsProtocol(object.Class) || object.Class.File.Origin == InStdlib || e.constructor(object.Class) == nil) {
			open = OpenConstructor
		}
	}
	for _, class := range classes {
		more, reason := e.constructorSignatures(class)
		for _, signature := range more {
			if signature.Class = class; !slices.ContainsFunc(signatures, func(s Signature) bool { return s.Definition == signature.Definition }) {
				signatures = append(signatures, signature)
			}
		}
		if open == "" {
			open = reason
		}
	}
	return signatures, open
}

// constructor returns the __init__, or else the __new__, whose parameters a call of the class must fit; or nil.
func (e *Evaluator) constructor(class *Class) *Function {
	initializer, creator := e.method(class, "__init__"), e.method(class, "__new__")
	switch {
	case creator == nil || creator.Class == nil:
		return initializer
	case initializer == nil || initializer.Class == nil || e.mayCreateOther(creator):
		return creator
	case initializer.File.Stub && creator.Class != initializer.Class && e.Inherits(creator.Class, initializer.Class):
		return creator
	default:
		return initializer
	}
}

func (e *Evaluator) constructorSignatures(class *Class) ([]Signature, string) {
	h := e.hierarchyOf(class)
	if call := e.customCall(class); h.ambiguous || h.typedDict || call != nil && !e.passesOn(call) || e.inheritsNamed(class, "enum.Enum") || e.inheritsNamed(class, "builtins.type") {
		return nil, OpenConstructor
	}
	// A base that drops unknown keywords has an __init__ that says as much.
	if e.inheritsTransform(class) && !e.knownAncestors(class, func(_ *Class, known *classKnowledge) bool { return known.Keywords == "dropped" }) {
		return nil, OpenConstructor
	}
	if signature, known := e.librarySignature(class); known {
		return []Signature{signature}, ""
	}
	if e.IsThorough() && (e.storedOn(class.Object(), "__init__").Kind != Never || e.metaclassMaySet(class, "__init__")) {
		return nil, OpenConstructor
	}
	for _, c := range h.order {
		switch {
		case c.IsGap(), c.Scope == nil && !e.hierarchyOf(c).namedTuple:
			return nil, OpenUnresolvedBase
		case c.Qualname == "builtins.object":
			return e.bareConstructor(class)
		case e.generatesInit(c) && (c.Own()["__init__"] == nil || e.decorationOf(c).style != dataclassStyle), e.hierarchyOf(c).namedTuple:
			if params, ok := e.fieldsOf(c); ok && (e.decorationOf(c).fields != syntax.None || e.hierarchyOf(c).namedTuple) && !defaultsPatched(c.File) {
				return []Signature{{Params: params, Definition: c.Place}}, ""
			}
			return nil, OpenConstructor
		case c.Own()["__init__"] != nil || c.Own()["__new__"] != nil:
			return e.writtenConstructor(class, c)
		}
	}
	return nil, OpenUnresolvedBase
}

// defaultsPatched reports whether a file gives some function or namedtuple defaults after the fact.
func defaultsPatched(f *File) bool {
	return !f.Stub && len(f.Writes().ByName["__defaults__"])+len(f.Writes().ByName["__kwdefaults__"]) > 0
}

func (e *Evaluator) metaclassMaySet(class *Class, name string) bool {
	metaclass := e.Metaclass(class)
	return metaclass != nil && len(matching(e.quick().metaclassOpenings(metaclass), Instance, name)) > 0 && e.method(class, name) == nil
}

// bareConstructor returns the signature of a class in which nothing defines a constructor.
func (e *Evaluator) bareConstructor(class *Class) ([]Signature, string) {
	if slices.ContainsFunc(e.Order(class), func(c *Class) bool { return c.File.Stub && c.File.Origin != InStdlib || e.IsProtocol(c) && c == class }) {
		return nil, OpenCompiled
	}
	return []Signature{{Definition: class.Place}}, ""
}

func (e *Evaluator) writtenConstructor(class, first *Class) ([]Signature, string) {
	constructor := e.constructor(class)
	if constructor == nil || constructor.Class != first && (hasGap(e.Order(class)) || slices.ContainsFunc(e.Order(class), e.generatesInit)) {
		return nil, OpenConstructor
	}
	name := "__init__"
	if constructor == e.method(class, "__new__") {
		name = "__new__"
	}
	owner := e.owner(e.Order(class), name)
	if owner.Own()[name] == nil || owner.Own()[name].Symbol == nil || len(owner.Own()[name].Writes) > 0 ||
		first.Own()["__init__"] != nil && e.method(first, "__init__") == nil || name == "__new__" && hasGap(e.Order(class)) {
		return nil, OpenConstructor
	}
	return e.Signatures(e.classValue(owner, owner.Own()[name]).each(func(each *Type) *Type {
		if each.Kind != FunctionObject {
			return unknown
		}
		return each.withInner(class.instance(Exact))
	}))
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
func (s Signature) Accepts(arguments []Argument) bool {
	return s.Implicit == 0 && Pair(s.Params, arguments, nil)
}
