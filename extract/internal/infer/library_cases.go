package infer

import (
	"slices"
	"strconv"
	"strings"

	"github.com/hc/hc/extract/internal/library"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/types"
	"github.com/hc/hc/extract/internal/world"
)

// This file reads the notation for types and cases that package library describes.

// use is a call, or a read of an attribute, whose value the data on libraries gives.
type use struct {
	from     *world.File
	receiver *types.Type
	// params and arguments leave out the receiver.
	params    []world.Param
	arguments []Argument
}

// choose returns the type of the first case that surely holds, joined with those before it that may; nil if none can.
func (e Libraries) choose(text string, u use) *types.Type {
	result := types.Nothing
	for line := range strings.Lines(text) {
		conditions, value, conditional := strings.Cut(strings.TrimSpace(line), " -> ")
		if !conditional {
			return types.Join(result, e.libraryType(u.from, conditions, u.receiver))
		}
		holds := surelyFits
		for condition := range strings.SplitSeq(conditions, " and ") {
			if holds != misfit {
				holds = min(holds, e.holds(condition, u))
			}
		}
		if holds != misfit {
			result = types.Join(result, e.libraryType(u.from, value, u.receiver))
		}
		if holds == surelyFits {
			return result
		}
	}
	if result.Kind == types.Never {
		return nil
	}
	return types.Join(result, types.Anything)
}

func (e Libraries) holds(condition string, u use) fit {
	name, pattern, _ := strings.Cut(condition, " is ")
	if name == "self" {
		return e.matches(pattern, Argument{value: u.receiver})
	}
	position, err := strconv.Atoi(name)
	if err != nil {
		position = 1 + slices.IndexFunc(u.params, func(p world.Param) bool { return p.Name == name && p.Kind <= syntax.ParamNormal })
	}
	spread := false
	for i, argument := range u.arguments {
		switch {
		case argument.Star || argument.DoubleStar:
			spread = spread || argument.DoubleStar || position > 0
		case argument.Keyword == name, argument.Keyword == "" && i+1 == position && !spread:
			return e.matches(pattern, argument)
		}
	}
	if spread {
		return mayFit
	}
	return fitIf(slices.Contains(library.Alternatives(pattern), "absent"), surelyFits)
}

func (e Libraries) matches(pattern string, argument Argument) fit {
	worst, best := surelyFits, misfit
	if pattern == "?" || pattern == "absent" {
		return fitIf(pattern == "?", surelyFits)
	}
	values := e.Concrete(e.ArgumentValue(argument)).OrUnknownIfNever()
	if usual := values.Keep(func(each *types.Type) bool { return !each.Has(types.Maybe) }); usual.Kind != types.Never {
		values = usual
	}
	for _, value := range values.Alternatives() {
		each := misfit
		for _, alternative := range library.Alternatives(pattern) {
			each = max(each, e.matchesOne(alternative, value, argument.Place))
		}
		worst, best = min(worst, each), max(best, each)
	}
	if worst != best {
		return mayFit
	}
	return best
}

// matchesOne compares classes by name, so that a pattern loads no library.
func (e Libraries) matchesOne(pattern string, value *types.Type, at world.Place) fit {
	name, items := library.Subscripted(pattern)
	switch {
	case pattern == "absent":
		return misfit
	case !strings.Contains(name, "."):
		return matchesLiteral(pattern, at)
	case value.Kind == types.Unknown:
		return mayFit
	case value.Kind != types.Instance || !e.Classes.InheritsNamed(value.Class, name):
		return misfit
	case len(items) > 0 && len(items) != len(value.Args), name == "builtins.tuple" && len(items) > 0 && !value.Has(types.Fixed):
		return misfit
	}
	result := surelyFits
	for i, item := range items {
		result = min(result, e.matches(item, Argument{value: value.Args[i]}))
	}
	return result
}

func matchesLiteral(pattern string, at world.Place) fit {
	if at.File == nil {
		return mayFit
	}
	class, text := literalText(at.File.Tree, at.Node)
	text = strings.Trim(text, "\x00")
	switch {
	case at.File.Kind(at.Node) == syntax.NoneLiteral:
		return fitIf(pattern == "None", surelyFits)
	case class == "":
		return mayFit
	case pattern == "several":
		number, err := strconv.Atoi(text)
		return fitIf(err == nil && number > 1, surelyFits)
	default:
		return fitIf(text == strings.Trim(pattern, "'"), surelyFits)
	}
}

// libraryType reads a type of the data on libraries for a receiver.
func (e Libraries) libraryType(from *world.File, text string, receiver *types.Type) *types.Type {
	result := types.Nothing
	for _, alternative := range library.Alternatives(text) {
		result = types.Join(result, e.libraryAlternative(from, alternative, receiver))
	}
	return result
}

func (e Libraries) libraryAlternative(from *world.File, text string, receiver *types.Type) *types.Type {
	if rest, ok := strings.CutPrefix(text, "maybe "); ok {
		return flagInstances(e.libraryType(from, rest, receiver), types.Maybe)
	}
	if rest, ok := strings.CutPrefix(text, "exact "); ok {
		return flagInstances(e.libraryType(from, rest, receiver), types.Exact)
	}
	name, items := library.Subscripted(text)
	switch name {
	case "?":
		return types.Anything
	case "Row":
		return types.ArgAt(receiver.Args, 0)
	case "Self":
		return types.Of(receiver.Class, types.Inferred)
	case "Item":
		return types.ArgAt(receiver.Args, max(len(receiver.Args)-1, 0))
	case "Leaf":
		return leafOf(receiver)
	}
	instance := e.Variables.instancesOf(e.Named(from, name)).Inferred()
	if len(items) == 0 || instance.Kind != types.Instance {
		return instance
	}
	args := make([]*types.Type, len(items))
	for i, item := range items {
		args[i] = e.libraryType(from, item, receiver)
	}
	if name == "builtins.tuple" {
		instance = instance.With(types.Fixed)
	}
	return instance.WithArgs(args)
}

// leafOf returns what containers of one class, nested to any depth, finally hold.
func leafOf(container *types.Type) *types.Type {
	return types.ArgAt(container.Args, max(len(container.Args)-1, 0)).Each(func(item *types.Type) *types.Type {
		if item.Class == container.Class {
			return leafOf(item)
		}
		return item
	})
}

func flagInstances(t *types.Type, flag types.Flags) *types.Type {
	return t.Each(func(each *types.Type) *types.Type {
		if each.Kind == types.Instance {
			return each.With(flag)
		}
		return each
	})
}
