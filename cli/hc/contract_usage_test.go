//go:build unix

package main

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	_ "github.com/go-sql-driver/mysql"
	"golang.org/x/text/encoding/unicode"

	"github.com/hc/hc/engine"
)

func TestContract_TaskFilesAsEditorsSaveThem(t *testing.T) {
	t.Parallel()
	plain := strings.ReplaceAll(task(unchanged("계약/é 😀.txt", "계약"), ""), ", ", ",\r\n")
	utf16 := func(order unicode.Endianness) string {
		text, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(plain)
		return text
	}
	for name, text := range map[string]string{"CRLF": plain, "BOM": "\uFEFF" + plain, "UTF-16LE": utf16(unicode.LittleEndian), "UTF-16BE": utf16(unicode.BigEndian)} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newContractProject(t, "mkdir 계약; echo > '계약/é 😀.txt'")
			p.seal(text)
			p.sh("echo x > '계약/é 😀.txt'")
			p.judge("BLOCK", "계약/é 😀.txt: changed")
		})
	}
}

func TestContract_RefusalsInBothFormats(t *testing.T) {
	t.Parallel()
	p := newContractProject(t, "echo a > a.txt")
	for text, want := range map[string]string{
		task("", "\n"+`{"id": "a", "comand": ["true"]}`):                     `unknown_field: done_when[0].comand at line 2, column 13: unknown key "comand"; did you mean "command"?`,
		task(unchanged("*.py"), ""):                                          "*.py matches no file",
		task(unchanged("[a"), ""):                                            "is not a path or a glob",
		task(unchanged(".runtime/verify.db"), ""):                            "is the ledger",
		task(onlyIn("../other"), ""):                                         "lies outside",
		task("", `{"id": "a", "command": ["make"], "protect_script": true}`): "no script below the root",
	} {
		p.contains(p.exits(3, "hc", "seal", p.writeTask(text)), "REFUSED ", want)
	}
	p.contains(p.exits(3, "hc", "seal", "nothing.json", "--format", "json"), `"refused": "file_missing"`)
	p.contains(p.exits(3, "hc", "judge", "T", "--format", "json"), `"refused": "no_such_task"`)
	p.exits(3, "hc", "judge", "T", "--timeout", "0")
}

func TestContract_WaitingForATaskFileCanBeInterrupted(t *testing.T) {
	t.Parallel()
	reader, writer := io.Pipe()
	defer func() { _ = writer.Close() }()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := engine.OpenLedger(engine.Options{Dir: t.TempDir()}).SealFrom(ctx, reader); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestContract_AReviewIsRecordedAndChangesNoVerdict(t *testing.T) {
	t.Parallel()
	p := newContractProject(t, "echo a > a.txt")
	p.seal(task("", all(shell("ok", "true"), person)))
	p.exits(3, "hc", "review", "T", "approve", "--by", "reviewer")
	p.judge("HUMAN_REVIEW", "look: is it pretty?")
	p.contains(p.exits(3, "hc", "review", "T", "approve", "--by", "reviewer", "--check", "ok"), "no_such_check")
	p.exits(0, "hc", "review", "T", "approve", "--by", "reviewer", "--note", "fine")
	p.exits(1, "hc", "judge", "T", "--require", "PASS")
	p.exits(0, "hc", "judge", "T", "--require", "HUMAN_REVIEW")
	p.contains(p.exits(0, "hc", "log", "T"), "HUMAN_REVIEW", "look approved by reviewer", "2 dry run(s)")
	p.sh("rm a.txt")
	p.judge("BLOCK", "a.txt: gone")
	p.contains(p.exits(3, "hc", "review", "T", "approve", "--by", "reviewer"), "nothing_to_review")
	p.contains(p.exits(0, "hc", "query", "--format", "csv", `
		select c.task_id, v.status, v.rule_version, o.kind, o.subject, o.observed <=> o.sealed, r.decision
		from contracts c join verdicts v on v.contract_hash = c.hash join observations o on o.verdict_seq = v.seq
		left join reviews r on r.verdict_hash = v.hash and r.check_id = o.subject order by v.seq, o.position`),
		"T,HUMAN_REVIEW,1,path,a.txt,true,\nT,HUMAN_REVIEW,1,command,ok,true,\nT,HUMAN_REVIEW,1,human,look,true,approved\nT,BLOCK,1,path,a.txt,false,\n")
}

func TestContract_AServerSeesEachChangeToTheLedger(t *testing.T) {
	t.Parallel()
	p := newContractProject(t, "echo a > a.txt; echo 'x = 1' > a.py")
	server := p.command("hc", "serve", "--port", "0", "--format", "json")
	server.Env = append(server.Env, "HC_PASSWORD=sesame")
	stdout, _ := server.StdoutPipe()
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	defer func() { _, _ = server.Process.Kill(), server.Wait() }()
	var address struct{ Port int }
	if err := json.NewDecoder(stdout).Decode(&address); err != nil {
		t.Fatal(err)
	}
	db, err := sql.Open("mysql", fmt.Sprintf("hc:sesame@tcp(127.0.0.1:%d)/hc", address.Port))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = db.Close() }()
	for _, step := range [][2]string{
		{"", "0 0 0 0"},
		{"hc seal " + p.writeTask(task("", all(shell("ok", "true"), person))), "1 0 0 0"},
		{"hc judge T --commit", "1 1 3 0"},
		{"hc review T reject --by reviewer", "1 1 3 1"},
		{"echo 'y = 2' >> a.py; hc judge T --commit", "1 2 6 1"},
		{"rm -r .runtime", "0 0 0 0"},
	} {
		p.sh(step[0])
		var counts string
		err := db.QueryRow(`select concat_ws(' ', (select count(*) from contracts), (select count(*) from verdicts),
			(select count(*) from observations), (select count(*) from reviews))`).Scan(&counts)
		if err != nil || counts != step[1] {
			t.Errorf("after %q: %q, %v; want %q", step[0], counts, err, step[1])
		}
	}
}
