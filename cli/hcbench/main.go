// Command hcbench measures the accuracy and speed of hc, beside other checkers, on real Python
// packages. docs/benchmarks.md gives the method.
package main

import (
	"context"
	"errors"
	"io"
	"os"
	"os/signal"
	"syscall"
)

var errGateFailed = errors.New("the gate failed")

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	status := run(ctx, os.Args[1:], os.Stdout, os.Stderr)
	stop()
	os.Exit(status)
}

// run returns the exit status: 1 when the gate fails, and 2 for any other error.
func run(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	b := &bench{stdout: stdout, stderr: stderr}
	command := b.rootCommand()
	command.SetArgs(args)
	command.SetOut(stdout)
	command.SetErr(stderr)
	err := errors.Join(command.ExecuteContext(ctx), b.cleanUp())
	if err == nil {
		return 0
	}
	b.notify("%v", err)
	if errors.Is(err, errGateFailed) {
		return 1
	}
	return 2
}
