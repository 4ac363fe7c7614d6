package commands

import (
	"context"
	"errors"
	"io"
	"os"
	"os/signal"
	"strings"

	"github.com/hc/hc/cli/internal/lineedit"
	"github.com/hc/hc/engine"
)

const keywords = `AND AS ASC BETWEEN BY CASE COALESCE COLUMNS CONCAT COUNT CROSS DESC DESCRIBE DISTINCT ELSE END EXCEPT EXISTS
EXPLAIN FALSE FROM GROUP GROUP_CONCAT HAVING IN INNER INTERSECT IS JOIN LEFT LIKE LIMIT NOT NULL OFFSET ON OR ORDER OVER
PARTITION RECURSIVE REGEXP SELECT SHOW TABLES THEN TRUE UNION USING WHEN WHERE WITH`

// prompt runs the statements that are typed on a terminal, each on the project as it is then.
func (a *app) prompt(ctx context.Context, terminal *os.File, format string) error {
	watcher, err := engine.Watch(a.options)
	if err != nil {
		return err
	}
	defer watcher.Close()
	p := &prompt{app: a, watcher: watcher, format: format, noticed: map[string]bool{}}
	editor := lineedit.New(terminal, a.stderr, strings.Fields(keywords), func() map[string][]string { return p.columns(ctx) })
	if err := editor.KeepHistory(engine.StateDir()); err != nil {
		a.notify("history is not kept: " + err.Error())
	}
	a.notify("end a statement with ; Tab completes, Ctrl-C cancels, Ctrl-D leaves")
	for pending, typed := "", ""; ; {
		label := "hc> "
		if pending != "" {
			label = " -> "
		}
		line, err := editor.ReadLine(label, pending)
		switch word := strings.ToLower(strings.Trim(line, "; ")); {
		case errors.Is(err, lineedit.ErrInterrupted):
			pending, typed = "", ""
			continue
		case errors.Is(err, io.EOF), pending == "" && (word == "exit" || word == "quit" || word == `\q`):
			return nil
		case err != nil:
			return err
		}
		typed += line + "\n"
		if pending, err = p.runComplete(ctx, pending+line+"\n"); err != nil {
			return err
		}
		if pending == "" {
			editor.Remember(typed)
			typed = ""
		}
	}
}

type prompt struct {
	*app
	watcher *engine.Watcher
	format  string
	noticed map[string]bool
}

// runComplete runs each statement that has its semicolon, and returns the text after them.
// A statement that fails drops those after it.
func (p *prompt) runComplete(ctx context.Context, text string) (string, error) {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt)
	defer stop()
	for {
		statement, rest, found := engine.CutStatement(text)
		if text = rest; !found {
			return rest, nil
		} else if statement == "" {
			continue
		}
		result, err := p.run(ctx, statement)
		if err != nil {
			if ctx.Err() != nil {
				err = errors.New("cancelled")
			}
			p.notify(strings.Join(strings.Fields(err.Error()), " "))
			return "", nil
		}
		for _, notice := range result.Notices {
			if !p.noticed[notice] {
				p.noticed[notice] = true
				p.notify(notice)
			}
		}
		if err := p.printResult(result, p.format); err != nil {
			return "", err
		}
	}
}

func (p *prompt) run(ctx context.Context, statement string) (*engine.Result, error) {
	snapshot, err := p.watcher.Snapshot()
	if err != nil {
		return nil, err
	}
	return snapshot.Query(ctx, statement)
}

// columns lists those of each table and view. If it cannot, the next statement will say why.
func (p *prompt) columns(ctx context.Context) map[string][]string {
	result, err := p.run(ctx, "SELECT table_name, column_name FROM information_schema.columns WHERE table_schema = database()")
	if err != nil {
		return nil
	}
	columns := map[string][]string{}
	for _, row := range result.Rows {
		table, _ := row[0].(string)
		column, _ := row[1].(string)
		columns[table] = append(columns[table], column)
	}
	return columns
}
