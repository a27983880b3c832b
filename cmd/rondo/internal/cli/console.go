package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/rondo/rondo/cmd/rondo/internal/console"
	"github.com/rondo/rondo/cmd/rondo/internal/ops"
	"github.com/rondo/rondo/internal/config"
)

type consoleSettings struct {
	Token string `envconfig:"RONDO_API_TOKEN" secret:"true"`
}

func (*consoleSettings) Validate() error { return nil }

func (a *app) console() *cobra.Command {
	var readOnly bool
	cmd := a.command("console", "Serve pages for the person on call", cobra.NoArgs, func(ctx context.Context, o *ops.Ops, _ []string) error {
		return a.serveConsole(ctx, o.Settings, o.Actor, readOnly)
	})
	cmd.Long = cmd.Short + ".\nIt listens on RONDO_HTTP_ADDR, by default " + console.DefaultAddr + ". Beyond loopback it needs RONDO_API_TOKEN, which people then sign in with."
	cmd.Flags().BoolVar(&readOnly, "read-only", false, "refuse every action")
	return cmd
}

func (a *app) serveConsole(ctx context.Context, settings config.Settings, actor string, readOnly bool) error {
	var own consoleSettings
	if err := config.Fill(&own); err != nil {
		return ops.Usagef("bad settings:\n%w", err)
	}
	return console.Serve(ctx, console.Config{Settings: settings, Actor: actor, Token: own.Token, ReadOnly: readOnly},
		func(addr string) { a.notef("The console is at http://%s/", addr) })
}
