package compat

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hc/hc/cli/internal/render"
	"github.com/hc/hc/engine"
)

// Invara returns INVARA's command line, made of hc's commands. options is what their flags fill in, and
// usageAccepted is called once the arguments have been understood.
func Invara(hc *cobra.Command, options *engine.Options, usageAccepted func()) *cobra.Command {
	root := needsCommand(&cobra.Command{Use: "invara", Short: "Seal a contract before the work, and judge it afterwards"})
	root.PersistentFlags().AddFlagSet(hc.PersistentFlags())
	root.AddCommand(borrow(hc, "init", "seal", "judge", "list", "log", "show", "chain", "replay", "assure", "repair")...)
	root.AddCommand(unavailable("intent", "hc has no promise lists; seal the task file itself"))
	root.PersistentPreRun = func(command *cobra.Command, _ []string) {
		usageAccepted()
		// INVARA looks for neither its root nor its ledger in the folders above.
		if command.Parent() == root {
			options.Root, options.Ledger = cmp.Or(options.Root, "."), cmp.Or(options.Ledger, engine.DefaultLedger)
		}
	}
	return root
}

// InvaraText returns INVARA's text for a command's result, given hc's: without the lines and keys that only hc has.
func InvaraText(command string, result any, hcText string) (string, error) {
	switch value := result.(type) {
	case *engine.Sealing:
		value.ProtectedScripts = nil
		return withoutHead(render.Sealing(value)), nil
	case *engine.Judgement:
		value.Output = nil
		return withoutHead(render.Judgement(value)), nil
	case *engine.Log:
		value.Reviews, value.DryRuns = nil, nil
		return render.Log(value), nil
	case *engine.Replay:
		if !value.Matches {
			return invaraMismatch(value), nil
		}
	case *engine.ChainReport:
		value.Others = nil
	}
	if hcText != "" {
		return hcText, nil
	}
	text, err := render.JSON(result)
	if err != nil || command != "show" && command != "chain" {
		return text, err
	}
	var indented bytes.Buffer
	err = json.Indent(&indented, []byte(text), "", " ")
	return indented.String(), err
}

func withoutHead(text string) string { return text[:strings.LastIndex(text, "\n  head")+1] }

func invaraMismatch(r *engine.Replay) string {
	escape := render.Escape
	text := fmt.Sprintf("replaying %s  (judged %s)\n  %s\n\nMISMATCH verdict changed:\n", escape(r.TaskID), r.ObservedAt, escape(r.Intent))
	decidedBy := *cmp.Or(r.StoredDecidedBy, new("None"))
	for _, part := range [][3]string{{"status", r.StoredStatus, r.Status}, {"reason", r.StoredReason, r.Reason}, {"decided_by", decidedBy, r.DecidedBy}} {
		if part[1] != part[2] {
			text += fmt.Sprintf("  %s: %s -> %s\n", part[0], escape(part[1]), escape(part[2]))
		}
	}
	return text + fmt.Sprintf("\n  stored:     %s: %s\n  recomputed: %s: %s\n", escape(r.StoredStatus), escape(r.StoredReason), escape(r.Status), escape(r.Reason))
}
