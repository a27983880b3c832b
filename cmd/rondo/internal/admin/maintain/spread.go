package maintain

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/kafka"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/store/control"
	"github.com/rondo/rondo/outbox"
)

// Spread is a topic that has gained partitions since a consumer first wrote to it.
type Spread struct {
	Consumer   string       `json:"consumer"`
	Topic      events.Topic `json:"topic"`
	Uses       int          `json:"uses"`
	Partitions int          `json:"partitions"`
}

// PlanSpread finds the partitions that one consumer, or any, leaves unused so as to keep each key's order.
func (h Mover) PlanSpread(ctx context.Context, consumer string) (all []Spread, _ error) {
	err := h.Deployment.Each(ctx, consumer, func(c admin.Consumer) error {
		client, err := h.Deployment.BrokersOf(ctx, c)
		if err != nil {
			return err
		}
		widths := c.TopicWidths()
		for _, topic := range slices.Sorted(maps.Keys(widths)) {
			partitions, err := client.Partitions(ctx, topic)
			if err != nil {
				return err
			}
			if len(partitions) > widths[topic] {
				all = append(all, Spread{Consumer: c.Name, Topic: topic, Uses: widths[topic], Partitions: len(partitions)})
			}
		}
		return nil
	})
	return all, err
}

// Spread has consumers use all of their topics' partitions. Each sends nothing until every reader has
// read what it had sent, so that no record overtakes an earlier one of its key.
func (h Mover) Spread(ctx context.Context, plan []Spread) error {
	const hold = 2 * time.Minute
	for consumer, own := range pg.Group(plan, func(s Spread) string { return s.Consumer }) {
		schema, widths := h.Deployment.Schema(consumer), kafka.Widths{}
		if err := schema.Write(ctx, "hold its outbox", func(tx pgx.Tx) error { return control.HoldOutbox(ctx, tx, hold) }); err != nil {
			return err
		}
		unread := h.awaitRead(ctx, schema, own)
		for _, s := range own {
			if unread == nil {
				widths[s.Topic] = s.Partitions
			}
		}
		var held bool
		ending := context.WithoutCancel(ctx)
		err := schema.Write(ending, "let its outbox go", func(tx pgx.Tx) (err error) {
			held, err = control.SetWidths(ending, tx, widths)
			return err
		})
		if err == nil && unread == nil && !held {
			err = fmt.Errorf("its readers took over %s to catch up", hold)
		}
		if err = errors.Join(unread, err); err != nil {
			return fmt.Errorf("%s goes on as before: %w", consumer, err)
		}
	}
	return nil
}

// awaitRead waits until a consumer has no record on its way, and the readers of some of its topics have caught up.
func (h Mover) awaitRead(ctx context.Context, sender admin.Schema, spreads []Spread) error {
	err := h.Deployment.Waiter.Await(ctx, "Sending", 1, func(bool) (admin.Remaining, error) {
		if sending, err := admin.Fetch(ctx, sender, "read its outbox", outbox.AnyInFlight); err != nil || !sending {
			return admin.Remaining{}, err
		}
		return admin.Remaining{Count: 1, What: "the records that are being sent"}, nil
	})
	if err != nil {
		return err
	}
	return h.Deployment.EachParticipant(ctx, "", func(reader admin.Consumer) error {
		var scope admin.Scope
		for _, s := range spreads {
			if slices.Contains(reader.Topics(), s.Topic) && !reader.Unused() {
				scope.Topics = append(scope.Topics, string(s.Topic))
			}
		}
		if scope.Topics == nil {
			return nil
		}
		target, err := h.Deployment.ReadLogs(ctx, reader, scope)
		if err != nil {
			return err
		}
		return h.Deployment.Waiter.Await(ctx, "Catching up", target.Lag(), func(bool) (admin.Remaining, error) {
			now, err := h.Deployment.ReadLogs(ctx, reader, scope)
			return admin.Remaining{Count: control.Lag(target.Logs, now.Checkpoints), What: reader.Name + " to read what was sent"}, err
		})
	})
}
