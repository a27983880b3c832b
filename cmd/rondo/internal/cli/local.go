package cli

import (
	"context"
	"io"
	"log/slog"

	"golang.org/x/sync/errgroup"

	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/consumers/order"
	"github.com/rondo/rondo/internal/config"
	"github.com/rondo/rondo/internal/localstack"
)

// localShop is the workers, run in this process on a local stack.
type localShop struct {
	settings config.Settings
	log      *slog.Logger
	// route, if set, overrides the environment's.
	route string
	// extra are consumers to run beside the participants.
	extra []consumers.Consumer
}

// onStack returns settings that leave alone whatever cluster and databases the environment names.
func onStack(local *localstack.Stack, settings config.Settings) config.Settings {
	settings.Kafka = config.Kafka{Brokers: local.Brokers, TopicPrefix: "rondo", Partitions: settings.Partitions}
	settings.Databases = config.Databases{URL: local.Postgres.URL}
	return settings
}

// run migrates the stack, and runs the workers for as long as work does. That is told the order API's address.
func (l localShop) run(ctx context.Context, work func(ctx context.Context, api string) error) error {
	all, err := participants(l.route)
	if err != nil {
		return err
	}
	all = append(all, l.extra...)
	if _, err := consumers.Migrate(ctx, l.settings, io.Discard, all...); err != nil {
		return err
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	group, ctx := errgroup.WithContext(ctx)
	api := make(chan string, 1)
	for _, c := range all {
		group.Go(func() error { return l.runWorker(ctx, c, api) })
	}
	group.Go(func() error {
		defer stop()
		select {
		case addr := <-api:
			return work(ctx, addr)
		case <-ctx.Done():
			return nil
		}
	})
	return group.Wait()
}

// runWorker gives RONDO_HTTP_ADDR to the order worker alone, and tells api where that listens.
func (l localShop) runWorker(ctx context.Context, c consumers.Consumer, api chan<- string) error {
	settings := l.settings
	if c.Name == order.Name {
		setup := c.Setup
		c.Setup = func(w *consumers.Worker) error {
			api <- w.Addr()
			return setup(w)
		}
	} else {
		settings.HTTPAddr = ""
	}
	w, err := consumers.NewWorker(c, settings, l.log)
	if err != nil {
		return err
	}
	return w.Run(ctx)
}
