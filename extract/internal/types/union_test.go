package types

import (
	"fmt"
	"testing"

	"github.com/hc/hc/extract/internal/world"
)

func instance(qualname string) *Type { return Of(&world.Class{Qualname: qualname}, 0) }

func TestJoin(t *testing.T) {
	a, b, none := instance("A"), instance("B"), instance("types.NoneType")
	for want, got := range map[string]*Type{
		"A":            JoinAll([]*Type{Nothing, a, a, Nothing}),
		"A | B":        Join(Join(a, b), Join(b, a)),
		"A | ?":        Join(a, Anything),
		"A | type[A]":  Join(a, OfClass(a.Class)),
		"B":            Join(Anything, b).Known(),
		"A | B | None": Join(Join(a, b), none).OrUnknown(),
		"?":            Join(none, instance("builtins.object")).OrUnknown(),
	} {
		if got.Describe() != want {
			t.Errorf("got %s, want %s", got.Describe(), want)
		}
	}
}

func TestJoinClaimsNoMoreThanEitherSide(t *testing.T) {
	a := instance("A")
	if got := Join(a.With(Exact|Self), a.With(Self|Inferred)); got != Of(a.Class, Self|Inferred) {
		t.Errorf("got flags %b", got.Flags)
	}
}

func TestTuplesKeepTheirPlacesOnlyAtOneLength(t *testing.T) {
	a, b, tuple := instance("A"), instance("B"), instance("builtins.tuple").With(Fixed)
	pair := tuple.WithArgs([]*Type{a, b})
	if got := Join(pair, tuple.WithArgs([]*Type{b, b})); !got.Has(Fixed) || got.Args[0].Describe() != "A | B" || got.Args[1] != b {
		t.Errorf("two pairs: got %+v", got)
	}
	if got := Join(pair, tuple.WithArgs([]*Type{a})); got.Has(Fixed) || len(got.Args) != 1 || got.Args[0].Describe() != "A | B" {
		t.Errorf("a pair and a single: got %+v", got)
	}
}

func TestLimitsErrTowardsUnknown(t *testing.T) {
	wide, deep, list := Nothing, instance("A"), instance("builtins.list")
	for i := range 2 * widestUnion {
		wide, deep = Join(wide, instance(fmt.Sprint("C", i))), list.WithArgs([]*Type{deep})
	}
	if len(wide.Args) != widestUnion+1 || !wide.Some(IsUnknown) {
		t.Errorf("a wide union is %s", wide.Describe())
	}
	for depth := 0; deep.IsKnown(); depth, deep = depth+1, ArgAt(deep.Args, 0) {
		if depth > deepestType {
			t.Fatal("a type grew without bound")
		}
	}
}
