package consumers

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/kafka"
	"github.com/rondo/rondo/internal/text"
)

// Migrate creates or updates the consumers' tables and creates their topics, apart from exact ones, which must exist.
// It is safe to run twice, or twice at once. It writes what it did to out, and returns warnings of settings that can lose data.
func Migrate(ctx context.Context, settings Settings, out io.Writer, all ...Consumer) (warnings []string, err error) {
	var topics []events.Topic
	for _, c := range all {
		c = c.configured()
		risks, err := migrateSchema(ctx, settings, out, c)
		if err != nil {
			return nil, err
		}
		for _, risk := range risks {
			warnings = append(warnings, c.Name+": "+risk)
		}
		topics = append(topics, c.topics()...)
	}
	risks, err := createTopics(ctx, settings, out, topics)
	if err != nil {
		return nil, err
	}
	return append(warnings, risks...), nil
}

func migrateSchema(ctx context.Context, settings Settings, out io.Writer, c Consumer) (risks []string, _ error) {
	w, err := NewWorker(c, settings, slog.New(slog.DiscardHandler))
	if err != nil {
		return nil, err
	}
	defer w.close()
	applied, risks, err := w.schema.Migrate(ctx)
	switch {
	case err != nil:
		return nil, fmt.Errorf("%s: %w", c.Name, err)
	case applied == 0:
		fmt.Fprintf(out, "%s: tables are up to date\n", c.Name)
	default:
		fmt.Fprintf(out, "%s: applied %s\n", c.Name, text.Count(applied, "migration"))
	}
	return risks, nil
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
