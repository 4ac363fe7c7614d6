package commands

import (
	"github.com/spf13/cobra"

	"github.com/hc/hc/cli/internal/install"
	"github.com/hc/hc/cli/internal/render"
	"github.com/hc/hc/engine"
)

func (a *app) doctor() *cobra.Command {
	command := &cobra.Command{
		Use:   "doctor",
		Short: "Check the set-up, and show the hook's failures",
		Long:  "Show what hc finds here, and what to do about each problem. Exits 1 if there is one.",
		Args:  cobra.NoArgs,
	}
	a.projectFlags(command)
	a.ledgerFlag(command)
	format := formatFlag(command, "text", "json")
	command.RunE = func(command *cobra.Command, _ []string) error {
		machine, err := install.ThisMachine(engine.StateDir())
		if err != nil {
			return err
		}
		checkup := render.Checkup{Version: version(), Program: machine.Program, OnPath: machine.IsOnPath(), Diagnosis: engine.Diagnose(command.Context(), a.options)}
		checkup.Clients = machine.Inspect(checkup.Root)
		for _, setUp := range checkup.Clients {
			for _, fault := range setUp.Faults {
				checkup.Problems = append(checkup.Problems, engine.Problem{Part: setUp.Client, Problem: fault.Problem, Fix: fault.Fix})
			}
		}
		if checkup.OK = len(checkup.Problems) == 0; !checkup.OK {
			a.status = ExitFindings
		}
		if format.value == "json" {
			return a.printJSON(checkup)
		}
		return a.print(render.Doctor(checkup))
	}
	return command
}
