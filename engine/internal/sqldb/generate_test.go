package sqldb

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/hc/hc/schema"
)

// queryMaker writes random queries that have one right answer: whatever depends on the order of rows
// gets a total order, and no value is selected that a collation could take for another.
type queryMaker struct {
	*rand.Rand
	names int
	ctes  []madeTable
}

func newQueryMaker(seed, round uint64) *queryMaker {
	return &queryMaker{Rand: rand.New(rand.NewPCG(seed, round))}
}

type madeRow struct {
	ID   int    `col:"id,key"`
	K    int    `col:"k,index,null"`
	N    int    `col:"n,null"`
	S    string `col:"s,index,null"`
	W    string `col:"w,null"`
	Flag bool   `col:"flag"`
	Doc  string `col:"doc,json,null"`
}

var madeTables = []*schema.Table{schema.Declare[madeRow]("a", ""), schema.Declare[madeRow]("b", ""), schema.Declare[madeRow]("c", "")}

var (
	words     = []string{"", "a", "A", "á", "ab", "Ab", "b", "B", "a b", "a ", "a_b", "é", "e", "12", "3x", "-1", "a,b", "日本"}
	jsonTexts = []string{
		`[1, 2, 2]`, `[]`, `{}`, `{"a": 1, "b": "x"}`, `{"a": null, "l": [3, "y"]}`, `{"a": {"b": 2}, "l": []}`, `"a"`, `7`,
		`[{"a": 1}, {"a": 2, "l": [4, 5]}, {"b": "A"}]`, `["a", "B", null]`, `{"b": "é", "a": true}`,
	}
)

type madeCells [][]any

func (c madeCells) Len() int                  { return len(c) }
func (c madeCells) Value(row, column int) any { return c[row][column] }

type madeSource map[*schema.Table]madeCells

func (s madeSource) Rows(table *schema.Table) (schema.Rows, error) { return s[table], nil }

func (g *queryMaker) tables() madeSource {
	source := madeSource{}
	orNull := func(value any) any { return oneOf(g, nil, value, value, value, value) }
	for i, table := range madeTables {
		for id := range 5 + 3*i {
			source[table] = append(source[table], []any{
				int64(id + 1), orNull(g.Int64N(5)), orNull(g.Int64N(12) - 3), orNull(oneOf(g, words[:8]...)), orNull(oneOf(g, words...)),
				g.IntN(2) == 0, orNull(oneOf(g, jsonTexts...)),
			})
		}
	}
	return source
}

func oneOf[T any](g *queryMaker, choices ...T) T { return choices[g.IntN(len(choices))] }

func (g *queryMaker) chance(percent int) bool { return g.IntN(100) < percent }

func (g *queryMaker) name(prefix string) string {
	g.names++
	return fmt.Sprint(prefix, g.names)
}

// sort is a kind of value, by the letter that stands for it in a form: integer, decimal, text, JSON, or a truth value.
type valueSort = byte

type madeColumn struct {
	text string
	sort valueSort
}

type madeTable struct {
	text    string
	columns []madeColumn
	// unique holds columns that are equal in two rows only if all are.
	unique []string
}

// place is what an expression may use.
type place struct {
	columns []madeColumn
	// grouped, if set, holds the columns that aggregates may read.
	grouped []madeColumn
	// hoist moves an aggregate into the derived table that MySQL gets in place of the grouping.
	hoist func(text string) string
	// depth bounds the expression, and nesting its subqueries.
	depth, nesting int
}

// These forms have plainer words. MySQL loses rows where a row value has a NULL, and places empty text by bytes.
// It also takes FIELD() and QUOTE() of NULL for NULL, when it turns a left join into an inner one.
const (
	locateFrom = "locate({T}, {T}, {I})"
	rowInList  = "({I}, {I}) IN"
	rowOrder   = "({I}, {T}) <"
)

