package sqldb

import (
	"fmt"
	"strings"
	"testing"
)

const threeRows = "(SELECT 1 n UNION SELECT 2 UNION SELECT 3) t"

// These need no server. The last group is what MySQL itself gets wrong, so the generator cannot ask it.
func TestAnswers(t *testing.T) {
	db := newFixture(20, 1).open()
	for _, c := range [][2]string{
		{"SELECT sum(n) OVER (ORDER BY n DESC) FROM " + threeRows + " ORDER BY n", "[[6] [5] [3]]"},
		{"SELECT sum(NULL + n) OVER (), avg(nullif(n, n)) OVER () FROM " + threeRows + " LIMIT 1", "[[<nil> <nil>]]"},
		{"SELECT n % 2 AS odd, count(*) AS c, rank() OVER (ORDER BY c DESC), sum(count(*)) OVER () FROM " + threeRows + " GROUP BY odd", "[[1 2 1 3] [0 1 2 3]]"},
		{"SELECT 3 n UNION SELECT 2 UNION SELECT 1 ORDER BY n LIMIT 1 OFFSET 1", "[[2]]"},
		{"SELECT group_concat(a, '=', b), group_concat(b) FROM (SELECT 'k' a, '' b UNION SELECT 'l', 'v') t", "[[k=,l=v ,v]]"},
		{"SELECT n, m FROM " + threeRows + " LEFT JOIN LATERAL (SELECT n AS m FROM dual WHERE n = 2) u ON TRUE", "[[1 <nil>] [2 2] [3 <nil>]]"},
		{"SELECT n, m FROM (SELECT 1 n) t LEFT JOIN JSON_TABLE('[]', '$[*]' COLUMNS (m int PATH '$')) u ON TRUE", "[[1 <nil>]]"},
		{"SELECT locate('b', 'éBb'), 'A' COLLATE utf8mb4_0900_ai_ci IN ('a', 'b'), (1, 'a') IN (SELECT 1, 'a')", "[[3 true true]]"},
		{"SELECT sum(s = 'a'), sum(s = 'A') FROM (SELECT 'a' s) t", "[[1 0]]"},
		{"WITH c AS (SELECT n FROM " + threeRows + ") SELECT (SELECT count(*) FROM c d WHERE d.n < c.n) FROM c GROUP BY n", "[[0] [1] [2]]"},
		{"SELECT n, m FROM " + threeRows + " FULL OUTER JOIN (SELECT 3 m UNION SELECT 4) u ON m = n", "[[1 <nil>] [2 <nil>] [3 3] [<nil> 4]]"},
		{"SELECT DISTINCT n % 2 FROM " + threeRows + " ORDER BY abs(n - 2)", "[[0] [1]]"},
		{"SELECT count(*) FROM (SELECT r, lag(r) OVER () AS last FROM (SELECT rand() AS r FROM refs ORDER BY r) s) t WHERE r < last", "[[0]]"},
		{"SELECT 1--1 --a comment", "[[2]]"},

		{"SELECT count(1) OVER (ORDER BY count(*) ROWS BETWEEN 1 FOLLOWING AND 3 FOLLOWING) FROM refs", "[[0]]"},
		{"SELECT (SELECT sum(n) OVER () FROM classes LIMIT 1) DIV (SELECT count(*) FROM classes) FROM " + threeRows, "[[1] [2] [3]]"},
		{"SELECT 0 EXCEPT ALL SELECT NULL", "[[0]]"},
		{"SELECT insert('é', 2, 1, 'x'), instr('á' COLLATE utf8mb4_0900_ai_ci, 'a')", "[[é 1]]"},
	} {
		if got := fmt.Sprint(mustQuery(t, db, c[0]).Rows); got != c[1] {
			t.Errorf("%s: got %s, want %s", c[0], got, c[1])
		}
	}
}

func TestARefusalGivesTheRewrite(t *testing.T) {
	db := newFixture(20, 1).open()
	for statement, want := range map[string]string{
		"SELECT name, count(*) FROM refs":                                                    "add it to GROUP BY",
		"SELECT line, rank() OVER (ORDER BY id) FROM refs GROUP BY line":                     "refs.id has several values",
		"SELECT line FROM refs GROUP BY line HAVING (SELECT id) > 0":                         "refs.id has several values",
		"SELECT id FROM refs WHERE count(*) > 1":                                             "use HAVING",
		"SELECT count(*) AS n FROM refs GROUP BY n":                                          "derived table",
		"SELECT id FROM refs WHERE rank() OVER () = 1":                                       "derived table",
		"SELECT count(DISTINCT id) OVER () FROM refs":                                        "derived table",
		"SELECT sum(id) OVER (ORDER BY name RANGE 1 PRECEDING) FROM refs":                    "use ROWS",
		"SELECT id FROM refs, classes":                                                       "table's name",
		"SELECT 9223372036854775807 + 1":                                                     "DECIMAL(65)",
		"SELECT line FROM refs GROUP BY line WITH ROLLUP":                                    "UNION ALL",
		"SELECT id FROM refs WHERE id > ALL (SELECT id FROM classes)":                        "MAX()",
		"SELECT 1 MEMBER OF ('[1]')":                                                         "JSON_CONTAINS",
		"(SELECT id FROM refs LIMIT 3) ORDER BY id":                                          "SELECT * FROM (",
		"SELECT SQL_CALC_FOUND_ROWS id FROM refs":                                            "COUNT(*) OVER ()",
		"SHOW TABLES WHERE EXISTS (SELECT 1 FROM refs)":                                      "information_schema",
		"WITH RECURSIVE n(i) AS (SELECT i FROM n UNION SELECT 1) SELECT i FROM n":            "after its first SELECT",
		"WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT count(*) FROM n": "iteration limit",
	} {
		if _, err := db.Query(t.Context(), statement); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "%!") {
			t.Errorf("%s: got %v, want an error with %q", statement, err, want)
		}
	}
}
