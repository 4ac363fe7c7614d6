package wire_test

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/go-sql-driver/mysql"

	"github.com/hc/hc/engine"
)

const shop = "def total(prices):\n    return sum(prices)\n\n\ndef __hidden():\n    return nowhere\n"

// served is a running server, with the project that it serves.
type served struct {
	engine.Address
	options engine.Options
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// write replaces a file in one step, as editors do.
func write(t testing.TB, path, text string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path+".new", []byte(text), 0o644), os.Rename(path+".new", path)); err != nil {
		t.Error(err)
	}
}

// project has an empty environment and cache of its own.
func project(t testing.TB) engine.Options {
	root, python, variables := t.TempDir(), t.TempDir(), map[string]string{"HC_CACHE_DIR": t.TempDir()}
	write(t, filepath.Join(root, "shop.py"), shop)
	write(t, filepath.Join(python, "pyvenv.cfg"), "version = 3.13.0\n")
	write(t, filepath.Join(python, "lib", "python3.13", "site-packages", "README"), "")
	return engine.Options{Root: root, Python: python, Getenv: func(name string) string { return variables[name] }}
}

func serve(t testing.TB, options engine.Options, where engine.ServeOptions) served {
	t.Helper()
	server, err := engine.Listen(options, where)
	if err != nil {
		t.Fatal(err)
	}
	done := make(chan error)
	go func() { done <- server.Serve(t.Context()) }()
	t.Cleanup(func() {
		if err := <-done; err != nil {
			t.Error(err)
		}
	})
	return served{server.Address, options}
}

func (s served) open(t testing.TB, adjust ...func(*mysql.Config)) *sql.DB {
	config := mysql.NewConfig()
	config.User, config.Passwd, config.DBName, config.Logger = s.User, s.Password, s.Database, &mysql.NopLogger{}
	config.Net, config.Addr = "tcp", net.JoinHostPort(s.Host, strconv.Itoa(s.Port))
	if s.Socket != "" {
		config.Net, config.Addr = "unix", s.Socket
	}
	for _, change := range adjust {
		change(config)
	}
	db := sql.OpenDB(must(mysql.NewConnector(config)))
	t.Cleanup(func() { _ = db.Close() })
	return db
}

// connect returns one session.
func (s served) connect(t testing.TB, adjust ...func(*mysql.Config)) *sql.Conn {
	conn := must(s.open(t, adjust...).Conn(context.Background()))
	t.Cleanup(func() { _ = conn.Close() })
	return conn
}

// ask returns every result's rows as lines of cells.
func ask(ctx context.Context, conn *sql.Conn, text string, values ...any) (string, error) {
	rows, err := conn.QueryContext(ctx, text, values...)
	if err != nil {
		return "", err
	}
	var lines []string
	for more := true; more; more = rows.NextResultSet() {
		for rows.Next() {
			cells := make([]any, len(must(rows.Columns())))
			for i := range cells {
				cells[i] = new(sql.NullString)
			}
			if err := rows.Scan(cells...); err != nil {
				return "", errors.Join(err, rows.Close())
			}
			for i, cell := range cells {
				cells[i] = cell.(*sql.NullString).String
			}
			lines = append(lines, strings.TrimSuffix(fmt.Sprintln(cells...), "\n"))
		}
	}
	return strings.Join(lines, "\n"), errors.Join(rows.Err(), rows.Close())
}

func expect(t *testing.T, conn *sql.Conn, want, text string, values ...any) {
	t.Helper()
	if got, err := ask(t.Context(), conn, text, values...); err != nil || got != want {
		t.Errorf("%.200s = %.300q, %v; want %q", text, got, err, want)
	}
}

func refused(t *testing.T, conn *sql.Conn, want, text string, values ...any) {
	t.Helper()
	if _, err := ask(t.Context(), conn, text, values...); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("%.200s: got %v, want an error with %q", text, err, want)
	}
}

// needs skips a test that lacks a tool, except in CI.
func needs(t testing.TB, tool, found string) string {
	t.Helper()
	if found == "" && os.Getenv("CI") == "true" {
		t.Fatal("needs", tool)
	} else if found == "" {
		t.Skip("needs", tool)
	}
	return found
}