// forms are the expressions of each sort. In a form, {I} is any integer, {x|y} is one of the two, and so on.
var forms = map[valueSort][]string{
	'I': {
		"({I} {+|-|*|DIV|%} {I})", "({I} + {I} * {I} - {I})", "(- {I})", "{abs|sign}({I})", "{char_length|length|ascii}({T})", "locate({T}, {T})",
		locateFrom, "instr(concat({T}) COLLATE {utf8mb4_0900_bin|utf8mb4_0900_as_ci}, {T})", "position({T} IN {T})", "strcmp({C}, {T})", "{B}", "({B} + {B})", "cast({I|D|T} AS signed)",
		"cast({floor|ceil|round}({D}) AS signed)", "{round|truncate}({I}, -1)", either("", "coalesce(") + "field({T}, {T}, {T})" + either("", ", 0)"), "find_in_set({T}, {T})", "json_length({J})", "json_depth({J})",
		"mod({I}, {I})", "cast({I} {&|^} {I} AS signed)", "json_length({J}, {P})", "regexp_instr({T}, '[b本]')",
	},
	'D': {"({I} / {I})", "({D} {+|-|*} {I|D})", "({D} / {I})", "{round|truncate}({D}, {0|1|2})", "abs({D})", "cast({I|D} AS decimal(8, {0|2}))", "({I} * 0.5)"},
	'T': {
		"concat({T}, {T|I|D|B})", "concat_ws({T}, {T}, {T|I})", either("", "coalesce(") + "{upper|lower|reverse|trim|ltrim|rtrim|hex|quote}({T})" + either("", ")"), "{left|right}({T}, {I})",
		"substring({T}, {I})", "substring({T}, {I}, {I})", "substring_index({T}, {T}, {I})", "replace({T}, {T}, {T})", "{lpad|rpad}({T}, {I} % 9, {T})",
		"repeat({T}, {I} % 3)", "trim({LEADING|TRAILING|BOTH} {T} FROM {T})", "insert(concat({T}, 'xéz'), {I} % 4, {I}, {T})", "elt({I}, {T}, {T})", "cast({I|D|J} AS char)",
		"regexp_substr({T}, {'[a-z]+'|'.$'})", "regexp_replace({T}, {'(a)'|'(.)$'}, {'<$1>'|''})",
		"cast(json_type({J}) AS char)", "cast(json_unquote({J}) AS char)", "coalesce({T}, {I})", "if({B}, {I}, {T})",
	},
	'J': {
		"json_extract({J}, {P})", "json_extract({J}, {P}, {P})", "json_array({I|T|J}, {T|J})", "json_object('a', {I|T|J}, 'bb', {T})", "json_keys({J})",
		"json_{set|insert|replace}({J}, '{$.a|$.z|$[1]}', {I|T})", "json_remove({J}, '{$.a|$[0]}')", "json_merge_{patch|preserve}({J}, {J})",
	},
	'B': {
		"({I} {=|=|<>|<|<=|>|>=|<=>} {I})", "({I} {=|<|>=} {I|D})", "({C} {=|=|<>|<|>=|<=>} {T})", "({I} {=|<} {T})", "({I|T|D|J} IS {NULL|NOT NULL})",
		"({B} {AND|OR|OR|XOR} {B})", "({B} OR NOT {B} AND {B})", "(NOT {B})", "({B|I} IS {TRUE|NOT TRUE|FALSE|NOT FALSE})",
		"({I} {IN|NOT IN} ({I}, {I}, {1|NULL}))", "({I} {IN|NOT IN} (0, 1, 3, 4, {5|NULL}))", "({C} {IN|NOT IN} ({T}, 'a'))", "({C} IN ('a', 'b', 'e', 'ab', 'x'))",
		"({I} {BETWEEN|NOT BETWEEN} {I} AND {I})", "({C} BETWEEN {T} AND {T})", "({C} {LIKE|NOT LIKE} {'a%'|'%b'|'_'|'a\\_%'|'%a%b%'|''|T})",
		"({T} REGEXP {'^a'|'[0-9]+'|'b$'})", "(({I}, {T}) {=|<>|<=>} ({I}, {T}))", rowOrder, rowInList,
		"({J} {=|<>} {J})", "json_contains({J}, '{1|2|[2]}')", "json_contains_path({J}, '{one|all}', {P}, {P})", "json_valid({T})", "json_overlaps({J}, {J})",
	},
	// C is text, perhaps in another collation, and P is a JSON path.
	'C': {"{T}", "{T}", "(concat({T}) COLLATE {utf8mb4_0900_ai_ci|utf8mb4_0900_ai_ci|utf8mb4_0900_as_cs|utf8mb4_general_ci})"},
	'P': {"'{$|$.a|$.b|$.l|$[0]|$[1]|$[last]|$.l[0]|$.a.b|$[1].a}'", "'{$.a|$[*]|$.*|$[*].a|$[0 to 1]|$**.a}'"},
}

