package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/rondo/rondo/cmd/rondo/internal/console"
	"github.com/rondo/rondo/cmd/rondo/internal/shop"
	"github.com/rondo/rondo/internal/config"
)

type consoleSettings struct {
	Token string `envconfig:"RONDO_API_TOKEN" secret:"true"`
	console.OIDC
}

func (a *app) console() *cobra.Command {
	var readOnly bool
	run := func(ctx context.Context, t *shop.Tools, _ []string) error {
		return a.serveConsole(ctx, console.Config{Settings: t.Settings, Actor: t.Actor, ReadOnly: readOnly})
	}
	cmd := a.command("console", "Serve pages for the person on call", run)
	describe(cmd, "It listens on RONDO_HTTP_ADDR, by default "+console.DefaultAddr+". "+
		"Beyond loopback people must sign in, with RONDO_API_TOKEN or by OpenID Connect:",
		config.Help(&console.OIDC{}))
	cmd.Flags().BoolVar(&readOnly, "read-only", false, "refuse every action")
	return cmd
}

// serveConsole takes the ways to sign in from the environment.
func (a *app) serveConsole(ctx context.Context, cfg console.Config) error {
	var own consoleSettings
	if err := config.Fill(&own); err != nil {
		return badSettings(err)
	}
	cfg.Token = own.Token
	cfg.OIDC = own.OIDC
	return console.Serve(ctx, cfg, func(addr string) { a.notef("The console is at http://%s/", addr) })
}
