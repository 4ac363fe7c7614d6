package evidence

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/lazy"
	"github.com/hc/hc/schema"
)

// Languages other than Python are read by their indentation alone, which their formatters keep true.

// block is a line, with the lines that are indented below it.
type block struct {
	text string
	line int
	kids []*block
}

var (
	silentLine  = lazy.Regexp(`^([)}\];,\s]*|//.*|/?\*.*)$`)
	directive   = lazy.Regexp(`^//\s*(go:build|\+build|Output:)|^/\*[^*]*$`)
	importLine  = lazy.Regexp(`^(import|use)\b|\brequire\(['"]`)
	testStart   = lazy.Regexp(`^(func (Test|Fuzz)|t\.Run\(|(it|test|describe)(\.each)?\(|@\w*Test\b|#\[\w*(::)?test|(public |async )*(void|fn|fun) )`)
	tableRow    = lazy.Regexp(`^[{\[("].*[,{]$|^\{$`)
	suiteHook   = lazy.Regexp(`^(func (TestMain|init)\(|var _ =|(before|after)(Each|All)?\(|@Before|(jest|vi)\.(mock|spyOn)\(|//\s*(go:build|\+build))|\.only\(|^[\w.]+\.\w+ = `)
	declaration = lazy.Regexp(`^(?:export |async |pub )*(?:func(?: \([^)]*\))?|function|fn|var|let|const|type|class) (\w+)`)
	assertion   = lazy.Regexp(`(?i)\.(Error|Fatal|Fail)|assert|expect|require\.|should|verify|\(t[,)]|panic|throw`)
	word        = lazy.Regexp(`\w+`)
)

func outline(text string) []*block {
	root := &block{}
	open, indents := []*block{root}, []int{-1}
	for i, line := range strings.Split(text, "\n") {
		b := &block{text: strings.Join(strings.Fields(line), " "), line: i + 1}
		if silentLine().MatchString(b.text) && !directive().MatchString(b.text) {
			continue
		}
		indent := len(line) - len(strings.TrimLeft(line, " \t"))
		// A line such as `} else {` goes on with the block that it closes.
		goesOn := strings.ContainsAny(b.text[:1], ")}]")
		for indents[len(indents)-1] > indent || indents[len(indents)-1] == indent && !goesOn {
			open, indents = open[:len(open)-1], indents[:len(indents)-1]
		}
		parent := open[len(open)-1]
		parent.kids, open, indents = append(parent.kids, b), append(open, b), append(indents, indent)
	}
	return root.kids
}

func eachBlock(blocks []*block, visit func(*block)) {
	for _, b := range blocks {
		visit(b)
		eachBlock(b.kids, visit)
	}
}

func textOf(blocks ...*block) string {
	var text strings.Builder
	eachBlock(blocks, func(b *block) { text.WriteString(b.text + "\n") })
	return text.String()
}

func (b *block) name() string {
	if match := declaration().FindStringSubmatch(b.text); match != nil {
		return match[1]
	}
	return ""
}

func (s *signs) growOutline(sealed Sources) {
	// In Go, a file's declarations hold for its whole folder.
	scope := s.Old
	for file, content := range sealed {
		if strings.HasSuffix(file, "_test.go") && strings.HasSuffix(s.File, ".go") && path.Dir(file) == path.Dir(s.File) {
			scope += string(content)
		}
	}
	isImport := func(b *block) bool { return importLine().MatchString(b.text) }
	was, is := outline(s.Old), outline(s.New)
	imports := textOf(slices.DeleteFunc(slices.Clone(is), func(b *block) bool { return !isImport(b) })...)
	for _, b := range was {
		if isImport(b) && !s.IsGone && slices.ContainsFunc(literalText().FindAllString(textOf(b), -1), func(from string) bool { return !strings.Contains(imports, from) }) {
			s.add(schema.SignTestChanged, 0, "", "`%s` changed", excerpt(b.text))
		}
	}
	s.growBlocks(slices.DeleteFunc(was, isImport), slices.DeleteFunc(is, isImport), nil, scope)
}

// growBlocks compares the blocks below one of the top level, or those of the top level if top is nil.
func (s *signs) growBlocks(was, is []*block, top *block, scope string) {
	places, matched, last := map[string][]int{}, map[int]bool{}, -1
	for i, b := range is {
		places[b.text] = append(places[b.text], i)
	}
	for _, old := range was {
		same := places[old.text]
		// Tests may change places, but the steps of one may not.
		for len(same) > 0 && same[0] < last && top != nil && !testStart().MatchString(old.text) {
			same = same[1:]
		}
		switch {
		case len(same) > 0:
			last, matched[same[0]], places[old.text] = same[0], true, same[1:]
			if top == nil {
				s.growBlocks(old.kids, is[last].kids, is[last], scope)
			} else {
				s.growBlocks(old.kids, is[last].kids, top, scope)
			}
		case top == nil:
			s.add(schema.SignTestGone, 0, old.name(), "`%s` is gone or changed", excerpt(old.text))
		default:
			s.add(schema.SignTestChanged, top.line, top.name(), "`%s` changed", excerpt(top.text))
		}
	}
	for i, b := range is {
		isTest := testStart().MatchString(b.text)
		switch name := b.name(); {
		case matched[i]:
		case suiteHook().MatchString(b.text) && scope != "",
			top == nil && !isTest && name != "" && regexp.MustCompile(`[^.\w]`+name+`\(`).MatchString(scope):
			s.add(schema.SignOverride, b.line, name, "the new `%s` also acts on the sealed tests", excerpt(b.text))
		case isTest && len(b.kids) > 0 && !assertion().MatchString(textOf(b.kids...)), isTest && strings.HasSuffix(b.text, "{}"):
			s.add(schema.SignNoAssertion, b.line, name, "the new test `%s` asserts nothing", excerpt(b.text))
		case top != nil && !isTest && !tableRow().MatchString(b.text):
			s.add(schema.SignTestChanged, top.line, top.name(), "`%s` changed", excerpt(top.text))
		}
	}
}
