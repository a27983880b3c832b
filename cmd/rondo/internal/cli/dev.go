package cli

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/cmd/rondo/internal/console"
	"github.com/rondo/rondo/cmd/rondo/internal/toolbox"
	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/consumers/notify"
	"github.com/rondo/rondo/consumers/step"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/config"
	"github.com/rondo/rondo/internal/localstack"
)

// devFlags are those of `dev`.
type devFlags struct {
	dir, console string
	steps        []string
}

func (a *app) dev() *cobra.Command {
	var f devFlags
	cmd := a.command("dev", "Run PostgreSQL, a broker, the workers and the console on this machine, keeping their data",
		func(ctx context.Context, t *toolbox.Tools, _ []string) error { return a.runDev(ctx, t, f) })
	describe(cmd, "It includes notify-worker, whose notices go to RONDO_WEBHOOK_URL, or without it to standard error.",
		"The order API listens on RONDO_HTTP_ADDR, and the console five ports further on, as 8085 is from 8080.",
		"Orders take RONDO_ORDER_ROUTE. Run each of its steps with --step, or yourself.")
	cmd.Flags().StringVar(&f.dir, "data", "", "where to keep the data (default: rondo/dev in your cache directory)")
	cmd.Flags().StringVar(&f.console, "console", "", "another address for the console")
	cmd.Flags().StringArrayVar(&f.steps, "step", nil,
		"run a step of the route: NAME by hand, or NAME=URL over HTTP, signed with RONDO_STEP_SECRET; repeat it for more")
	return cmd
}

// stepWorkers returns those that --step asks for, and the names of the route's other steps.
func (f devFlags) stepWorkers() (all []consumers.Consumer, others []events.StepName, _ error) {
	if _, err := participants(""); err != nil {
		return nil, nil, err
	}
	others = stepsOnRoute()
	for _, given := range f.steps {
		name, url, _ := strings.Cut(given, "=")
		var settings step.Settings
		_ = config.Fill(&settings) // the name is yet to come, and Validate follows
		settings.Name, settings.URL = events.StepName(name), url
		at := slices.Index(others, settings.Name)
		if at < 0 {
			return nil, nil, admin.Usagef("--step %q is not a step on %s, or is given twice", name, events.RouteVariable)
		}
		if err := settings.Validate(); err != nil {
			return nil, nil, admin.Usagef("--step %s: %w", name, err)
		}
		others = slices.Delete(others, at, at+1)
		all = append(all, step.New(&settings))
	}
	return all, others, nil
}

// consoleBeside returns an address for the console on the order API's host, so that it is reached in the same way.
func consoleBeside(ctx context.Context, api string) string {
	const distance = 5
	host, written, err := net.SplitHostPort(api)
	if err != nil {
		return "" // the default
	}
	if port, _ := strconv.Atoi(written); port > 0 {
		addr := net.JoinHostPort(host, strconv.Itoa(port+distance))
		if free, err := new(net.ListenConfig).Listen(ctx, "tcp", addr); err == nil && free.Close() == nil {
			return addr
		}
	}
	return net.JoinHostPort(host, "0")
}

func (a *app) runDev(ctx context.Context, t *toolbox.Tools, f devFlags) error {
	dir, err := dataDir(f.dir)
	if err != nil {
		return err
	}
	steps, otherSteps, err := f.stepWorkers()
	if err != nil {
		return err
	}
	var webhook notify.Settings
	if !isSet("RONDO_WEBHOOK_URL") {
		printer := httptest.NewServer(http.HandlerFunc(a.printNotice))
		defer printer.Close()
		webhook = notify.Settings{URL: printer.URL, Secret: "whsec_" + rand.Text()[:24], RetryFor: time.Hour}
	} else if err := config.Fill(&webhook); err != nil {
		return badSettings(err)
	}
	local, err := localstack.Start(ctx, dir)
	if err != nil {
		return fmt.Errorf("start a stack in %s, which only one `rondo dev` can use at a time: %w", dir, err)
	}
	defer local.Stop()
	settings := onStack(local, t.Settings)
	workers := localShop{
		settings: settings,
		log:      slog.New(slog.NewTextHandler(a.Err, &slog.HandlerOptions{Level: settings.LogLevel})),
		extra:    append(steps, notify.New(&webhook)),
	}
	return workers.run(ctx, func(ctx context.Context, api string) error {
		a.sayf("export RONDO_KAFKA_BROKERS=%s\nexport RONDO_DATABASE_URL='%s'",
			strings.Join(settings.Brokers, ","), settings.URL)
		if route := os.Getenv(events.RouteVariable); route != "" {
			a.sayf("export %s=%s", events.RouteVariable, admin.ShellWord(route))
		}
		a.notef("Paste the lines above into another shell. "+
			"The order API is at http://%s/v1/orders, and the data in %s. Ctrl-C stops.", api, dir)
		a.notef("The order, inventory, payment and notify workers run in this process.")
		for _, name := range otherSteps {
			a.notef("The step %s does not: start its worker, or add --step %[1]s to answer for it by hand.", name)
		}
		settings.HTTPAddr = cmp.Or(f.console, consoleBeside(ctx, settings.HTTPAddr))
		return a.serveConsole(ctx, console.Config{Settings: settings, Actor: t.Actor})
	})
}

func dataDir(given string) (string, error) {
	if given != "" {
		return filepath.Abs(given)
	}
	home, err := localstack.Home()
	if err != nil {
		return "", err
	}
	return filepath.Abs(filepath.Join(home, "dev"))
}

func (a *app) printNotice(_ http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(io.LimitReader(r.Body, 300)) // only to be shown
	a.notef("notice: %s", body)
}
