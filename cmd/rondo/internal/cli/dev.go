package cli

import (
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/rondo/rondo/cmd/rondo/internal/console"
	"github.com/rondo/rondo/cmd/rondo/internal/shop"
	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/consumers/notify"
	"github.com/rondo/rondo/internal/config"
	"github.com/rondo/rondo/internal/lab/stack"
)

func (a *app) dev() *cobra.Command {
	var dir string
	cmd := a.command("dev", "Run PostgreSQL, a broker, the workers and the console on this machine, keeping their data",
		func(ctx context.Context, t *shop.Tools, _ []string) error { return a.runDev(ctx, t, dir) })
	describe(cmd, "It includes notify-worker, whose notices go to RONDO_WEBHOOK_URL, or without it to standard error.")
	cmd.Flags().StringVar(&dir, "data", "", "where to keep the data (default: rondo/dev in your cache directory)")
	return cmd
}

func (a *app) runDev(ctx context.Context, t *shop.Tools, dir string) error {
	dir, err := dataDir(dir)
	if err != nil {
		return err
	}
	var webhook notify.Settings
	if os.Getenv("RONDO_WEBHOOK_URL")+os.Getenv("RONDO_WEBHOOK_URL_FILE") == "" {
		printer := httptest.NewServer(http.HandlerFunc(a.printNotice))
		defer printer.Close()
		webhook = notify.Settings{URL: printer.URL, Secret: "whsec_" + rand.Text()[:24], RetryFor: time.Hour}
	} else if err := config.Fill(&webhook); err != nil {
		return badSettings(err)
	}
	local, err := stack.Start(ctx, dir)
	if err != nil {
		return fmt.Errorf("start a stack in %s, which only one `rondo dev` can use at a time: %w", dir, err)
	}
	defer local.Stop()
	settings := onStack(local, t.Settings)
	workers := localShop{
		settings: settings,
		log:      slog.New(slog.NewTextHandler(a.Err, &slog.HandlerOptions{Level: settings.LogLevel})),
		extra:    []consumers.Consumer{notify.New(&webhook)},
	}
	return workers.run(ctx, func(ctx context.Context, api string) error {
		a.sayf("export RONDO_KAFKA_BROKERS=%s\nexport RONDO_DATABASE_URL='%s'",
			strings.Join(settings.Brokers, ","), settings.URL)
		a.notef("Paste the two lines above into another shell. "+
			"The order API is at http://%s/v1/orders, and the data in %s. Ctrl-C stops.", api, dir)
		a.notef("The order, inventory, payment and notify workers run in this process.")
		settings.HTTPAddr = "" // that is the order API's
		return a.serveConsole(ctx, console.Config{Settings: settings, Actor: t.Actor})
	})
}

func dataDir(given string) (string, error) {
	if given != "" {
		return filepath.Abs(given)
	}
	home, err := stack.Home()
	if err != nil {
		return "", err
	}
	return filepath.Abs(filepath.Join(home, "dev"))
}

func (a *app) printNotice(_ http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(io.LimitReader(r.Body, 300)) // only to be shown
	a.notef("notice: %s", body)
}
