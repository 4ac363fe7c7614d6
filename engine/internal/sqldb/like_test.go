package sqldb

import (
	"fmt"
	"testing"
)

func TestBackslashesEscapeWildcards(t *testing.T) {
	const names = `(SELECT '__init__' AS n UNION ALL SELECT 'exists' UNION ALL SELECT 'a_b' UNION ALL SELECT 'a%' UNION ALL SELECT 'a\\b') x`
	for condition, want := range map[string]string{
		`n LIKE '\_\_%\_\_'`:                                `[[__init__]]`,
		`n LIKE "\_\_%"`:                                    `[[__init__]]`,
		`n LIKE '\\_\\_%'`:                                  `[[__init__]]`,
		`n LIKE 'a\_b'`:                                     `[[a_b]]`,
		`n LIKE 'a_b'`:                                      `[[a\b] [a_b]]`,
		`n LIKE 'a\%'`:                                      `[[a%]]`,
		`n LIKE 'a\\\\%'`:                                   `[[a\b]]`,
		`n LIKE CONCAT('a\_', '%')`:                         `[[a_b]]`,
		`n LIKE 'a|_b' ESCAPE '|'`:                          `[[a_b]]`,
		`n NOT LIKE '%\_%' AND n LIKE 'e%'`:                 `[[exists]]`,
		`/* it's */ n LIKE 'a\_b'`:                          `[[a_b]]`,
		"-- it's\n n LIKE 'a\\_b'":                          `[[a_b]]`,
		`n <> 'it''s \' --' AND n LIKE 'a\_b'`:              `[[a_b]]`,
		`EXISTS (SELECT 1 FROM refs WHERE x.n LIKE 'a\_b')`: `[[a_b]]`,
	} {
		f := newFixture(1, 1)
		statement := "SELECT n FROM " + names + " WHERE " + condition
		db := NewCatalog(f.tables, []View{{Name: "v", SQL: statement}}).Open(f)
		for _, statement := range []string{statement, "SELECT * FROM v"} {
			if got := fmt.Sprint(sortedLines(mustQuery(t, db, statement))); got != want {
				t.Errorf("%s, in %.15s: got %s, want %s", condition, statement, got, want)
			}
		}
	}
	got := mustQuery(t, newFixture(1, 1).open(), "SELECT 'exists' LIKE '\\_\\_%\\_\\_' AS `it's\\_`, '\\_\\%'")
	if text := fmt.Sprint(got.Columns[0], got.Rows); text != `it's\_[[false \_\%]]` {
		t.Errorf("got %s", text)
	}
}
