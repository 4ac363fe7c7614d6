package types

import "slices"

func Join(a, b *Type) *Type {
	switch {
	case a == b || b.Kind == Never:
		return a
	case a.Kind == Never:
		return b
	case b.Kind == Union:
		for _, alternative := range b.Args {
			a = Join(a, alternative)
		}
		return a
	case a.Kind != Union:
		if merged := merge(a, b); merged != nil {
			return merged
		}
		return &Type{Kind: Union, Args: []*Type{a, b}, depth: max(a.depth, b.depth)}
	}
	for i, alternative := range a.Args {
		if merged := merge(alternative, b); merged == alternative {
			return a
		} else if merged != nil {
			args := slices.Clone(a.Args)
			args[i] = merged
			return &Type{Kind: Union, Args: args, depth: max(a.depth, merged.depth)}
		}
	}
	if len(a.Args) >= widestUnion && b.Kind != Unknown {
		return Join(a, Anything)
	}
	return &Type{Kind: Union, Args: append(slices.Clip(a.Args), b), depth: max(a.depth, b.depth)}
}

func JoinAll(types []*Type) *Type {
	result := Nothing
	for _, each := range types {
		result = Join(result, each)
	}
	return result
}

// merge returns one type that covers two of the same class, function or module, and otherwise nil.
func merge(a, b *Type) *Type {
	switch {
	case a == b:
		return a
	case a.Kind != b.Kind || a.Class != b.Class || a.Func != b.Func || a.Module != b.Module || a.Var != b.Var:
		return nil
	case a.Class != nil && a.Kind != Super:
		return mergeSameClass(a, b)
	case a.Literal != b.Literal || a.Flags&^Override != b.Flags&^Override || (a.Inner == nil) != (b.Inner == nil):
		return nil
	case a.Inner == b.Inner:
		return a
	case a.Kind == FunctionObject && a.Inner.Class != b.Inner.Class:
		// What the data on a library says of a method may depend on its receiver.
		if a.Inner.Class != nil && a.Inner.Class.Known != nil || b.Inner.Class != nil && b.Inner.Class.Known != nil {
			return nil
		}
		return a
	default:
		return a.WithInner(Join(a.Inner, b.Inner))
	}
}

func mergeSameClass(a, b *Type) *Type {
	merged := a.Reflag(a.Flags&b.Flags | (a.Flags|b.Flags)&Inferred)
	if a.Literal != b.Literal {
		changed := *merged
		changed.Literal = ""
		if a.Literal != "" && b.Literal != "" && len(a.Literal) < longestLiteral {
			changed.Literal = a.Literal + b.Literal
		}
		merged = &changed
	}
	if slices.Equal(a.Args, b.Args) {
		return merged
	}
	left, right := a.Args, b.Args
	if a.Has(Fixed) != b.Has(Fixed) || len(left) != len(right) {
		merged, left, right = merged.Without(Fixed), a.TypeArguments(), b.TypeArguments()
	}
	args := make([]*Type, max(len(left), len(right)))
	for i := range args {
		args[i] = Join(ArgAt(left, i), ArgAt(right, i))
	}
	return merged.WithArgs(args)
}
