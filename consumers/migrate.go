package consumers

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/inbox"
	"github.com/rondo/rondo/internal/kafka"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/store/calls"
	"github.com/rondo/rondo/internal/store/control"
	"github.com/rondo/rondo/internal/text"
	"github.com/rondo/rondo/outbox"
)

var errNotMigrated = errors.New("the database has not been reached yet, or needs `rondo migrate`")

func (c Consumer) migrations() []pg.Migrations {
	parts := []pg.Migrations{{Part: "control", Files: control.Migrations}, {Part: "inbox", Files: inbox.Migrations}, {Part: "outbox", Files: outbox.Migrations}, {Part: "calls", Files: calls.Migrations}}
	if c.Migrations != nil {
		parts = append(parts, pg.Migrations{Part: "service", Files: c.Migrations})
	}
	return parts
}

// Migrate creates or updates the consumers' tables and creates their topics. It is safe to run twice,
// or twice at once. It writes what it did to out, and returns warnings of settings that can lose data.
func Migrate(ctx context.Context, settings Settings, out io.Writer, all ...Consumer) (warnings []string, err error) {
	var topics []events.Topic
	for _, c := range all {
		w, err := NewWorker(c, settings, slog.New(slog.DiscardHandler))
		if err != nil {
			return nil, err
		}
		steps, risks, err := w.migrate(ctx)
		if w.close(); err != nil {
			return nil, fmt.Errorf("%s: %w", c.Name, err)
		}
		if len(steps) == 0 {
			fmt.Fprintf(out, "%s: tables are up to date\n", c.Name)
		} else {
			fmt.Fprintf(out, "%s: applied %s\n", c.Name, text.Count(len(steps), "migration"))
		}
		topics, warnings = append(topics, w.topics...), append(warnings, risks...)
	}
	slices.Sort(topics)
	topics = slices.Compact(topics)
	client, err := kafka.Open(settings.Kafka, topics...)
	if err != nil {
		return nil, err
	}
	defer client.Close()
	created, err := client.CreateTopics(ctx, topics, settings.Partitions, settings.Replication)
	if err != nil {
		return nil, err
	}
	fmt.Fprintf(out, "topics: %d created, %d already there\n", len(created), len(topics)-len(created))
	risks, err := client.Risks(ctx, topics)
	if err != nil {
		risks = append(risks, "could not check the topics' settings: "+err.Error())
	}
	return append(warnings, risks...), nil
}

func (w *Worker) migrate(ctx context.Context) (steps []pg.Step, risks []string, err error) {
	err = w.db.Write(ctx, func(tx pgx.Tx) (err error) {
		if steps, err = pg.Migrate(ctx, tx, w.consumer.Name, w.consumer.migrations()); err != nil {
			return err
		}
		risks, err = pg.Values[string](ctx, tx, `SELECT $1 || ': PostgreSQL has ' || name || '=off, so a crash can lose committed effects'
			FROM pg_settings WHERE name IN ('fsync', 'synchronous_commit', 'full_page_writes') AND setting = 'off'`, w.consumer.Name)
		if err != nil {
			return err
		}
		return control.LearnPrefix(ctx, tx, pg.Column(w.state.Topics(), func(t events.Topic) events.Topic { return t[len(w.settings.TopicPrefix)+1:] }))
	})
	if err == nil {
		cluster, _ := w.kafka.ClusterID(ctx)
		err = w.db.Write(ctx, func(tx pgx.Tx) error {
			if err := control.Register(ctx, tx, w.state, false); err != nil {
				return err
			}
			return control.Settle(ctx, tx, control.Home{Prefix: w.settings.TopicPrefix, Cluster: cluster})
		})
	}
	return steps, risks, err
}

// register fails until the schema has every migration that this version knows. A newer schema is fine.
func (w *Worker) register(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	return w.db.Write(ctx, func(tx pgx.Tx) error {
		pending, err := pg.Pending(ctx, tx, w.consumer.Name, w.consumer.migrations())
		if err != nil {
			return err
		}
		if len(pending) > 0 {
			return fmt.Errorf("schema %s%s lacks migration %s: run `rondo migrate`, or this program with the argument `migrate`",
				pg.SchemaPrefix, w.consumer.Name, pending[0].Name)
		}
		return control.Register(ctx, tx, w.state, true)
	})
}
