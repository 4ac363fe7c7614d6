package checker

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/hc/hc/cli/hcbench/internal/corpus"
	"github.com/hc/hc/cli/hcbench/internal/plant"
)

// Peer is a tool that hc is compared with.
type Peer struct {
	name, version string
	pipOnly       bool   // conda-forge lags behind its makers' own wheels
	needs         string // a program that it runs
	driver
}

// FindPeer returns the peer of that name.
func FindPeer(name string) (Peer, error) {
	var names []string
	for _, peer := range []Peer{ty(), pyrefly(), pyright(), mypy(), pylint()} {
		if peer.name == name {
			return peer, nil
		}
		names = append(names, peer.name)
	}
	return Peer{}, fmt.Errorf("unknown peer %q: choose from %s", name, strings.Join(names, ", "))
}

// Install puts the pinned version in an environment of its own, and returns that folder.
func (p Peer) Install(ctx context.Context, installer corpus.Installer, python string) (string, error) {
	pins := []string{p.name + "==" + p.version}
	if p.pipOnly {
		env, err := installer.InstallWithPip(ctx, p.name, pins, python)
		return env.Dir, err
	}
	env, err := installer.Install(ctx, p.name, pins)
	return env.Dir, err
}

// In returns the checker for the program in dir/bin.
func (p Peer) In(dir string, env corpus.Env) (Checker, error) {
	program, err := filepath.Abs(filepath.Join(dir, "bin", p.name))
	if err == nil {
		_, err = exec.LookPath(program)
	}
	if err == nil && p.needs != "" {
		_, err = exec.LookPath(p.needs)
	}
	if err != nil {
		return Checker{}, fmt.Errorf("cannot run %s: %w", p.name, err)
	}
	return Checker{Name: p.name, program: program, env: env, driver: p.driver}, nil
}

func ty() Peer {
	return Peer{name: "ty", version: "1.5.0", pipOnly: true, driver: driver{
		args: func(env corpus.Env) []string {
			return []string{"check", "--python", env.Dir, "--output-format", "concise"}
		},
		server: func(root string, env corpus.Env) ([]string, error) {
			return []string{"server"}, os.WriteFile(filepath.Join(root, "ty.toml"), fmt.Appendf(nil, "[environment]\npython = %q\n", env.Dir), 0o644)
		},
		reported: 1,
		read: lineReader(`(\S+\.py):(\d+):\d+: (.*)`, anyOf(
			"[missing-attribute]", "[missing-union-attribute]", "[missing-module-member]", "[import-not-found]",
			"[unresolved-attribute]", "[unresolved-import]", // what ty 0.0 calls those four
			"[unresolved-reference]", "[unknown-argument]", "[too-many-positional-arguments]", "[missing-argument]")),
	}}
}

func pyrefly() Peer {
	return Peer{name: "pyrefly", version: "1.5.3", pipOnly: true, driver: driver{
		args: func(env corpus.Env) []string {
			return []string{"check", "--python-interpreter-path", env.Python(), "--output-format", "min-text"}
		},
		reported: 1,
		read: lineReader(` *\w+ (\S+\.py):(\d+):[\d:-]* *(.*)`, anyOf(
			"[missing-attribute]", "[missing-module-attribute]", "[missing-import]", "[unknown-name]",
			"[unexpected-keyword]", "[bad-argument-count]", "[missing-argument]")),
	}}
}

func pyright() Peer {
	return Peer{name: "pyright", version: "1.1.408", needs: "node", driver: driver{
		args:     func(env corpus.Env) []string { return []string{"--pythonpath", env.Python()} },
		scoring:  []string{"--outputjson"},
		reported: 1,
		read:     readPyright,
	}}
}

func mypy() Peer {
	return Peer{name: "mypy", version: "1.20.0", driver: driver{
		args: func(env corpus.Env) []string {
			return []string{"--python-executable", env.Python(), "--check-untyped-defs", "--cache-dir", os.DevNull}
		},
		reported: 1,
		read: lineReader(`(\S+\.py):(\d+): error: (.*)`,
			anyOf("[attr-defined]", "[name-defined]", "[call-arg]", "[import-not-found]")),
	}}
}

func pylint() Peer {
	const checks = "no-member,no-name-in-module,import-error,undefined-variable," +
		"too-many-function-args,unexpected-keyword-arg,no-value-for-parameter"
	return Peer{name: "pylint", version: "4.0.7", driver: driver{
		args: func(env corpus.Env) []string {
			hook := "import sys; sys.path.append(" + strconv.Quote(env.Site()) + ")"
			return []string{"--jobs=2", "--persistent=n", "--disable=all", "--enable=" + checks, "--init-hook=" + hook}
		},
		reported: 2,
		read:     lineReader(`(\S+\.py):(\d+):\d+: (E.*)`, func(string) bool { return true }),
	}}
}

func anyOf(phrases ...string) func(message string) bool {
	return func(message string) bool {
		for _, phrase := range phrases {
			if strings.Contains(message, phrase) {
				return true
			}
		}
		return false
	}
}

// peerReport never counts a report about None as an alarm: hc does not look for those faults.
func peerReport(file string, line int, message string, claimsAbsence bool) Report {
	alarm := claimsAbsence && !strings.Contains(message, "None")
	return Report{Place: plant.Place{File: filepath.ToSlash(file), Line: line}, Message: message, Alarm: alarm}
}

// lineReader reads a report from each line that matches a pattern of file, line number and message.
func lineReader(pattern string, claimsAbsence func(string) bool) func(string, []byte) ([]Report, error) {
	return func(_ string, output []byte) ([]Report, error) {
		var reports []Report
		for _, match := range regexp.MustCompile("(?m)^"+pattern).FindAllStringSubmatch(string(output), -1) {
			line, err := strconv.Atoi(match[2])
			if err != nil {
				return nil, err
			}
			reports = append(reports, peerReport(match[1], line, match[3], claimsAbsence(match[3])))
		}
		return reports, nil
	}
}

func readPyright(root string, output []byte) ([]Report, error) {
	var parsed struct {
		GeneralDiagnostics []struct {
			File, Message, Rule, Severity string
			Range                         struct{ Start struct{ Line int } }
		}
	}
	if err := json.Unmarshal(output, &parsed); err != nil {
		return nil, err
	}
	// Its rules are too broad to tell these claims from others, so the wording decides.
	claimsAbsence := anyOf("is unknown", "is not a known attribute", "not defined", "could not be resolved",
		"No parameter named", "positional argument", "missing for param")
	var reports []Report
	for _, d := range parsed.GeneralDiagnostics {
		file, err := filepath.Rel(root, d.File)
		if err != nil {
			return nil, err
		}
		claims := claimsAbsence(d.Message) && !strings.Contains(d.Message, "assign")
		report := peerReport(file, d.Range.Start.Line+1, d.Message, claims)
		report.Syntax = d.Rule == "" && d.Severity == "error"
		reports = append(reports, report)
	}
	return reports, nil
}
