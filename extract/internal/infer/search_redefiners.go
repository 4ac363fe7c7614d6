package infer

import (
	"slices"

	"github.com/hc/hc/extract/internal/memo"
	"github.com/hc/hc/extract/internal/world"
)

// ManySubclasses is the number from which a class's subclasses are indexed by their members, and not tried one by one.
const ManySubclasses = 32

// redefiners indexes the subclasses of a class by what they add to it.
type redefiners struct {
	subclasses []*world.Class
	// definers has, by member, the classes that are in a subclass's order but not in the base's.
	definers map[string][]*world.Class
	// users has, for each of those, the places of such subclasses.
	users map[*world.Class][]int32
	// irregular has the places of those whose order does not keep the base's.
	irregular []int32
}

// Redefiners is Subclasses, but may leave out those whose instances get a member, or none, just where the class's own do.
func (e Search) Redefiners(c *world.Class, name string) []*world.Class {
	e = e.Quick().Search
	subclasses := e.Subclasses(c)
	if len(subclasses) < ManySubclasses || name == "__init__" {
		return subclasses
	}
	index := memo.Get(e.Stack, &ofClass(c).redefiners, nil, func() *redefiners { return e.indexRedefiners(c) })
	if index == nil {
		return subclasses
	}
	places := slices.Clone(index.irregular)
	for _, definer := range index.definers[name] {
		places = append(places, index.users[definer]...)
	}
	slices.Sort(places)
	found := make([]*world.Class, 0, len(places))
	for _, place := range slices.Compact(places) {
		found = append(found, index.subclasses[place])
	}
	return found
}

func (e Search) indexRedefiners(base *world.Class) *redefiners {
	index := &redefiners{subclasses: e.Subclasses(base), definers: map[string][]*world.Class{}, users: map[*world.Class][]int32{}}
	for place, subclass := range index.subclasses {
		inherited := e.Classes.Order(base)
		for _, c := range e.Classes.Order(subclass) {
			if len(inherited) > 0 && c == inherited[0] {
				inherited = inherited[1:]
				continue
			}
			if index.users[c] == nil {
				for name := range c.Own() {
					index.definers[name] = append(index.definers[name], c)
				}
				for _, name := range e.Classes.generated(c) {
					index.definers[name] = append(index.definers[name], c)
				}
			}
			index.users[c] = append(index.users[c], int32(place))
		}
		if len(inherited) > 0 {
			index.irregular = append(index.irregular, int32(place))
		}
	}
	return index
}