// choiceForms serve every sort, for which X stands.
var choiceForms = []string{
	"coalesce({X}, {X})", "ifnull({X}, {X})", "nullif({X}, {X})", "if({B}, {X}, {X})", "{greatest|least}({X}, {X})",
	"CASE WHEN {B} THEN {X} WHEN {B} THEN {X} END", "CASE {I} WHEN {I} THEN {X} ELSE {X} END", "CASE {C} WHEN {T} THEN {X} ELSE NULL END",
}

var aggregateForms = map[valueSort][]string{
	'I': {"count(*)", "count({I|T})", "count(DISTINCT {I|C})", "count(DISTINCT {I}, {T})", "{min|max}({I})", "sum({I|B})", "sum(DISTINCT {I})", "json_length(json_arrayagg({I|T}))"},
	'D': {"avg({I})", "avg(DISTINCT {I})", "{sum|min|max}(round({D}, 2))"},
	'T': {"{min|max}({T})"},
}

// either marks text for hc, and plainer text of the same meaning, for when MySQL gets the first wrong.
func either(ours, theirs string) string { return "‹" + ours + "›«" + theirs + "»" }

// without takes out what is between two marks, and any other marks.
func without(text string, open, shut rune) string {
	depth := 0
	return strings.Map(func(r rune) rune {
		switch r {
		case open:
			depth++
		case shut:
			depth--
		}
		if depth > 0 || strings.ContainsRune("‹›«»", r) {
			return -1
		}
		return r
	}, text)
}

func (g *queryMaker) fill(form string, at place) string {
	if form == rowInList {
		left, first, second, not := g.fill("({I}, {I})", at), g.fill("(1, {I})", at), g.fill("({I}, 2)", at), oneOf(g, "", "NOT ")
		return either("("+left+" "+not+"IN ("+first+", "+second+"))", "("+not+"("+left+" = "+first+" OR "+left+" = "+second+"))")
	}
	if form == locateFrom {
		wanted, text, from := g.value('T', at), g.value('T', at), g.value('I', at)
		call := fmt.Sprintf("locate(%s, %s, %s)", wanted, text, from)
		return either(call, fmt.Sprintf("if(length(%s) = 0, (%s BETWEEN 1 AND char_length(%s) + 1) * (0 * char_length(%[3]s) + %[2]s), %[4]s)", wanted, from, text, call))
	}
	if form == rowOrder {
		a, b, c, d, operator := g.value('I', at), g.value('T', at), g.value('I', at), g.value('T', at), oneOf(g, "<", ">=")
		return either(fmt.Sprintf("((%s, %s) %s (%s, %s))", a, b, operator, c, d), fmt.Sprintf("(%s %s %s OR %[1]s = %[3]s AND %s %s %s)", a, operator[:1], c, b, operator, d))
	}
	var out strings.Builder
	for {
		before, rest, found := strings.Cut(form, "{")
		if out.WriteString(before); !found {
			return out.String()
		}
		var hole string
		hole, form, _ = strings.Cut(rest, "}")
		if choice := oneOf(g, strings.Split(hole, "|")...); len(choice) == 1 && forms[choice[0]] != nil {
			out.WriteString(g.value(choice[0], at))
		} else {
			out.WriteString(choice)
		}
	}
}

func (g *queryMaker) value(sort valueSort, at place) string {
	if sort == 'C' || sort == 'P' {
		return g.fill(oneOf(g, forms[sort]...), at)
	}
	if at.grouped != nil && aggregateForms[sort] != nil && g.chance(55) {
		return at.hoist(g.aggregate(sort, place{columns: at.grouped, depth: min(at.depth, 1)}))
	}
	if sort != 'B' && (at.depth <= 0 || g.chance(45)) {
		return g.leaf(sort, at)
	}
	at.depth--
	switch {
	case at.depth < 0:
		return g.fill(oneOf(g, forms['B'][:5]...), at)
	case at.nesting > 0 && sort != 'J' && g.chance(25):
		return g.subquery(sort, at)
	case sort != 'B' && sort != 'J' && g.chance(30):
		return g.fill(strings.ReplaceAll(oneOf(g, choiceForms...), "{X}", "{"+string(sort)+"}"), at)
	}
	return g.fill(oneOf(g, forms[sort]...), at)
}

