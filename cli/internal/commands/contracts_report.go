package commands

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"github.com/hc/hc/cli/internal/render"
	"github.com/hc/hc/engine"
)

func (a *app) contractReport() *cobra.Command {
	command := &cobra.Command{
		Use:   "report ID",
		Short: "Write a contract's verdict and evidence as an HTML page",
		Long:  "Write one page that needs no other file, and print its path. No check is run. Exits 0 whatever the verdict.",
		Args:  cobra.ExactArgs(1),
	}
	out := command.Flags().String("out", "", "the `file` to write, or - for stdout (default: beside the ledger)")
	return a.onLedger(command, func(ctx context.Context, ledger *engine.Ledger, id []string) (_ outcome, err error) {
		var page *engine.Page
		if *out == "-" {
			page, err = ledger.Page(ctx, id[0])
		} else {
			page, err = ledger.SavePage(ctx, id[0], *out)
		}
		if err != nil {
			return outcome{}, err
		}
		a.notify(page.Notices...)
		return outcome{page, cmp.Or(page.HTML, render.Escape(page.Path)+"\n")}, nil
	})
}
