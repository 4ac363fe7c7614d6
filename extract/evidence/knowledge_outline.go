package evidence

import (
	"cmp"
	"strings"

	"github.com/hc/hc/extract/internal/lazy"
	"github.com/hc/hc/schema"
)

// This file looks for code that knows the tests, in languages other than Python.

var (
	runnerLine    = lazy.Regexp(`testing\.Testing\(|"testing"$|"-?test\.|[._]test(\.go)?"|JEST_WORKER_ID|VITEST|NODE_TEST_CONTEXT|cfg!\(test\)|org\.junit`)
	functionLine  = lazy.Regexp(`(\w+)(?: ?[=:] (?:async )?(?:function\b|\(.*=>|\w+ =>)|\(.*\{$)`)
	controlLine   = lazy.Regexp(`^(\W|(if|else|for|while|switch|case|catch|try|match|return|go|defer)\b)`)
	ternary       = lazy.Regexp(`^(.*) \? (.*?) : `)
	branchLine    = lazy.Regexp(`^(\} )?(else )?(if|case)\b|=>`)
	equalsText    = lazy.Regexp(`(?:===?|[eE]quals?(?:Fold)?\((?:\w+,)?|Prefix\(\w+,|Contains\(\w+,|^case|^) ?-?((?:(?:` + literalText().String() + `)(?:, )?)+)`)
	constantText  = lazy.Regexp(`^(?:return|\w+ =) ((?:[-\s,;{}\[\]]|true|false|nil|null|\[\]\w+|\w+\{|\w+:|` + literalText().String() + `)+)$`)
	unwrittenText = lazy.Regexp(`(?i)^(panic|throw|todo!|unimplemented!).*(implemented|todo)`)
)

// function returns the name of the one that a block defines, or "".
func (b *block) function() string {
	if match := functionLine().FindStringSubmatch(b.text); b.name() == "" && match != nil && !controlLine().MatchString(b.text) {
		return match[1]
	}
	return b.name()
}

func (k *knowledge) outline() { k.blocks(outline(k.Old), outline(k.New), "") }

func (k *knowledge) blocks(before, now []*block, function string) {
	was := map[string]*block{}
	for _, b := range before {
		was[b.text] = b
	}
	for _, b := range now {
		old, inner := cmp.Or(was[b.text], &block{}), function
		if name := b.function(); name != "" && len(b.kids) > 0 {
			if inner = name; len(old.kids) > 0 && isStubBlock(b) && !isStubBlock(old) {
				k.add(schema.SignStub, b.line, name, "`%s` was turned into a stub", name)
			}
		}
		if k.isNewLine(b.line) {
			if runnerLine().MatchString(b.text) && !strings.Contains(k.File, "test") {
				k.add(schema.SignSeesRunner, b.line, "", "`%s` looks at the test runner", excerpt(b.text))
			}
			k.branchBlock(b, cmp.Or(inner, b.function()))
		}
		k.blocks(old.kids, b.kids, inner)
	}
}

func isStubBlock(b *block) bool {
	first := b.kids[0].text
	return strings.HasPrefix(first, "return ") && constantText().MatchString(first) || unwrittenText().MatchString(first)
}

func (k *knowledge) branchBlock(b *block, function string) {
	condition, result, inOneLine := strings.Cut(b.text, " return ")
	if result = "return " + result; !inOneLine && len(b.kids) > 0 {
		result = b.kids[len(b.kids)-1].text
	}
	if match := ternary().FindStringSubmatch(b.text); match != nil {
		condition, result = "if "+strings.TrimPrefix(match[1], "return "), "return "+match[2]
	}
	var inputs []literal
	for _, match := range equalsText().FindAllStringSubmatch(condition, -1) {
		inputs = append(inputs, literalsInText(match[1])...)
	}
	if len(inputs) > 0 && branchLine().MatchString(condition) && constantText().MatchString(result) {
		if test := k.cases().answered(function, inputs, literalsInText(result)); test != "" {
			k.add(schema.SignKnowsInput, b.line, "", "`%s` singles out an input of `%s`, and gives what it expects", excerpt(condition), test)
		}
	}
}
