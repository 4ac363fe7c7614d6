package sqldb

import (
	"strings"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/vitess/go/vt/sqlparser"
	"github.com/hc/hc/schema"
)

// beforeName is the database of an earlier revision's tables. It is not listed, since only hc query --since fills it.
const beforeName = "before"

type beforeDatabase struct{ tables []*schema.Table }

func (beforeDatabase) Name() string { return beforeName }

func (d beforeDatabase) GetTableInsensitive(_ *sql.Context, name string) (sql.Table, bool, error) {
	for _, declared := range d.tables {
		if strings.EqualFold(declared.Name, name) && schema.Before(declared) != nil {
			return newTable(schema.Before(declared)), true, nil
		}
	}
	return nil, false, nil
}

func (d beforeDatabase) GetTableNames(*sql.Context) (names []string, err error) {
	for _, declared := range d.tables {
		if schema.Before(declared) != nil {
			names = append(names, declared.Name)
		}
	}
	return names, nil
}

func databaseOf(declared *schema.Table) string {
	if schema.Original(declared) != nil {
		return beforeName
	}
	return DatabaseName
}

// quoteBefore puts `before.` in backticks, because it is a reserved word.
func quoteBefore(text string) string {
	if !strings.Contains(strings.ToLower(text), beforeName+".") {
		return text
	}
	var out strings.Builder
	tokens, copied := sqlparser.NewStringTokenizer(text), 0
	for kind, _ := tokens.Scan(); kind != 0 && kind != sqlparser.LEX_ERROR; kind, _ = tokens.Scan() {
		// The tokenizer has read one character ahead.
		if end := tokens.Position - 1; kind == sqlparser.BEFORE && end < len(text) && end >= copied+len(beforeName) && text[end] == '.' {
			out.WriteString(text[copied:end-len(beforeName)] + "`" + beforeName + "`")
			copied = end
		}
	}
	return out.String() + text[copied:]
}
