package wire_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/go-sql-driver/mysql"

	"github.com/hc/hc/engine"
)

func several(config *mysql.Config) { config.MultiStatements = true }

func TestStatements(t *testing.T) {
	conn := serve(t, project(t), engine.ServeOptions{}).connect(t, several)
	expect(t, conn, "total 1", "SELECT name, line FROM symbols WHERE name = 'total'")
	expect(t, conn, "total 1", "SELECT name, line FROM symbols WHERE name = ? AND line >= ? AND name <> ':v?' LIMIT ?", "total", 1, 5)
	expect(t, conn, "3", "WITH RECURSIVE n(i) AS (SELECT 1 UNION SELECT i + 1 FROM n WHERE i < ?) SELECT max(i) FROM n", 3)
	expect(t, conn, `it's \_ é 1.5  -7`, "SELECT ?, ?, ?, ?", `it's \_ é`, 1.5, nil, -7)
	expect(t, conn, "__hidden", `SELECT name FROM symbols WHERE name LIKE '\_\_%'`)
	expect(t, conn, "__hidden", "SELECT name FROM symbols WHERE name LIKE ?", `\_\_%`)
	expect(t, conn, "undefined_symbol 6 1", "SELECT kind, line, json_valid(evidence) FROM findings WHERE confidence <> ?", "likely")
	expect(t, conn, "1", "SELECT count(*) > 0 FROM symbols a JOIN symbols b USING (file)")
	expect(t, conn, "\nx", "WITH RECURSIVE n(i, s) AS (SELECT 1, NULL UNION ALL SELECT 2, 'x' FROM n WHERE i < 2) SELECT s FROM n")
	expect(t, conn, "5000", "SELECT length(group_concat(repeat('x', 5000)))")
	expect(t, conn, ";\n2", "SELECT ';'; SET @a = 2; SELECT @a; -- done")
	expect(t, conn, "1", "SET @n = 'total'; PREPARE p FROM 'SELECT line FROM symbols WHERE name = ?'; EXECUTE p USING @n; DEALLOCATE PREPARE p")
	expect(t, conn, "5", "SET @line = (SELECT line FROM symbols WHERE name = '__hidden'); SELECT @line")
	expect(t, conn, "information_schema", "USE information_schema; SELECT database(); USE hc")
	refused(t, conn, "p", "EXECUTE p")
	refused(t, conn, "1146", "SELECT * FROM absent")
	refused(t, conn, "1064", "SELEC 1")
	refused(t, conn, "1049", "USE mysql")
	refused(t, conn, "256 KiB", "SELECT '"+strings.Repeat("x", engine.MaxQueryBytes)+"'")
	refused(t, conn, "nests", "SELECT ?"+strings.Repeat("+1", 100_000), 1)
}

func TestDescriptions(t *testing.T) {
	s := serve(t, project(t), engine.ServeOptions{})
	conn := s.connect(t)
	for _, relation := range must(engine.Schema(s.options, "")) {
		expect(t, conn, relation.Name, "SHOW TABLES WHERE Tables_in_hc = ?", relation.Name)
		expect(t, conn, relation.Doc, "SELECT table_comment FROM information_schema.tables WHERE table_schema = 'hc' AND table_name = ?", relation.Name)
	}
	columns := "\n" + must(ask(t.Context(), conn, "SELECT table_name, column_name, column_comment FROM information_schema.columns")) + "\n"
	for _, relation := range must(engine.Schema(s.options, "")) {
		for _, column := range relation.Columns {
			if want := "\n" + relation.Name + " " + column.Name + " " + column.Doc + "\n"; !strings.Contains(columns, want) {
				t.Errorf("information_schema.columns lacks %q", want)
			}
		}
	}
	expect(t, conn, "findings", "SELECT table_name FROM information_schema.views WHERE table_name = 'findings'")
	expect(t, conn, "1", "SELECT count(*) FROM information_schema.statistics WHERE table_name = 'symbols' AND column_name = 'name'")
}

