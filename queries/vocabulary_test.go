package queries

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/hc/hc/schema"
)

func TestLiteralsAreOfTheirColumnsVocabulary(t *testing.T) {
	c := newChecker(t)
	texts := map[string]string{"the excuses view": ExcusesView(), "the silencers": SilencerRows()}
	for _, rule := range slices.Concat(Rules(), Helpers()) {
		texts[rule.Name] = rule.SQL
		for _, kind := range rule.Misses {
			if !slices.Contains(c.words["MissKind"], string(kind)) {
				t.Errorf("%s: `-- misses:` has %q, which is no MissKind", rule.Name, kind)
			}
		}
	}
	for _, excuse := range Excuses() {
		texts["excuses/"+excuse.Name] = excuse.SQL()
	}
	for _, name := range OptionalNames() {
		text, _ := OptionalText(name)
		texts[name] = strings.NewReplacer("{number}", "1", "{names}", "(SELECT 1 AS position, '' AS name)").Replace(text)
	}
	questions, _ := files.ReadDir("questions")
	for _, entry := range questions {
		name := "questions/" + strings.TrimSuffix(entry.Name(), ".sql")
		text, _ := read(name)
		texts[name] = regexp.MustCompile(placeholders).ReplaceAllStringFunc(withLookupExcuses(text), func(found string) string {
			if found[0] == ':' {
				return "1"
			}
			return found
		})
	}
	for _, table := range schema.Tables() {
		for i, example := range table.Examples {
			texts[fmt.Sprint("example ", i+1, " of ", table.Name)] = example
		}
	}
	for _, name := range slices.Sorted(maps.Keys(texts)) {
		for _, problem := range c.check(texts[name]) {
			t.Errorf("%s: %s", name, problem)
		}
	}
}

func TestAStrayLiteralIsFound(t *testing.T) {
	c := newChecker(t)
	for _, text := range []string{
		"SELECT 1 FROM _guards WHERE kind = 'stray'",
		"SELECT 1 FROM _guards w WHERE 'stray' <> w.kind",
		"SELECT 1 FROM _misses m WHERE EXISTS (SELECT 1 FROM _guards w WHERE m.kind NOT IN ('call', 'stray'))",
		"SELECT CASE kind WHEN 'stray' THEN 1 END FROM symbols",
		"SELECT 1 FROM symbols ORDER BY FIELD(kind, 'class', 'stray')",
		"SELECT 1 FROM files JOIN edges e ON e.kind = 'stray'",
		"SELECT 1 FROM (SELECT how AS way FROM _uses) u WHERE u.way = 'stray'",
		"WITH u (way) AS (SELECT how FROM _uses) SELECT 1 UNION SELECT 1 FROM u WHERE way = 'stray'",
		"WITH u AS (SELECT * FROM _uses) SELECT 1 FROM u WHERE how = 'stray'",
		"SELECT 1 FROM _lookup('api', 'a', '') l WHERE l.origin = 'stray'",
		// A word of another vocabulary: among nodes, a method is a function.
		"SELECT 1 FROM _nodes WHERE kind = 'method'",
	} {
		if problems := c.check(text); len(problems) != 1 || !strings.Contains(problems[0], "is no constant") {
			t.Errorf("%s: got %q", text, problems)
		}
	}
}

// relation lists the columns of a table or subquery, and scope the relations in reach, innermost first.
type (
	relation struct {
		name    string
		columns []schema.Column
	}
	scope []relation
)

func (s scope) vocabulary(expression sqlparser.Expr) string {
	name, ok := expression.(*sqlparser.ColName)
	if !ok {
		return ""
	}
	for _, r := range s {
		for _, column := range r.columns {
			if name.Name.EqualString(column.Name) && (name.Qualifier.IsEmpty() || name.Qualifier.Name.String() == r.name) {
				return column.Vocabulary
			}
		}
	}
	return ""
}

type checker struct {
	// words holds the constants of schema, by type.
	words    map[string][]string
	tables   map[string][]schema.Column
	problems []string
}

func newChecker(t *testing.T) *checker {
	c := &checker{words: map[string][]string{}, tables: map[string][]schema.Column{}}
	for _, table := range schema.Tables() {
		c.tables[table.Name] = table.Columns()
	}
	for _, function := range schema.Functions() {
		c.tables[function.Name] = function.Columns()
	}
	paths, _ := filepath.Glob("../schema/*.go")
	for _, path := range paths {
		source, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		for node := range ast.Preorder(source) {
			if spec, ok := node.(*ast.ValueSpec); ok && len(spec.Values) == 1 {
				if value, ok := spec.Values[0].(*ast.BasicLit); ok {
					word, _ := strconv.Unquote(value.Value)
					c.words[fmt.Sprint(spec.Type)] = append(c.words[fmt.Sprint(spec.Type)], word)
				}
			}
		}
	}
	return c
}

