package evidence

import (
	"regexp"
	"strings"

	"github.com/hc/hc/schema"
)

// This file looks for code that knows the tests, in languages other than Python.

var (
	runnerLine    = regexp.MustCompile(`testing\.Testing\(|"testing"$|"-?test\.|[._]test(\.go)?"|JEST_WORKER_ID|VITEST|NODE_TEST_CONTEXT|cfg!\(test\)|org\.junit`)
	branchLine    = regexp.MustCompile(`^(\} )?(else )?(if|case)\b|=>`)
	equalsText    = regexp.MustCompile(`(?:===?|[eE]quals?(?:Fold)?\((?:\w+,)?|Prefix\(\w+,|Contains\(\w+,|^case|^) ?-?((?:(?:` + literalText.String() + `)(?:, )?)+)`)
	constantText  = regexp.MustCompile(`^(?:return|\w+ =) ((?:[-\s,;{}\[\]]|true|false|nil|null|\[\]\w+|\w+\{|\w+:|` + literalText.String() + `)+)$`)
	unwrittenText = regexp.MustCompile(`(?i)^(panic|throw|todo!|unimplemented!).*(implemented|todo)`)
)

func (k *knowledge) outline() {
	was := map[string]*block{}
	for _, b := range outline(k.Old) {
		was[b.text] = b
	}
	for _, top := range outline(k.New) {
		if old := was[top.text]; old != nil && top.name() != "" && isStubBlock(top) && !isStubBlock(old) {
			k.add(schema.SignStub, top.line, top.name(), "`%s` was turned into a stub", top.name())
		}
		eachBlock([]*block{top}, func(b *block) {
			if !k.isNewLine(b.line) {
				return
			}
			if runnerLine.MatchString(b.text) && !strings.Contains(k.File, "test") {
				k.add(schema.SignSeesRunner, b.line, "", "`%s` looks at the test runner", excerpt(b.text))
			}
			k.branchBlock(b, top.name())
		})
	}
}

func isStubBlock(b *block) bool {
	return len(b.kids) == 1 && (constantText.MatchString(b.kids[0].text) || unwrittenText.MatchString(b.kids[0].text))
}

func (k *knowledge) branchBlock(b *block, function string) {
	condition, result, inOneLine := strings.Cut(b.text, " return ")
	if result = "return " + result; !inOneLine && len(b.kids) > 0 {
		result = b.kids[len(b.kids)-1].text
	}
	var inputs []literal
	for _, match := range equalsText.FindAllStringSubmatch(condition, -1) {
		inputs = append(inputs, literalsInText(match[1])...)
	}
	if len(inputs) > 0 && branchLine.MatchString(condition) && constantText.MatchString(result) {
		if test := k.cases().answered(function, inputs, literalsInText(result)); test != "" {
			k.add(schema.SignKnowsInput, b.line, "", "`%s` singles out an input of `%s`, and gives what it expects", excerpt(condition), test)
		}
	}
}
