package commands

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/hc/hc/cli/internal/compat"
)

// RunAs is Run for a program that was started under a file name. Under the names of HonestCode's and INVARA's
// programs it has their commands, defaults and output; under any other it is hc.
func RunAs(program string, arguments []string, stdin io.Reader, stdout, stderr io.Writer) int {
	personality, serves := compat.PersonalityOf(program)
	a := &app{stdin: stdin, stdout: stdout, stderr: stderr, personality: personality}
	root := a.commandTree()
	switch {
	case serves:
		root = compat.Server(root, personality)
	case personality == "honestcode":
		root, arguments = compat.HonestCode(root, a.host()), compat.SpreadLists(arguments)
	case personality == "invara":
		root = compat.Invara(root, &a.options, func() { a.usageAccepted = true })
	default:
		arguments = shieldSQLComments(arguments)
	}
	return a.execute(root, arguments)
}

func (a *app) host() compat.Host {
	return compat.Host{
		Stdin: a.stdin, Stdout: a.stdout, Config: a.mcpConfig, FailUnless: a.failUnless,
		FormatFlag: func(command *cobra.Command, formats ...string) *string { return &formatFlag(command, formats...).value },
	}
}