// These are the kinds of statement that drivers and graphical clients send when they connect and browse.
const chatter = `/* driver */SELECT @@session.auto_increment_increment AS auto_increment_increment, @@character_set_client, @@character_set_connection, @@character_set_results, @@character_set_server, @@collation_server, @@collation_connection, @@init_connect, @@interactive_timeout, @@license, @@lower_case_table_names, @@max_allowed_packet, @@net_write_timeout, @@performance_schema, @@sql_mode, @@system_time_zone, @@time_zone, @@transaction_isolation, @@wait_timeout
SELECT @@version_comment LIMIT 1
SELECT version(), @@version, @@version_compile_os, database(), schema(), current_user(), user(), connection_id()
SELECT @@session.transaction_read_only, @@tx_isolation, @@global.character_set_server, @@event_scheduler, @@default_storage_engine
SET NAMES utf8mb4
SET NAMES 'utf8mb4' COLLATE 'utf8mb4_general_ci'
SET CHARACTER SET utf8
SET character_set_results = NULL
SET autocommit = 0
SET @@session.autocommit = ON, SQL_SAFE_UPDATES = 1
SET sql_mode = CONCAT(@@sql_mode, ',STRICT_TRANS_TABLES'), NAMES utf8mb4
SET session_track_system_variables = CONCAT(@@global.session_track_system_variables, ',transaction_isolation')
SET SQL_SELECT_LIMIT = 200
SET SQL_SELECT_LIMIT = DEFAULT
SET net_write_timeout = 600
SET time_zone = '+00:00'
SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ
SET SESSION TRANSACTION READ ONLY
SET SESSION TRANSACTION READ WRITE
/*!40101 SET @old = @@character_set_client */
START TRANSACTION READ ONLY
START TRANSACTION WITH CONSISTENT SNAPSHOT
SAVEPOINT a
ROLLBACK TO SAVEPOINT a
COMMIT
BEGIN
ROLLBACK
SHOW DATABASES
SHOW SCHEMAS
SHOW CREATE DATABASE hc
SHOW FULL TABLES FROM hc WHERE Table_type = 'VIEW'
SHOW TABLE STATUS FROM hc LIKE 'symbols'
SHOW CREATE TABLE symbols
SHOW CREATE TABLE findings
SHOW CREATE VIEW findings
SHOW FULL COLUMNS FROM symbols FROM hc
SHOW INDEX FROM symbols
DESCRIBE findings
SHOW VARIABLES LIKE 'lower_case_table_names'
SHOW SESSION VARIABLES WHERE Variable_name IN ('sql_mode', 'version')
SHOW GLOBAL VARIABLES
SHOW SESSION STATUS LIKE 'Ssl_cipher'
SHOW GLOBAL STATUS
SHOW ENGINES
SHOW CHARSET
SHOW CHARACTER SET WHERE charset = 'utf8mb4'
SHOW COLLATION
SHOW PLUGINS
SHOW PRIVILEGES
SHOW GRANTS
SHOW WARNINGS
SHOW COUNT(*) WARNINGS
SHOW ERRORS
SHOW COUNT(*) ERRORS
SHOW FULL PROCESSLIST
SHOW TRIGGERS FROM hc
SHOW EVENTS FROM hc
SHOW PROCEDURE STATUS WHERE Db = 'hc'
SHOW FUNCTION STATUS WHERE Db = 'hc'
EXPLAIN SELECT * FROM symbols
EXPLAIN ANALYZE SELECT name FROM symbols ORDER BY line`

func TestChatter(t *testing.T) {
	conn := serve(t, project(t), engine.ServeOptions{}).connect(t)
	statements := strings.Split(chatter, "\n")
	for table := range strings.Lines(must(ask(t.Context(), conn, "SHOW TABLES FROM information_schema"))) {
		statements = append(statements, "SELECT * FROM information_schema.`"+strings.TrimSpace(table)+"`")
	}
	for _, text := range statements {
		if _, err := ask(t.Context(), conn, text); err != nil {
			t.Errorf("%s: %v", text, err)
		}
	}
	expect(t, conn, "total", "SELECT name FROM symbols WHERE name = 'total'")
}

func TestRefusals(t *testing.T) {
	s := serve(t, project(t), engine.ServeOptions{})
	conn, secret, out := s.connect(t, several), filepath.Join(s.options.Root, "shop.py"), filepath.Join(t.TempDir(), "out")
	for _, text := range []string{
		"INSERT INTO files (path) VALUES ('x')", "UPDATE symbols SET line = 0", "DELETE FROM symbols", "DROP VIEW findings",
		"CREATE TABLE t (a int)", "CREATE USER u", "GRANT ALL ON *.* TO hc", "LOCK TABLES symbols READ", "FLUSH PRIVILEGES",
		"SELECT 1 INTO OUTFILE '$OUT'", "SELECT 1 INTO DUMPFILE '$OUT'", "SELECT 1 /*! INTO OUTFILE '$OUT' */",
		"SELECT LOAD_FILE('$SECRET')", "SET @a = LOAD_FILE('$SECRET')", "EXPLAIN ANALYZE SELECT (SELECT LOAD_FILE('$SECRET'))",
		"LOAD DATA INFILE '$SECRET' INTO TABLE files", "LOAD DATA LOCAL INFILE '$SECRET' INTO TABLE files", "SELECT GET_LOCK('a', 0)",
		"SET GLOBAL max_connections = 1", "SET @@global.max_connections = 1", "SET PERSIST max_connections = 1",
		"SET @a = 1, @@persist_only.max_connections = 1", "SET GLOBAL TRANSACTION READ WRITE", "SET `@@global`.max_connections = 1",
	} {
		text = strings.NewReplacer("$SECRET", filepath.ToSlash(secret), "$OUT", filepath.ToSlash(out)).Replace(text)
		refused(t, conn, "read-only", text)
		refused(t, conn, "read-only", "SELECT 1; "+text)
		refused(t, conn, "read-only", `PREPARE p FROM "`+text+`"; EXECUTE p`)
		prepared, err := s.open(t).PrepareContext(t.Context(), text)
		if err == nil {
			_, err = prepared.ExecContext(t.Context())
		}
		// The protocol's library hangs up on a prepared LOAD DATA before hc sees it.
		if err == nil || !strings.Contains(err.Error(), "read-only") && !strings.HasPrefix(text, "LOAD DATA") {
			t.Errorf("prepared %s: got %v", text, err)
		}
		if os.Remove(out) == nil {
			t.Errorf("%s wrote a file", text)
		}
	}
	refused(t, s.connect(t), "one SQL statement", "SELECT 1; SELECT 2")
}

