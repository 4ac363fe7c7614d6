//go:build unix

package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/hc/hc/engine"
	"github.com/hc/hc/schema"
)

// duckDB returns the rows of each statement, after a row of its columns' names.
func duckDB(t *testing.T, dir string, statements ...string) (results [][][]any) {
	t.Helper()
	const script = `import duckdb, json, sys
db = duckdb.connect(config={"autoinstall_known_extensions": False})
print(json.dumps([[[c[0] for c in db.execute(s).description], *db.fetchall()] for s in sys.argv[1:]]))`
	command := exec.Command(needed(t, "HC_TEST_PYTHON_CLIENTS"), append([]string{"-c", script}, statements...)...)
	command.Dir, command.Stderr = dir, t.Output()
	output, err := command.Output()
	succeed(t, err, json.Unmarshal(output, &results))
	return results
}

func TestExport_DuckDBAnswersOverThreeRepositories(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	command := exec.Command("sh", "-ec", `
mkdir -p venv/lib/python3.13/site-packages shop billing reports; echo 'version = 3.13.0' > venv/pyvenv.cfg
echo 'def charge(amount): ...' > venv/lib/python3.13/site-packages/payments.py
commit() { git -C $1 init -q; git -C $1 add .; git -C $1 -c user.name=t -c user.email=t@example.com commit -qm work; }
printf 'import payments\ndef buy():\n    payments.charge(1)\n' > shop/cart.py; commit shop
git -C shop remote add origin git@example.com:acme/shop.git
printf 'from payments import charge as bill\nclass Plan(dict):\n    def renew(self, n: int = 2):\n        bill(n, note="é")\n' > billing/plans.py
printf 'import payments\npayments.charge(3)\n' > reports/sums.py; commit reports
hc export lake --python venv --root reports
printf 'def charge(): ...\ncharge()\n' > reports/sums.py; commit reports
hc export lake --python venv --root reports
hc export lake --python venv --root shop
hc export lake --python venv --root shop
hc export lake --python venv --root billing --repository 'büro 50%=a+b' --commit 007`)
	command.Dir = dir
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	page, err := os.ReadFile("../../docs/export.md")
	succeed(t, err)
	statements := []string{
		string(regexp.MustCompile("(?s)```sql\n(.*?)```").FindSubmatch(page)[1]),
		`SELECT count(*) AS exports, count(committed_at) AS dated, min("commit") FILTER (committed_at IS NULL) AS label FROM read_parquet('lake/exports/*/*/*')`,
	}
	for _, table := range schema.CodeTables() {
		statements = append(statements, "FROM read_parquet('lake/"+table.Name+"/*/commit=007/*', hive_partitioning = false)")
	}
	results := duckDB(t, dir, statements...)
	const want = `[[["repository","file","line","caller"],["acme/shop","cart.py",3,"cart.buy"],["büro 50%=a+b","plans.py",4,"plans.Plan.renew"]],` +
		`[["exports","dated","label"],[4,3,"007"]]]`
	if got := encoded(results[:2]); got != want {
		t.Errorf("got %s", got)
	}

	// Each table reads as it does in hc's own SQL, and there is no other.
	billing, err := engine.Open(engine.Options{Root: filepath.Join(dir, "billing"), Python: filepath.Join(dir, "venv")})
	succeed(t, err)
	defer billing.Close()
	for i, table := range schema.CodeTables() {
		var columns []string
		for _, column := range table.Columns() {
			if column.Name[0] != '_' {
				columns = append(columns, "`"+column.Name+"`")
			}
		}
		own, err := billing.Query(t.Context(), "SELECT "+strings.Join(columns, ", ")+" FROM "+table.Name)
		succeed(t, err)
		var names []any
		var want [][]any
		succeed(t, json.Unmarshal([]byte(encoded(own.Columns)), &names), json.Unmarshal([]byte(encoded(own.Rows)), &want))
		if want = append([][]any{names}, want...); !reflect.DeepEqual(results[2+i], want) {
			t.Errorf("%s: got %v, want %v", table.Name, results[2+i], want)
		}
	}
	if entries, _ := os.ReadDir(filepath.Join(dir, "lake")); len(entries) != len(schema.CodeTables())+1 {
		t.Errorf("the folder holds %v", entries)
	}
}
