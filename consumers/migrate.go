package consumers

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"

	"github.com/rondo/rondo/consumers/internal/runtime"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/kafka"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/store/control"
	"github.com/rondo/rondo/internal/text"
)

// Migrate creates the consumers' topics, apart from exact ones, which must exist, and creates or updates their tables.
// It is safe to run twice, or twice at once. If it fails, no schema that is in use has changed.
// It writes what it did to out, and returns warnings of settings that can lose data.
func Migrate(ctx context.Context, settings Settings, out io.Writer, all ...Consumer) (warnings []string, _ error) {
	var topics []events.Topic
	var idle, inUse []*runtime.Schema
	for _, c := range all {
		w, err := NewWorker(c, settings, slog.New(slog.DiscardHandler))
		if err != nil {
			return nil, err
		}
		defer w.close()
		running, err := w.schema.InUse(ctx)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", w.consumer.Name, err)
		} else if running {
			inUse = append(inUse, w.schema)
		} else {
			idle = append(idle, w.schema)
		}
		topics = append(topics, w.consumer.topics()...)
	}
	m := migration{out: out}
	for _, schema := range idle {
		if err := m.together(ctx, []*runtime.Schema{schema}, false); err != nil {
			return nil, err
		}
	}
	// The topics come before any worker is stopped, as its successor cannot start without them.
	risks, err := createTopics(ctx, settings, out, topics)
	if err != nil {
		return nil, err
	}
	if err := m.together(ctx, inUse, true); err != nil {
		return nil, err
	}
	return append(m.warnings, risks...), nil
}

type migration struct {
	out      io.Writer
	warnings []string
}

// together migrates some schemas, each in a transaction that stays open until the last has done its work.
// It tries again if it meets a short transaction that locks their tables in another order.
func (m *migration) together(ctx context.Context, schemas []*runtime.Schema, inUse bool) (err error) {
	done := make([]runtime.Migration, len(schemas))
	var from func(i int) error
	from = func(i int) (err error) {
		if i < len(schemas) {
			done[i], err = schemas[i].Migrate(ctx, inUse, func() error { return from(i + 1) })
		}
		return err
	}
	for range 5 {
		if err = from(0); pg.Classify(err) != pg.Collision {
			break
		}
	}
	if err != nil {
		return err
	}
	for i, schema := range schemas {
		name := schema.Description.Name
		if done[i].Applied == 0 {
			fmt.Fprintf(m.out, "%s: tables are up to date\n", name)
		} else {
			fmt.Fprintf(m.out, "%s: applied %s\n", name, text.Count(done[i].Applied, "migration"))
		}
		for _, risk := range done[i].Risks {
			m.warnings = append(m.warnings, name+": "+risk)
		}
	}
	return nil
}

// SQL returns one statement that does to a consumer's tables what [Migrate] would, for a migration tool of your own.
// It applies only what the schema lacks, so after an upgrade of Rondo the new one is simply the next migration.
func SQL(c Consumer) (string, error) {
	c = c.configured()
	description, _, err := c.describe(DefaultSettings())
	if err != nil {
		return "", err
	}
	schema := runtime.Schema{Description: description, Own: c.Migrations}
	return pg.Script(c.Name, schema.Migrations(), control.DrainInScript)
}

// PendingMigrations names the migrations that [Migrate] would apply to a consumer's schema. It changes nothing.
func PendingMigrations(ctx context.Context, settings Settings, c Consumer) ([]string, error) {
	w, err := NewWorker(c, settings, slog.New(slog.DiscardHandler))
	if err != nil {
		return nil, err
	}
	defer w.close()
	return w.schema.Pending(ctx)
}

// expireDeadLetters gives the dead-letter topic the retention that the operator has chosen, if any. The tables keep every letter.
func expireDeadLetters(ctx context.Context, client *kafka.Client, settings Settings, out io.Writer) error {
	if settings.DeadLetterRetention == 0 {
		return nil
	}
	for _, topic := range fullNames([]events.Topic{events.DeadLetters, events.Decisions}, settings.TopicPrefix) {
		changed, err := client.SetRetention(ctx, topic, settings.DeadLetterRetention)
		if err != nil {
			return err
		} else if changed {
			fmt.Fprintf(out, "topics: %s now drops its records after %s\n", topic, settings.DeadLetterRetention)
		}
	}
	return nil
}

func createTopics(ctx context.Context, settings Settings, out io.Writer, all []events.Topic) (risks []string, _ error) {
	client, err := kafka.Open(settings.Kafka, fullNames(all, settings.TopicPrefix)...)
	if err != nil {
		return nil, err
	}
	defer client.Close()
	var own, exact []events.Topic
	for _, topic := range all {
		if topic.IsExact() {
			exact = append(exact, topic)
		} else {
			own = append(own, topic)
		}
	}
	topics := fullNames(own, settings.TopicPrefix)
	created, err := client.CreateTopics(ctx, topics, settings.Partitions, settings.Replication)
	if err != nil {
		return nil, err
	}
	fmt.Fprintf(out, "topics: %d created, %d already there\n", len(created.Topics), len(topics)-len(created.Topics))
	if err := expireDeadLetters(ctx, client, settings, out); err != nil {
		return nil, err
	}
	risks, err = client.Risks(ctx, topics)
	if err != nil {
		risks = append(risks, "could not check the topics' settings: "+err.Error())
	}
	return append(created.Warnings, risks...), requireTopics(ctx, client, fullNames(exact, settings.TopicPrefix))
}

func requireTopics(ctx context.Context, client *kafka.Client, topics []events.Topic) (problems error) {
	for _, topic := range topics {
		_, err := client.Partitions(ctx, topic)
		if errors.Is(err, kafka.ErrNoTopic) {
			err = fmt.Errorf("topic %s does not exist. It is named exactly, so it is not Rondo's to create: create it, or correct the name", topic)
		}
		problems = errors.Join(problems, err)
	}
	return problems
}