func (g *queryMaker) leaf(sort valueSort, at place) string {
	fitting := slices.DeleteFunc(slices.Clone(at.columns), func(c madeColumn) bool { return c.sort != sort })
	switch {
	case len(fitting) > 0 && g.chance(80):
		return oneOf(g, fitting...).text
	case sort == 'T':
		return "'" + oneOf(g, words...) + "'"
	case sort == 'J':
		return "cast('" + oneOf(g, jsonTexts...) + "' AS json)"
	case sort == 'D':
		return oneOf(g, "0.5", "1.25", "-2.5", "3.0", "("+g.leaf('I', at)+" * 1.5)")
	}
	return fmt.Sprint(g.IntN(6) - 1)
}

func (g *queryMaker) aggregate(sort valueSort, at place) string {
	if sort != 'T' || g.chance(40) {
		return g.fill(oneOf(g, aggregateForms[sort]...), at)
	}
	parts := []string{g.fill("{T|I}", at), g.fill("{T|I}", at)}[:1+g.IntN(2)]
	order := ""
	for _, part := range parts {
		// MySQL drops a constant key, and gives its direction to the next.
		order += ", concat(" + part + either("", ", if(rand() < 2, '', '')") + ")" + oneOf(g, "", " DESC")
	}
	return g.fill("group_concat({|DISTINCT }", at) + strings.Join(parts, ", '=', ") + " ORDER BY" + order[1:] + g.fill("{| SEPARATOR ''| SEPARATOR '; '})", at)
}

func (g *queryMaker) subquery(sort valueSort, at place) string {
	// MySQL moves the test of IN into each side of an INTERSECT, drops the DISTINCT of an EXISTS that has an OFFSET,
	// and applies a LIMIT before it joins a JSON_TABLE.
	apart := func(limited bool, sorts ...valueSort) string {
		return either("", "SELECT * FROM (") + g.query(sorts, at.columns, at.nesting-1, limited, false).text + either("", ") "+g.name("d"))
	}
	if sort != 'B' {
		return "(" + apart(false, sort) + g.fill(" ORDER BY 1{| DESC} LIMIT 1{|| OFFSET 1})", at)
	}
	switch g.IntN(5) {
	case 0:
		return g.fill("({I} {IN|NOT IN} (", at) + apart(false, 'I') + "))"
	case 1:
		return g.fill("({C} {IN|NOT IN} (", at) + apart(false, 'T') + "))"
	case 2:
		return g.fill("(({I}, {T}) {IN|NOT IN} (", at) + apart(false, 'I', 'T') + "))"
	}
	return g.fill("({|NOT }EXISTS (", at) + apart(true, 'I') + "))"
}

func (g *queryMaker) sorts() []valueSort {
	return append([]valueSort{'I'}, []valueSort{oneOf[valueSort](g, 'T', 'T', 'I'), oneOf[valueSort](g, 'T', 'I', 'D'), 'I'}[:g.IntN(4)]...)
}

func (t madeTable) as(alias string) madeTable {
	named := madeTable{text: t.text + " " + alias}
	for _, column := range t.columns {
		named.columns = append(named.columns, madeColumn{alias + "." + column.text, column.sort})
	}
	for _, column := range t.unique {
		named.unique = append(named.unique, alias+"."+column)
	}
	return named
}

func (g *queryMaker) baseTable() madeTable {
	return madeTable{oneOf(g, "a", "b", "c"), []madeColumn{{"id", 'I'}, {"k", 'I'}, {"n", 'I'}, {"s", 'T'}, {"w", 'T'}, {"flag", 'I'}, {"doc", 'J'}}, []string{"id"}}
}

