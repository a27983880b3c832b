package cli

import (
	"context"
	"os"

	"github.com/spf13/cobra"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/cmd/rondo/internal/console"
	"github.com/rondo/rondo/cmd/rondo/internal/toolbox"
	"github.com/rondo/rondo/internal/config"
)

type consoleSettings struct {
	Token string `envconfig:"RONDO_CONSOLE_TOKEN" secret:"true" desc:"The token that people sign in to the console with. Beyond loopback it needs this, or OpenID Connect."`
	console.OIDC
}

func (a *app) console() *cobra.Command {
	var readOnly bool
	run := func(ctx context.Context, t *toolbox.Tools, _ []string) error {
		// Whoever has set only the API's token expects the console to ask for it.
		if isSet("RONDO_API_TOKEN") && !isSet("RONDO_CONSOLE_TOKEN") && !isSet("RONDO_OIDC_ISSUER") {
			return admin.Usagef("RONDO_CONSOLE_TOKEN: required, or RONDO_OIDC_ISSUER, since RONDO_API_TOKEN does not open the console")
		}
		return a.serveConsole(ctx, console.Config{Settings: t.Settings, Actor: t.Actor, ReadOnly: readOnly})
	}
	cmd := a.command("console", "Serve pages for the person on call", run)
	describe(cmd, "It listens on RONDO_HTTP_ADDR, by default "+console.DefaultAddr+". "+
		"Beyond loopback people must sign in, with a token or by OpenID Connect:",
		config.Help(&consoleSettings{}))
	cmd.Flags().BoolVar(&readOnly, "read-only", false, "refuse every action")
	return cmd
}

func isSet(variable string) bool { return os.Getenv(variable)+os.Getenv(variable+"_FILE") != "" }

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
