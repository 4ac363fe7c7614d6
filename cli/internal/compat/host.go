package compat

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/hc/hc/cli/internal/render"
	"github.com/hc/hc/engine"
	"github.com/hc/hc/mcp"
	"github.com/hc/hc/mcp/tools"
)

// Host is what HonestCode's commands need of the program that runs them.
type Host struct {
	Stdin  io.Reader
	Stdout io.Writer
	// Config returns the settings, once the flags have been read.
	Config func() mcp.Config
	// FormatFlag adds --format, whose default is the first format.
	FormatFlag func(command *cobra.Command, formats ...string) *string
	// FailUnless sets the exit status to 1 if it is given false.
	FailUnless func(good bool)
}

// call prints a tool's result, or its failure. passes, which may be nil, says whether a result deserves status 0.
func call[In, Out any](ctx context.Context, h Host, tool func(*tools.Session, context.Context, In) (Out, error), in In, passes func(Out) bool) error {
	config := h.Config()
	_, checksSymbol := any(in).(tools.CheckSymbolArguments)
	session := tools.NewSession(tools.Config{Options: withDir(config.Options, checksSymbol), Render: config.Render, AsHonestCode: true})
	defer session.Close()
	out, err := func() (_ Out, err error) {
		defer func() {
			if fault := recover(); fault != nil {
				err = fmt.Errorf("internal error: %v", fault)
			}
		}()
		return tool(session, ctx, in)
	}()
	if ctx.Err() != nil {
		return ctx.Err()
	} else if err != nil {
		return h.printFailure(err)
	}
	h.FailUnless(passes == nil || passes(out))
	switch out := any(out).(type) {
	case *tools.VerifyResult:
		return h.print(strings.TrimSuffix(out.Text, "\n") + "\n")
	case *engine.Execution:
		return h.printJSON(out) // it has a "success" of its own
	}
	return h.printJSON(render.Successful{Answer: out})
}

// withDir makes paths start from the working directory, but that of a symbol's file from the root.
func withDir(opts engine.Options, checksSymbol bool) engine.Options {
	if !checksSymbol || opts.Root == "" {
		opts.Dir = "."
	}
	return opts
}

// untilSignal lets hc stop a snippet, which would otherwise outlive it.
func untilSignal(ctx context.Context) (context.Context, context.CancelFunc) {
	return signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
}

// printFailure reports an error as HonestCode does: as a result.
func (h Host) printFailure(err error) error {
	h.FailUnless(false)
	failure := struct {
		Success bool   `json:"success"`
		Error   string `json:"error"`
		Refused string `json:"refused,omitempty"`
		Detail  string `json:"detail,omitempty"`
	}{Error: err.Error()}
	if refusal, ok := errors.AsType[*engine.Refusal](err); ok {
		failure.Refused, failure.Detail = refusal.Code, refusal.Detail
	}
	return h.printJSON(failure)
}

func (h Host) printJSON(value any) error {
	text, err := render.JSON(value)
	if err != nil {
		return err
	}
	return h.print(text)
}

func (h Host) print(text string) error {
	_, err := io.WriteString(h.Stdout, text)
	return err
}