// table may be lateral, if there are columns before it.
func (g *queryMaker) table(outer, before []madeColumn, nesting int) madeTable {
	table := g.baseTable()
	switch choice := g.IntN(100); {
	case choice < 25 && len(g.ctes) > 0:
		table = oneOf(g, g.ctes...)
	case choice < 40 && nesting > 0 && before != nil && g.chance(50):
		table = g.query(g.sorts(), slices.Concat(outer, before), nesting-1, true, false)
		table.text = "LATERAL (" + table.text + ")"
	case choice < 40 && nesting > 0:
		table = g.query(g.sorts(), oneOf(g, nil, outer), nesting-1, true, false)
		table.text = "(" + table.text + ")"
	case choice > 88 && before != nil:
		table = madeTable{"json_table(" + g.leaf('J', place{columns: before}) + g.fill(", '{$[*]|$[*]|$.l[*]|$|$.*}' COLUMNS (o FOR ORDINALITY, "+
			"i int PATH '{$.a|$.a.b}', e int EXISTS PATH {P}, v varchar(20) PATH '{$|$.b}', j json PATH '$'))", place{}),
			[]madeColumn{{"i", 'I'}, {"e", 'I'}, {"v", 'T'}, {"j", 'J'}}, []string{"o"}}
	}
	return table.as(g.name("t"))
}

func (g *queryMaker) from(outer []madeColumn, nesting, most int) madeTable {
	all := g.table(outer, nil, nesting)
	for range g.IntN(most) {
		join := oneOf(g, "JOIN", "JOIN", "LEFT JOIN", "LEFT JOIN", "RIGHT JOIN", "CROSS JOIN")
		var right madeTable
		switch {
		case g.chance(10):
			first, second := g.baseTable().as(g.name("t")), g.baseTable().as(g.name("t"))
			inner := g.fill(" {JOIN|LEFT JOIN|RIGHT JOIN} ", place{}) + second.text + g.fill(" USING ({k|s|id|k, flag})", place{})
			right = madeTable{"(" + first.text + inner + ")", slices.Concat(first.columns, second.columns), slices.Concat(first.unique, second.unique)}
		case g.chance(8):
			right = g.from(outer, 0, 2)
			right.text = "(" + right.text + ")"
		case join == "RIGHT JOIN":
			right = g.table(outer, nil, nesting)
		default:
			right = g.table(outer, all.columns, nesting)
		}
		both := place{columns: slices.Concat(all.columns, right.columns), depth: 1, nesting: min(nesting, g.IntN(2))}
		all.text += " " + join + " " + right.text
		if sort := oneOf[valueSort](g, 'I', 'I', 'T'); join != "CROSS JOIN" {
			equal := g.leaf(sort, place{columns: all.columns}) + " = " + g.leaf(sort, place{columns: right.columns})
			all.text += " ON " + oneOf(g, equal, equal, equal+g.fill(" {AND|OR} {B}", both), g.value('B', both), "TRUE")
		}
		all.columns, all.unique = both.columns, slices.Concat(all.unique, right.unique)
	}
	return all
}

// window breaks ties by the unique columns, where they could show.
func (g *queryMaker) window(sort valueSort, at place, unique []string, sensitive bool) string {
	at.depth, at.nesting = g.IntN(2), 0
	key := func(form string) string { return g.fill("coalesce("+form+"){|| DESC}", at) }
	partition, order := g.fill("{||PARTITION BY coalesce(}", at), " ORDER BY "+key("{I|C}")
	if partition != "" {
		partition += g.fill("{I|C})", at)
	}
	if g.chance(30) {
		order += ", " + key("{I|T}")
	}
	call := map[valueSort]string{'I': "{count|sum|min|max}({I})", 'D': "avg({I})", 'T': "{min|max}({T})"}[sort]
	const ends = "{UNBOUNDED PRECEDING AND CURRENT ROW|UNBOUNDED PRECEDING AND 1 PRECEDING|2 PRECEDING AND 1 FOLLOWING|CURRENT ROW AND UNBOUNDED FOLLOWING|" +
		"1 FOLLOWING AND 3 FOLLOWING|3 PRECEDING AND 1 PRECEDING|CURRENT ROW AND CURRENT ROW|1 PRECEDING AND UNBOUNDED FOLLOWING}"
	switch choice := g.IntN(8); {
	case choice == 0:
		order = ""
	case choice == 1:
		order = " ORDER BY " + key("{I}") + g.fill(" RANGE BETWEEN "+ends, at)
	case choice == 2 && sort == 'I':
		call = oneOf(g, "rank()", "dense_rank()", "count(*)")
	case choice == 2 && sort == 'D':
		call = oneOf(g, "percent_rank()", "cume_dist()")
		return "cast(" + call + " OVER (" + partition + order + ") AS decimal(5, 3))"
	case choice > 3 && sensitive:
		hole := "{" + string(sort) + "}"
		call = oneOf(g, call, "{lag|lead}("+hole+")", "{lag|lead}("+hole+", {0|2}, "+hole+")", "{first|last}_value("+hole+")", "nth_value("+hole+", 2)")
		if sort == 'I' && g.chance(30) {
			call = oneOf(g, "row_number()", "ntile({2|3|7})")
		}
		order = strings.Join(append([]string{order}, unique...), ", ") + g.fill(oneOf(g, "", " ROWS 1 PRECEDING", " ROWS BETWEEN "+ends), at)
	}
	return g.fill(call, at) + " OVER (" + partition + order + ")"
}

