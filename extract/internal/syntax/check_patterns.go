package syntax

import (
	"maps"
	"strconv"
	"strings"
)

// captures maps each name that a pattern binds to its Name.
type captures map[string]ID

func (c *checker) matchCase(id ID) {
	kids, cases := c.Kids(id), c.Kids(c.Parent(id))
	c.pattern(kids[0], kids[1] != None || id == cases[len(cases)-1], captures{})
	c.visitAll(kids)
}

// pattern checks a pattern and adds the names it binds. It may match everything only if nothing is tried after it.
func (c *checker) pattern(id ID, isLast bool, bound captures) {
	kids := c.Kids(id)
	switch c.Kind(id) {
	case Name:
		if _, ok := bound[c.Text(id)]; ok {
			c.report(stageCode, id, "multiple assignments to name '%s' in pattern", c.Text(id))
		}
		bound[c.Text(id)] = id
		return
	case MatchValue:
		if kind := c.Kind(kids[0]); kind == FString || kind == TString {
			c.report(stageCode, id, "patterns may only match literals and attribute lookups")
		}
		return
	case MatchOr:
		c.alternatives(id, isLast, bound)
		return
	case MatchAs:
		c.asPattern(id, isLast, bound)
		return
	case MatchSequence:
		c.sequenceStars(id)
	case MatchMapping:
		c.mappingKeys(id)
	case MatchClass:
		kids = kids[1:]
		if repeat := c.repeatedName(kids, Keyword); repeat != None {
			c.report(stageCode, repeat, "attribute name repeated in class pattern: %s", c.Text(c.Kid(repeat, 0)))
		}
	case Pair, Keyword:
		kids = kids[1:]
	}
	for _, kid := range kids {
		c.pattern(kid, true, bound)
	}
}

func (c *checker) asPattern(id ID, isLast bool, bound captures) {
	inner, name := c.Kid(id, 0), c.Kid(id, 1)
	switch {
	case inner != None || isLast:
	case name == None:
		c.report(stageCode, id, "wildcard makes remaining patterns unreachable")
	default:
		c.report(stageCode, id, "name capture '%s' makes remaining patterns unreachable", c.Text(name))
	}
	c.pattern(inner, isLast, bound)
	c.pattern(name, true, bound)
}

func (c *checker) alternatives(id ID, isLast bool, bound captures) {
	kids := c.Kids(id)
	first := captures{}
	c.pattern(kids[0], false, first)
	for i, kid := range kids[1:] {
		names := captures{}
		c.pattern(kid, isLast && i == len(kids)-2, names)
		if !maps.EqualFunc(first, names, func(ID, ID) bool { return true }) {
			c.report(stageCode, id, "alternative patterns bind different names")
		}
	}
	repeat := None
	for text, name := range first {
		if _, ok := bound[text]; ok && (repeat == None || name < repeat) {
			repeat = name
		}
	}
	c.pattern(repeat, true, bound)
	maps.Copy(bound, first)
}

func (c *checker) sequenceStars(id ID) {
	stars := 0
	for _, kid := range c.Kids(id) {
		if c.Kind(kid) == MatchStar {
			stars++
		}
	}
	if stars > 1 {
		c.report(stageCode, id, "multiple starred names in sequence pattern")
	}
}

func (c *checker) mappingKeys(id ID) {
	seen := map[any]bool{}
	for _, pair := range c.Kids(c.Kid(id, 0)) {
		key := c.Kid(pair, 0)
		if kind := c.Kind(key); kind == FString || kind == TString {
			c.report(stageCode, id, "mapping pattern keys may only match literals and attribute lookups")
		}
		value := c.constant(key)
		if seen[value] {
			c.report(stageCode, id, "mapping pattern checks duplicate key (%s)", c.Text(key))
		}
		seen[value] = true
	}
}

// constant returns a value that is equal for two keys only if Python holds them equal.
func (c *checker) constant(id ID) any {
	switch c.Kind(id) {
	case Str:
		// U+FFFD may stand for any of several characters.
		if value, _ := c.StringValue(id); !strings.Contains(value, "\uFFFD") {
			return value
		}
	case Attribute:
		return id
	case True, False, Int, Float, Imaginary, UnaryOp, BinOp:
		if value, ok := c.numberValue(id); ok {
			return value
		}
	}
	return "\xff" + c.Text(id) // the same spelling is the same value, and equals no string
}

// numberValue evaluates a number in a pattern, unless it is an integer that a float cannot hold exactly.
func (c *checker) numberValue(id ID) (complex128, bool) {
	text := strings.ReplaceAll(c.Text(id), "_", "")
	switch c.Kind(id) {
	case True:
		return 1, true
	case False:
		return 0, true
	case Int:
		value, err := strconv.ParseInt(text, 0, 54)
		return complex(float64(value), 0), err == nil
	case Float, Imaginary:
		value, err := strconv.ParseComplex(strings.NewReplacer("j", "i", "J", "i").Replace(text), 128)
		return value, err == nil
	case UnaryOp:
		value, ok := c.numberValue(c.Kid(id, 0))
		return -value, ok
	}
	left, leftOK := c.numberValue(c.Kid(id, 0))
	right, rightOK := c.numberValue(c.Kid(id, 1))
	if c.Op(id) == OpSub {
		right = -right
	}
	return left + right, leftOK && rightOK
}
