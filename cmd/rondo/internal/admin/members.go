package admin

import (
	"context"
	"maps"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/inbox/deadletter"
	"github.com/rondo/rondo/internal/pg"
)

// Pending lists the letters of a selection that are still pending. With an Incomplete it has those that it could read.
func (s Selections) Pending(ctx context.Context, id string) ([]deadletter.Member, error) {
	var all []deadletter.Member
	err := s.d.Each(ctx, "", func(c Consumer) error {
		return c.Schema.Read(ctx, "list a selection", func(tx pgx.Tx) error {
			found, err := deadletter.PendingMembers(ctx, tx, c.Name, id)
			all = append(all, found...)
			return err
		})
	})
	return all, err
}

// LastOutcomes returns how the latest redrive of each of some letters ended, or who abandoned it and why.
func (l Letters) LastOutcomes(ctx context.Context, of []deadletter.Summary) (map[uuid.UUID]deadletter.Action, error) {
	all := map[uuid.UUID]deadletter.Action{}
	for consumer, own := range byConsumer(Picks(of)) {
		ids := pg.Column(own, func(p deadletter.Pick) uuid.UUID { return p.ID })
		err := l.d.Schema(consumer).Read(ctx, "read its letters' actions", func(tx pgx.Tx) error {
			found, err := deadletter.LastOutcomes(ctx, tx, ids)
			maps.Copy(all, found)
			return err
		})
		if err != nil {
			return all, err
		}
	}
	return all, nil
}