func (g *queryMaker) block(sorts []valueSort, outer []madeColumn, nesting int, top bool) (made madeTable) {
	from := g.from(outer, nesting, min(nesting+2, 3))
	at := place{columns: slices.Concat(from.columns, from.columns, outer), depth: 2, nesting: nesting}
	where := ""
	if sort := oneOf[valueSort](g, 'I', 'I', 'T'); outer != nil && g.chance(60) {
		where = " WHERE " + g.leaf(sort, place{columns: from.columns}) + oneOf(g, " = ", " = ", " < ") + g.leaf(sort, place{columns: outer})
	} else if g.chance(50) {
		where = " WHERE " + g.value('B', at)
	}
	// MySQL mixes up aggregates that share a SELECT with DISTINCT or a window, so it gets those steps in SELECTs of their own.
	var hoisted, keys []string
	groups, having := g.name("g"), ""
	if g.chance(30) {
		at.columns, at.grouped, from.unique = nil, from.columns, nil
		at.hoist = func(text string) string {
			name := g.name("h")
			hoisted = append(hoisted, text+" AS "+name)
			return either(text, groups+"."+name)
		}
		for range g.IntN(3) {
			if key := oneOf(g, from.columns...); key.sort != 'J' && g.chance(80) {
				named := at.hoist(key.text)
				at.columns, keys, from.unique = append(at.columns, madeColumn{named, key.sort}), append(keys, key.text), append(from.unique, named)
			} else {
				key := g.fill("coalesce({I|C})", place{columns: from.columns, depth: 1})
				keys = append(keys, key+either("", ", isnull("+key+")")) // MySQL can group NULL with ''
				from.unique = append(from.unique, "")                    // such a key cannot be named again, so the groups have no total order
			}
		}
		if count := at.hoist("count(*)"); g.chance(40) || keys == nil {
			having = oneOf(g, count+" >= 0", "("+count+" > 1 OR "+g.value('B', at)+")")
		}
	}
	var items []string
	windows, sensitive := g.chance(25), !slices.Contains(from.unique, "")
	for i, sort := range sorts {
		item := g.value(sort, at)
		if windows && sort != 'J' && g.chance(60) {
			// Two windows could number rows that are alike in two ways.
			own := at
			if at.grouped == nil {
				own.columns = from.columns // MySQL's windows keep the first value of an outer column
			}
			item, sensitive = g.window(sort, own, from.unique, sensitive), false
		}
		if sort == 'D' && !top {
			item = "round(" + item + ", 2)"
		}
		name := fmt.Sprint("c", i)
		items, made.columns, made.unique = append(items, item+" AS "+name), append(made.columns, madeColumn{name, sort}), append(made.unique, name)
	}
	if keys != nil {
		where += " GROUP BY " + strings.Join(keys, ", ")
	}
	// MySQL takes no heed of a frame where it knows that there is one row.
	unknown := ""
	if alias := g.name("z"); windows {
		unknown = either("", " JOIN (SELECT 1 z UNION SELECT 2) "+alias+" ON "+alias+".z + rand() < 2")
	}
	made.text = "SELECT " + strings.Join(items, ", ") + " FROM "
	if at.grouped == nil {
		made.text += from.text + unknown + where
	} else {
		made.text += either("", "(SELECT "+strings.Join(hoisted, ", ")+" FROM ") + from.text + where + either("", ") "+groups) + unknown
	}
	if having != "" {
		made.text += either(" HAVING ", " WHERE ") + having
	}
	if g.chance(20) {
		made.text = "SELECT DISTINCT " + either("", "* FROM (SELECT ") + strings.TrimPrefix(made.text, "SELECT ") + either("", ") "+g.name("d"))
	}
	return made
}

