// Package consumertest runs consumers in a test, on a PostgreSQL server and Kafka brokers of its own.
// [Start] runs one, and delivers each message more than once. [Shuffle] runs several together.
// It needs no Docker: it uses the machine's PostgreSQL programs, or downloads them once.
// Whatever goes wrong ends the test.
package consumertest

import (
	"context"
	"io"
	"log/slog"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/consumers/internal/engine"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/kafka"
	"github.com/rondo/rondo/internal/localstack"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/store/control"
)

// Worker is a consumer that runs until its test ends.
type Worker struct {
	t       testing.TB
	prefix  string
	state   control.State
	db      *pg.DB
	kafka   *kafka.Client
	running *consumers.Worker
	sent    sync.Map // the content of each message and call, by id
	// delivered has the ids of the test's own messages, in its order.
	delivered []string
}

// Start migrates a consumer and runs it, with retries that wait only milliseconds. Handlers of different keys run
// at once, so one that reads a shared row without locking it goes wrong, as it would on two instances. It creates the topics that
// the consumer names exactly. The consumer's own Settings are used as they are given. Its warnings and errors
// go to the test's log.
func Start(t testing.TB, c consumers.Consumer) *Worker {
	t.Helper()
	settings := startServers(t)
	c = configured(c)
	w := migrate(t, c, settings)
	w.run(c, settings)
	w.settle()
	return w
}

func startServers(t testing.TB) consumers.Settings {
	t.Helper()
	local, err := localstack.StartTemporary(t.Context())
	check(t, err)
	t.Cleanup(local.Stop)
	settings, err := local.Settings()
	check(t, err)
	settings.Backoff = 10 * time.Millisecond
	settings.MaxBackoff = 100 * time.Millisecond
	settings.BreakerFailures = 0 // an open breaker would hold back the dead letters that should fail the test
	return settings
}

// configured returns the consumer with all its handlers, and safe to change.
func configured(c consumers.Consumer) consumers.Consumer {
	c.Handlers = slices.Clone(c.Handlers)
	c.Publishes = slices.Clone(c.Publishes)
	if configure := c.Configure; configure != nil {
		c.Configure = nil
		configure(&c)
	}
	return c
}

func migrate(t testing.TB, c consumers.Consumer, settings consumers.Settings) *Worker {
	t.Helper()
	client, err := kafka.Open(settings.Kafka)
	check(t, err)
	t.Cleanup(client.Close)
	if exact := exactTopics(c); len(exact) > 0 {
		_, err = client.CreateTopics(t.Context(), exact, settings.Partitions, settings.Replication)
		check(t, err)
	}
	_, err = consumers.Migrate(t.Context(), settings, io.Discard, c)
	check(t, err)
	db, err := pg.Open(settings.URL, c.Name, pg.Limits{})
	check(t, err)
	t.Cleanup(db.Close)
	state, err := pg.Fetch(t.Context(), db, control.Read)
	check(t, err)
	return &Worker{t: t, prefix: settings.TopicPrefix, state: state, db: db, kafka: client}
}

// exactTopics returns the names of the topics that migrating does not create.
func exactTopics(c consumers.Consumer) (names []events.Topic) {
	topics := slices.Clone(c.Publishes)
	for _, handler := range c.Handlers {
		for _, like := range handler.Of {
			topics = append(topics, like.Kind().Topic)
		}
	}
	for _, topic := range topics {
		if topic.IsExact() {
			names = append(names, topic.In(""))
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (w *Worker) run(c consumers.Consumer, settings consumers.Settings) {
	w.t.Helper()
	log := slog.New(slog.NewTextHandler(w.t.Output(), &slog.HandlerOptions{Level: slog.LevelWarn}))
	running, err := consumers.NewWorker(withWakeUp(overlapping(c)), settings, log)
	check(w.t, err)
	w.running = running
	ctx, stop := context.WithCancel(engine.WithWitness(w.t.Context(), w.witness))
	var done sync.WaitGroup
	done.Go(func() {
		if err := running.Run(ctx); err != nil {
			w.t.Errorf("consumertest: %v", err)
		}
	})
	w.t.Cleanup(func() {
		stop()
		done.Wait()
	})
}

// witness fails the test if two transactions send different messages under one id.
// The runtime can see that only within one.
func (w *Worker) witness(sent engine.Sent) {
	earlier, found := w.sent.LoadOrStore(sent.ID, string(sent.Value))
	if found && earlier != string(sent.Value) {
		w.t.Errorf("consumertest: %v\nfirst:  %s\nsecond: %s", engine.SharedIDError(sent.Message), earlier, sent.Value)
	}
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("consumertest: %v", err)
	}
}
