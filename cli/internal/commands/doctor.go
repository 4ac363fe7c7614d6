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
		report := render.DoctorReport{Version: version(), Program: machine.Program, OnPath: machine.IsOnPath(), Diagnosis: engine.Diagnose(command.Context(), a.options)}
		report.Clients = machine.Inspect(report.Root)
		for _, setUp := range report.Clients {
			for _, fault := range setUp.Faults {
				report.Problems = append(report.Problems, engine.Problem{Part: setUp.Client, Problem: fault.Problem, Fix: fault.Fix})
			}
		}
		if report.OK = len(report.Problems) == 0; !report.OK {
			a.status = ExitFindings
		}
		if format.value == "json" {
			return a.printJSON(report)
		}
		return a.print(render.Doctor(report))
	}
	return command
}