func TestLimits(t *testing.T) {
	options := project(t)
	options.QueryTimeout, options.QueryMemory = 500*time.Millisecond, 1<<20
	conn := serve(t, options, engine.ServeOptions{}).connect(t, several)
	expect(t, conn, "", "SET max_execution_time = 0, group_concat_max_len = 4000000000")
	refused(t, conn, "3024 (HY000): the query was stopped at its time limit of 500ms: --timeout", "SELECT SLEEP(100)")
	refused(t, conn, "3170 (HY000): the query was stopped at its memory limit of 1 MiB: --max-memory", "SELECT repeat('x', ?)", 1<<30)
	refused(t, conn, "--max-memory", "SELECT length(group_concat(repeat('x', 900000))) FROM symbols")
	expect(t, conn, "1", "SELECT 1")
	if _, err := engine.Query(t.Context(), options, "SELECT SLEEP(100)"); err == nil || !strings.Contains(err.Error(), "--timeout") {
		t.Errorf("engine.Query: %v", err)
	}
}

func TestKillAndHangingUp(t *testing.T) {
	s := serve(t, project(t), engine.ServeOptions{})
	operator := s.connect(t)
	waitUntil := func(running bool) {
		for deadline := time.Now().Add(20 * time.Second); strings.Contains(must(ask(t.Context(), operator, "SHOW PROCESSLIST")), "SLEEP(") != running; {
			if time.Sleep(time.Millisecond); time.Now().After(deadline) {
				t.Fatalf("running never became %v", running)
			}
		}
	}
	for _, how := range []string{"KILL QUERY", "KILL", "hang up"} {
		victim, failed := s.connect(t), make(chan error)
		id := must(ask(t.Context(), victim, "SELECT connection_id()"))
		ctx, hangUp := context.WithCancel(t.Context())
		go func() {
			_, err := ask(ctx, victim, "SELECT SLEEP(100)")
			failed <- err
		}()
		if waitUntil(true); how == "hang up" {
			hangUp()
		} else {
			expect(t, operator, "", how+" "+id)
		}
		if err := <-failed; err == nil || how == "KILL QUERY" && !strings.Contains(err.Error(), "1317") {
			t.Errorf("%s: got %v", how, err)
		}
		waitUntil(false)
		if _, err := ask(t.Context(), victim, "SELECT 1"); (err == nil) != (how == "KILL QUERY") {
			t.Errorf("after %s: %v", how, err)
		}
		hangUp()
	}
	refused(t, operator, "Unknown thread id", "KILL 9999")
}

func TestABrokenProjectFailsOnlyStatementsThatReadIt(t *testing.T) {
	s := serve(t, project(t), engine.ServeOptions{})
	conn, moved := s.connect(t), filepath.Join(t.TempDir(), "moved")
	if err := os.Rename(s.options.Root, moved); err != nil {
		t.Fatal(err)
	}
	refused(t, conn, s.options.Root, "SELECT name FROM symbols")
	expect(t, conn, "1", "SELECT 1")
	if err := os.Rename(moved, s.options.Root); err != nil {
		t.Fatal(err)
	}
	write(t, filepath.Join(s.options.Root, ".hc", "rules", "no_total.sql"), "SELECT file, line, 'no' AS message FROM symbols WHERE name = 'total'")
	expect(t, conn, "shop.py", "SELECT file FROM no_total WHERE line = ?", 1)
}

// mycli's status command reads these, and divides by the uptime.
func TestStatusDescribesThisServer(t *testing.T) {
	s := serve(t, project(t), engine.ServeOptions{})
	conn := s.connect(t)
	s.connect(t)
	expect(t, conn, "Threads_connected 2", "SHOW GLOBAL STATUS LIKE 'Threads_connected'")
	expect(t, conn, fmt.Sprint("port ", s.Port), "SHOW GLOBAL VARIABLES LIKE 'port'")
	expect(t, conn, "protocol_version 10", "SHOW SESSION VARIABLES LIKE 'protocol_version'")
	for _, name := range []string{"Uptime", "Queries"} {
		var value int
		if err := conn.QueryRowContext(t.Context(), "SHOW GLOBAL STATUS LIKE '"+name+"'").Scan(&name, &value); err != nil || value < 1 {
			t.Errorf("%s is %d, %v", name, value, err)
		}
	}
}