func (g *queryMaker) totalOrder(of madeTable) string {
	var terms []string
	for _, i := range g.Perm(len(of.columns)) {
		terms = append(terms, oneOf(g, of.columns[i].text, fmt.Sprint(i+1))+oneOf(g, "", " DESC"))
	}
	return " ORDER BY " + strings.Join(terms, ", ") + g.fill("{| LIMIT 3| LIMIT 4 OFFSET 1| LIMIT 2, 5| LIMIT 20}", place{})
}

func (g *queryMaker) query(sorts []valueSort, outer []madeColumn, nesting int, limited, top bool) madeTable {
	made := g.block(sorts, outer, nesting, top)
	parts := 0
	for ; parts < 3 && g.chance(15+20*parts); parts++ {
		other := g.block(sorts, outer, max(nesting-1, 0), top)
		if g.chance(25) {
			other.text = "(" + other.text + g.totalOrder(other) + ")"
		}
		if parts > 0 && g.chance(30) {
			made.text = "(" + made.text + g.totalOrder(made) + ")"
		}
		made.text += g.fill(" {UNION|UNION|UNION ALL|UNION ALL|EXCEPT|EXCEPT ALL|INTERSECT|INTERSECT ALL} ", place{}) + other.text
	}
	if parts > 0 {
		// MySQL can lose the row of a derived EXCEPT that it knows to have at most one.
		made.text += either("", " UNION ALL SELECT NULL"+strings.Repeat(", NULL", len(sorts)-1)+" FROM a WHERE rand() > 2")
	}
	if limited && g.chance(25) {
		made.text += g.totalOrder(made)
	}
	return made
}

func (g *queryMaker) recursiveCTE(name string) string {
	g.ctes = append(g.ctes, madeTable{name, []madeColumn{{"x", 'I'}, {"d", 'I'}, {"p", 'T'}}, []string{"x", "d", "p"}})
	return name + g.fill("(x, d, p) AS (SELECT {id|k}, 0, cast(s AS char(200)) FROM {a|b} WHERE id < 4 UNION {ALL |}SELECT e.{id|k|n}, r.d + 1, "+
		"{r.p|e.w|concat(r.p, '/', e.s)} FROM ", place{}) + name + g.fill(" r {JOIN|LEFT JOIN} {a|b} e ON e.{k|id} = r.x WHERE r.d < 2)", place{})
}

// statement also says whether the order of the rows is fixed.
func (g *queryMaker) statement() (text string, ordered bool) {
	g.names, g.ctes = 0, nil
	if g.chance(20) {
		table := g.baseTable()
		return "SELECT id, " + g.fill("{I|T|D|B|J}", place{columns: table.columns, depth: 1 + g.IntN(3)}) + " FROM " + table.text, false
	}
	var with []string
	for len(with) < 2 && g.chance(20) {
		name := g.name("cte")
		if g.chance(30) {
			with = append(with, g.recursiveCTE(name))
			continue
		}
		cte := g.query(g.sorts(), nil, g.IntN(2), true, false)
		with, cte.text = append(with, name+" AS ("+cte.text+")"), name
		g.ctes = append(g.ctes, cte)
	}
	if with != nil {
		text = "WITH RECURSIVE " + strings.Join(with, ", ") + " "
	}
	made := g.query(g.sorts(), nil, oneOf(g, 0, 0, 1, 1, 2), false, true)
	if ordered = g.chance(35); ordered {
		made.text += g.totalOrder(made)
	}
	return text + made.text, ordered
}
