package contract

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/hc/hc/engine/internal/canon"
	"github.com/hc/hc/engine/internal/ledger"
)

// MaxTaskBytes is the size of the largest task file.
const MaxTaskBytes = 1 << 20

const longestID = 200

// parse reads a task file. It refuses what is malformed, but does not ask whether the contract makes sense.
func parse(data []byte) (*Terms, error) {
	if len(data) > MaxTaskBytes {
		return nil, ledger.Refuse("bad_json", "the task file is larger than %d MiB", MaxTaskBytes>>20)
	}
	text, err := canon.Text(data)
	if err != nil {
		return nil, ledger.Refuse("bad_json", "%v", err)
	}
	root, err := canon.Read(text)
	if err != nil {
		return nil, ledger.Refuse("bad_json", "%v", err)
	}
	root.Only("task_id", "intent", "constraints", "done_when")
	terms := &Terms{TaskID: identifier(root.Get("task_id")), Intent: strings.TrimSpace(root.Get("intent").Text())}
	for _, node := range root.Get("constraints").Items() {
		node.Only("kind", "paths", "reason")
		constraint := Constraint{Kind: pathsUnchanged, Paths: words(node.Get("paths")), Reason: node.Get("reason").Text()}
		if kind := node.Get("kind"); kind.Value != nil {
			constraint.Kind = kind.Text()
		}
		terms.Constraints = append(terms.Constraints, constraint)
	}
	for _, node := range root.Get("done_when").Items() {
		terms.DoneWhen = append(terms.DoneWhen, parseCheck(node))
	}
	switch fault := root.Fault(); {
	case fault == nil:
		return terms, nil
	case fault.Unknown:
		return nil, ledger.Refuse("unknown_field", "%v", fault)
	default:
		return nil, ledger.Refuse("bad_field", "%v", fault)
	}
}

func identifier(node canon.Node) string {
	id := strings.TrimSpace(node.Text())
	if strings.ContainsFunc(id, unicode.IsControl) || utf8.RuneCountInString(id) > longestID {
		node.Refuse("must be one line of at most %d characters", longestID)
	}
	return id
}

// words reads paths or arguments, which the system cannot take with a NUL in them.
func words(node canon.Node) []string {
	texts := node.Texts()
	if i := slices.IndexFunc(texts, func(text string) bool { return strings.Contains(text, "\x00") }); i >= 0 {
		node.Items()[i].Refuse("must not hold a NUL character")
	}
	return texts
}

func parseCheck(node canon.Node) Check {
	node.Only(append([]string{"id", "command", "expect_exit", "reason", "human", "query", "expect", "protect_script"}, evidenceKeys...)...)
	if command, isText := node.Get("command").Value.(string); isText {
		node.Get("command").Refuse(`must be an array of words, as no shell runs it; for a shell, write ["sh", "-c", %.80q]`, command)
	}
	check := Check{
		ID: identifier(node.Get("id")), Command: words(node.Get("command")), ExpectExit: node.Get("expect_exit").Int(),
		Reason: node.Get("reason").Text(), Human: node.Get("human").Bool(),
		Query: strings.TrimSpace(node.Get("query").Text()), Expect: node.Get("expect").Text(),
	}
	if protect := node.Get("protect_script"); protect.Value != nil {
		check.ProtectScript = new(protect.Bool())
	}
	check.parseEvidence(node)
	expectations := []string{"empty", "no_new_rows", "same_rows"}
	switch {
	case check.Query == "" && check.Expect != "":
		node.Get("expect").Refuse("belongs with a query; a command has expect_exit")
	case check.Query == "":
	case len(check.Command) > 0 || check.Human || check.ExpectExit != 0 || check.ProtectScript != nil:
		node.Get("query").Refuse("a check with a query cannot also have command, expect_exit, human or protect_script")
	case check.Expect == "":
		node.Get("query").Refuse("needs an expect: %s", strings.Join(expectations, ", "))
	case !slices.Contains(expectations, check.Expect):
		node.Get("expect").Refuse("unknown value %.60q; %s", check.Expect, canon.Suggest(check.Expect, expectations))
	}
	return check
}

// validate refuses a contract that could not fail, in INVARA's order.
func (t *Terms) validate() error {
	switch {
	case t.TaskID == "":
		return ledger.Refuse("no_task_id", "the contract needs a task_id")
	case t.Intent == "":
		return ledger.Refuse("no_intent", "the contract needs an intent: what the work is for")
	case len(t.DoneWhen) == 0:
		return ledger.Refuse("no_done_condition", "done_when needs at least one check")
	case len(t.Constraints) == 0:
		return ledger.Refuse("no_constraint", "constraints needs at least one entry: what the work must leave alone")
	}
	return cmp.Or(t.validateChecks(), t.validateConstraints())
}

func (t *Terms) validateChecks() error {
	seen, allHuman := map[string]bool{}, true
	for i, check := range t.DoneWhen {
		switch {
		case check.ID == "":
			return ledger.Refuse("unnamed_predicate", "done_when[%d] needs an id", i)
		case seen[check.ID]:
			return ledger.Refuse("duplicate_predicate", "done_when[%d] repeats the id %q", i, check.ID)
		case len(check.Command) == 0 && check.Human:
			return ledger.Refuse("unverifiable_predicate", "done_when[%d] (%s) needs a command, to show the person what to run", i, check.ID)
		case len(check.Command) == 0 && check.Query == "":
			return ledger.Refuse("unverifiable_predicate", "done_when[%d] (%s) needs a command or a query", i, check.ID)
		}
		seen[check.ID], allHuman = true, allHuman && check.Human
	}
	if allHuman {
		return ledger.Refuse("self_reporting_only", "every check defers to a person; at least one must be a command or a query")
	}
	return nil
}

func (t *Terms) validateConstraints() error {
	kinds := []string{pathsUnchanged, changesOnlyIn, pathsAbsent, testsOnlyGrow}
	for i, constraint := range t.Constraints {
		if !slices.Contains(kinds, constraint.Kind) {
			return ledger.Refuse("unknown_constraint_kind", "constraints[%d].kind is %.60q; %s", i, constraint.Kind, canon.Suggest(constraint.Kind, kinds))
		}
		if len(constraint.Paths) == 0 {
			return ledger.Refuse("empty_constraint", "constraints[%d] names no path", i)
		}
	}
	return nil
}
