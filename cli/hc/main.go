// Command hc verifies Python code against the project and packages that it runs with.
package main

import (
	"fmt"
	"os"

	"github.com/hc/hc/cli/internal/commands"
	"github.com/hc/hc/cli/internal/install"
	"github.com/hc/hc/cli/internal/startup"
)

func main() { os.Exit(run()) }

func run() int {
	install.PreferUsersPath()
	stop, err := startup.Profile(os.Getenv("HC_CPUPROFILE"), os.Getenv("HC_MEMPROFILE"))
	status := commands.ExitError
	if err == nil {
		status = commands.RunAs(os.Args[0], os.Args[1:], os.Stdin, os.Stdout, os.Stderr)
		err = stop()
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "hc:", err)
		return commands.ExitError
	}
	return status
}
