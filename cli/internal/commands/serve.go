package commands

import (
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/hc/hc/cli/internal/render"
	"github.com/hc/hc/engine"
)

const defaultPort = 4306

func (a *app) serve() *cobra.Command {
	command := &cobra.Command{
		Use:   "serve",
		Short: "Serve the project's tables to MySQL clients",
		Long: "Serve the project's tables, read-only, over the MySQL protocol. The user and the database are hc.\n" +
			"The password is HC_PASSWORD, or else a generated one.",
		Example: "  hc serve\n  hc serve --socket hc.sock",
		Args:    cobra.NoArgs,
	}
	a.projectFlags(command)
	a.limitFlags(command)
	a.ledgerFlag(command)
	format := formatFlag(command, "text", "json")
	var where engine.ServeOptions
	flags := command.Flags()
	flags.IntVar(&where.Port, "port", defaultPort, "the TCP port; 0 picks a free one")
	flags.StringVar(&where.Socket, "socket", "", "listen on a Unix socket at this `path`, and on no port")
	flags.StringVar(&where.Host, "host", "", "the `address` to listen on; any but loopback needs TLS (default 127.0.0.1)")
	flags.StringVar(&where.TLSCert, "tls-cert", "", "a certificate's PEM `file`; clients must then use TLS")
	flags.StringVar(&where.TLSKey, "tls-key", "", "the PEM `file` of the certificate's key")
	command.RunE = func(command *cobra.Command, _ []string) error {
		if where.Socket != "" && !flags.Changed("port") {
			where.Port = 0
		}
		where.Password = os.Getenv("HC_PASSWORD")
		ctx, stop := signal.NotifyContext(command.Context(), os.Interrupt, syscall.SIGTERM)
		defer stop()
		server, err := engine.Listen(a.options, where)
		if err != nil {
			return err
		}
		if format.value == "json" {
			err = a.printJSON(server.Address)
		} else {
			err = a.print("Serving, read-only. Ctrl-C stops. Connect with:\n\n  " + render.Escape(clientLine(server.Address)) + "\n")
		}
		if err != nil {
			stop()
		}
		if failure := server.Serve(ctx); failure != nil {
			return failure
		}
		return err
	}
	return command
}

// clientLine is a shell command that connects. It shows a password only if hc made it.
func clientLine(address engine.Address) string {
	place := fmt.Sprintf("-h %s -P %d", shellWord(address.Host), address.Port)
	if address.Socket != "" {
		place = "-S " + shellWord(address.Socket)
	}
	password := address.Password
	if password == "" {
		password = `"$HC_PASSWORD"`
	}
	return fmt.Sprintf("mysql %s -u %s -p%s %s", place, address.User, password, address.Database)
}

func shellWord(text string) string {
	if strings.Trim(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789/._-:") == "" {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
