package admin

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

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
func (h Homes) PlanSpread(ctx context.Context, consumer string) (all []Spread, _ error) {
	err := h.d.Each(ctx, consumer, func(c Consumer) error {
		client, err := h.d.brokersOf(ctx, c)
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
func (h Homes) Spread(ctx context.Context, plan []Spread) error {
	const hold = 2 * time.Minute
	for consumer, own := range pg.Group(plan, func(s Spread) string { return s.Consumer }) {
		schema, widths := h.d.Schema(consumer), kafka.Widths{}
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
func (h Homes) awaitRead(ctx context.Context, sender Schema, spreads []Spread) error {
	err := h.d.Waiter.Await(ctx, "Sending", 1, func(bool) (Remaining, error) {
		if sending, err := Fetch(ctx, sender, "read its outbox", outbox.AnyInFlight); err != nil || !sending {
			return Remaining{}, err
		}
		return Remaining{Count: 1, What: "the records that are being sent"}, nil
	})
	if err != nil {
		return err
	}
	return h.d.eachParticipant(ctx, "", func(reader Consumer) error {
		var scope Scope
		for _, s := range spreads {
			if slices.Contains(reader.Topics(), s.Topic) && !reader.Unused() {
				scope.Topics = append(scope.Topics, string(s.Topic))
			}
		}
		if scope.Topics == nil {
			return nil
		}
		target, err := h.d.read(ctx, reader, scope)
		if err != nil {
			return err
		}
		return h.d.Waiter.Await(ctx, "Catching up", target.lag(), func(bool) (Remaining, error) {
			now, err := h.d.read(ctx, reader, scope)
			return Remaining{Count: control.Lag(target.logs, now.checkpoints), What: reader.Name + " to read what was sent"}, err
		})
	})
}