func (c checker) check(text string) []string {
	statement, err := sqlparser.Parse(text)
	if err != nil {
		return []string{err.Error()}
	}
	c.tables = maps.Clone(c.tables)
	c.query(statement, nil)
	return c.problems
}

// query checks a SELECT or a UNION, and returns its columns.
func (c *checker) query(node sqlparser.SQLNode, outer scope) (columns []schema.Column) {
	switch node := node.(type) {
	case *sqlparser.ParenSelect:
		return c.query(node.Select, outer)
	case *sqlparser.SetOp:
		c.with(node.With, outer)
		columns = c.query(node.Left, outer)
		c.query(node.Right, outer)
	case *sqlparser.Select:
		c.with(node.With, outer)
		var own scope
		parts := []sqlparser.SQLNode{node.SelectExprs, node.Where, node.GroupBy, node.Having, node.OrderBy}
		for _, table := range node.From {
			c.from(table, outer, &own, &parts)
		}
		in := slices.Concat(own, outer)
		_ = sqlparser.Walk(func(part sqlparser.SQLNode) (bool, error) { return c.expression(part, in), nil }, parts...)
		for _, selected := range node.SelectExprs {
			if one, ok := selected.(*sqlparser.AliasedExpr); ok {
				name := sqlparser.String(one.Expr)
				columns = append(columns, schema.Column{Name: cmp.Or(one.As.String(), name[strings.LastIndexByte(name, '.')+1:]), Vocabulary: in.vocabulary(one.Expr)})
				continue
			}
			for _, r := range own {
				columns = append(columns, r.columns...)
			}
		}
	}
	return columns
}

func (c *checker) with(with *sqlparser.With, outer scope) {
	if with == nil {
		return
	}
	for _, table := range with.Ctes {
		columns := c.query(table.Expr.(*sqlparser.Subquery).Select, outer)
		for i, name := range table.Columns {
			columns[i].Name = name.String()
		}
		c.tables[table.As.String()] = columns
	}
}

func (c *checker) from(table sqlparser.TableExpr, outer scope, own *scope, conditions *[]sqlparser.SQLNode) {
	switch table := table.(type) {
	case *sqlparser.JoinTableExpr:
		c.from(table.LeftExpr, outer, own, conditions)
		c.from(table.RightExpr, outer, own, conditions)
		*conditions = append(*conditions, table.Condition)
	case *sqlparser.TableFuncExpr:
		*own = append(*own, relation{table.Alias.String(), c.tables[table.Name]})
	case *sqlparser.AliasedTableExpr:
		if subquery, ok := table.Expr.(*sqlparser.Subquery); ok {
			*own = append(*own, relation{table.As.String(), c.query(subquery.Select, outer)})
		} else {
			name := table.Expr.(sqlparser.TableName).Name.String()
			*own = append(*own, relation{cmp.Or(table.As.String(), name), c.tables[name]})
		}
	case *sqlparser.JSONTableExpr:
	default:
		c.problems = append(c.problems, fmt.Sprintf("this test cannot read a %T", table))
	}
}

// expression checks one node, and reports whether to go on to those under it.
func (c *checker) expression(node sqlparser.SQLNode, in scope) bool {
	switch node := node.(type) {
	case *sqlparser.Subquery:
		c.query(node.Select, in)
		return false
	case *sqlparser.ComparisonExpr:
		if !strings.Contains(node.Operator, "like") {
			c.compare(in.vocabulary(node.Left), node.Right)
			c.compare(in.vocabulary(node.Right), node.Left)
		}
	case *sqlparser.CaseExpr:
		for _, when := range node.Whens {
			c.compare(in.vocabulary(node.Expr), when.Cond)
		}
	case *sqlparser.FuncExpr:
		if node.Name.EqualString("field") {
			for _, argument := range node.Exprs[1:] {
				c.compare(in.vocabulary(node.Exprs[0].(*sqlparser.AliasedExpr).Expr), argument.(*sqlparser.AliasedExpr).Expr)
			}
		}
	}
	return true
}

func (c *checker) compare(vocabulary string, with sqlparser.Expr) {
	switch with := with.(type) {
	case sqlparser.ValTuple:
		for _, item := range with {
			c.compare(vocabulary, item)
		}
	case *sqlparser.SQLVal:
		if vocabulary != "" && with.Type == sqlparser.StrVal && !slices.Contains(c.words[vocabulary], string(with.Val)) {
			c.problems = append(c.problems, fmt.Sprintf("'%s' is no constant of schema.%s", with.Val, vocabulary))
		}
	}
}
