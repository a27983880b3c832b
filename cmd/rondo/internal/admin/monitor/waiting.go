package monitor

import (
	"context"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/progress"
	"github.com/rondo/rondo/internal/store/journal"
	"github.com/rondo/rondo/internal/text"
	"github.com/rondo/rondo/outbox"
)

// WaitingKey is a key of one consumer, and one thing that it waits for.
type WaitingKey struct {
	Consumer string `json:"consumer"`
	progress.Waiting
}

// Waiting lists the oldest first, of one consumer or of all. A limit of 0 means all. With an Incomplete it has those that it could read.
func (m Monitor) Waiting(ctx context.Context, consumer string, only progress.Awaited, limit int) (all []WaitingKey, _ error) {
	err := m.Deployment.Each(ctx, consumer, func(c admin.Consumer) error {
		return c.Schema.Read(ctx, "list what waits", func(tx pgx.Tx) error {
			found, err := progress.ListWaiting(ctx, tx, only, limit)
			for _, w := range found {
				all = append(all, WaitingKey{c.Name, w})
			}
			return err
		})
	})
	slices.SortStableFunc(all, func(a, b WaitingKey) int { return progress.CompareWaiting(a.Waiting, b.Waiting) })
	if limit > 0 {
		all = all[:min(limit, len(all))]
	}
	return all, err
}

// Handled is a message in a consumer's journal.
type Handled struct {
	At        time.Time   `json:"at"`
	Key       string      `json:"key"`
	Type      events.Type `json:"type"`
	MessageID string      `json:"message_id"`
	Position  string      `json:"position"`
	Build     string      `json:"build"`
	What      string      `json:"what"`
}

// Handled visits what one build of a consumer has handled, or any, oldest first.
func (m Monitor) Handled(ctx context.Context, consumer, build string, since time.Time, limit int, visit func(Handled) error) error {
	c, err := m.Deployment.Consumer(ctx, consumer)
	if err != nil {
		return err
	} else if !c.Journals {
		return admin.Usagef("%s keeps no journal", consumer)
	}
	return c.Schema.Read(ctx, "read its journal", func(tx pgx.Tx) error {
		return journal.ByBuild(ctx, tx, build, since, limit, func(h journal.Handled) error {
			return visit(Handled{h.At.UTC(), h.Key, h.Type, h.MessageID, h.Position, h.Build, whatItDid(h.Entry)})
		})
	})
}

// SetAside lists those of one consumer, or of all. A limit of 0 means all.
func (m Monitor) SetAside(ctx context.Context, consumer string, limit int) (all []SetAsideRow, _ error) {
	err := m.Deployment.Each(ctx, consumer, func(c admin.Consumer) error {
		return c.Schema.Read(ctx, "read its outbox", func(tx pgx.Tx) error {
			rows, err := outbox.SetAside(ctx, tx, limit)
			for _, row := range rows {
				all = append(all, SetAsideRow{c.Name, row.ID, row.Topic, text.Key(string(row.Record().Key)), row.Since, row.Refusal})
			}
			return err
		})
	})
	return all, err
}

// SetAsideRow is a row of a consumer's outbox that cannot be sent.
type SetAsideRow struct {
	Consumer string       `json:"consumer"`
	Row      int64        `json:"row"`
	Topic    events.Topic `json:"topic"`
	Key      string       `json:"key"`
	Since    time.Time    `json:"since"`
	Refusal  string       `json:"refusal"`
}
