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
	"golang.org/x/sync/errgroup"

	"github.com/rondo/rondo/cmd/rondo/internal/ops"
	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/consumers/notify"
	"github.com/rondo/rondo/consumers/order"
	"github.com/rondo/rondo/internal/config"
	"github.com/rondo/rondo/internal/lab/stack"
)

// runLocally migrates a local stack and runs the workers on it, for as long as work does.
// Whatever cluster and databases the environment names are left alone.
func runLocally(ctx context.Context, local *stack.Stack, settings config.Settings, log *slog.Logger, work func(context.Context, config.Settings, string) error, more ...consumers.Consumer) error {
	all, err := participants()
	if err != nil {
		return err
	}
	all = append(all, more...)
	settings.Kafka = config.Kafka{Brokers: local.Brokers, TopicPrefix: "rondo", Partitions: settings.Partitions}
	settings.Databases = config.Databases{URL: local.Postgres.URL}
	if _, err := consumers.Migrate(ctx, settings, io.Discard, all...); err != nil {
		return err
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	group, ctx := errgroup.WithContext(ctx)
	api := make(chan string, 1)
	for _, c := range all {
		own := settings
		if setup := c.Setup; c.Name == order.Name {
			c.Setup = func(w *consumers.Worker) error {
				api <- w.Addr()
				return setup(w)
			}
		} else {
			own.HTTPAddr = ""
		}
		group.Go(func() error {
			w, err := consumers.NewWorker(c, own, log)
			if err != nil {
				return err
			}
			return w.Run(ctx)
		})
	}
	group.Go(func() error {
		defer stop()
		select {
		case addr := <-api:
			return work(ctx, settings, addr)
		case <-ctx.Done():
			return nil
		}
	})
	return group.Wait()
}

func (a *app) dev() *cobra.Command {
	var dir string
	cmd := a.command("dev", "Run PostgreSQL, a broker, the workers and the console on this machine, keeping their data", cobra.NoArgs, func(ctx context.Context, o *ops.Ops, _ []string) error {
		if dir == "" {
			home, err := stack.Home()
			if err != nil {
				return err
			}
			dir = filepath.Join(home, "dev")
		}
		dir, err := filepath.Abs(dir)
		if err != nil {
			return err
		}
		var webhook notify.Settings
		if os.Getenv("RONDO_WEBHOOK_URL")+os.Getenv("RONDO_WEBHOOK_URL_FILE") == "" {
			printer := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
				body, _ := io.ReadAll(io.LimitReader(r.Body, 300)) // only to be shown
				a.notef("notice: %s", body)
			}))
			defer printer.Close()
			webhook = notify.Settings{URL: printer.URL, Secret: "whsec_" + rand.Text()[:24], RetryFor: time.Hour}
		} else if err := config.Fill(&webhook); err != nil {
			return ops.Usagef("bad settings:\n%w", err)
		}
		local, err := stack.Start(ctx, dir)
		if err != nil {
			return fmt.Errorf("start a stack in %s, which only one `rondo dev` can use at a time: %w", dir, err)
		}
		defer local.Stop()
		log := slog.New(slog.NewTextHandler(a.Err, &slog.HandlerOptions{Level: o.Settings.LogLevel}))
		return runLocally(ctx, local, o.Settings, log, func(ctx context.Context, settings config.Settings, api string) error {
			a.sayf("export RONDO_KAFKA_BROKERS=%s\nexport RONDO_DATABASE_URL='%s'", strings.Join(settings.Brokers, ","), settings.URL)
			a.notef("The order, inventory, payment and notify workers run in this process.")
			a.notef("Paste the two lines above into another shell. The order API is at http://%s/v1/orders, and the data in %s. Ctrl-C stops.", api, dir)
			settings.HTTPAddr = "" // that is the order API's
			return a.serveConsole(ctx, settings, o.Actor, false)
		}, notify.New(&webhook))
	})
	cmd.Long = cmd.Short + ".\nIt includes notify-worker, whose notices go to RONDO_WEBHOOK_URL, or without it to standard error."
	cmd.Flags().StringVar(&dir, "data", "", "where to keep the data (default: rondo/dev in your cache directory)")
	return cmd
}
