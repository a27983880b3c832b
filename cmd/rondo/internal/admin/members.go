package admin

import (
	"context"
	"maps"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/store/letters"
)

// Pending lists the letters of a selection that are still pending. With an Incomplete it has those that it could read.
func (s Selections) Pending(ctx context.Context, id string) ([]letters.Member, error) {
	var all []letters.Member
	err := s.d.Each(ctx, "", func(c Consumer) error {
		return c.Schema.Read(ctx, "list a selection", func(tx pgx.Tx) error {
			found, err := letters.PendingMembers(ctx, tx, c.Name, id)
			all = append(all, found...)
			return err
		})
	})
	return all, err
}

// LastOutcomes returns how the latest redrive of each of some letters ended, or who abandoned it and why.
func (l Letters) LastOutcomes(ctx context.Context, of []letters.Summary) (map[uuid.UUID]letters.Action, error) {
	all := map[uuid.UUID]letters.Action{}
	for consumer, own := range byConsumer(Picks(of)) {
		ids := pg.Column(own, func(p letters.Pick) uuid.UUID { return p.ID })
		err := l.d.Schema(consumer).Read(ctx, "read its letters' actions", func(tx pgx.Tx) error {
			found, err := letters.LastOutcomes(ctx, tx, ids)
			maps.Copy(all, found)
			return err
		})
		if err != nil {
			return all, err
		}
	}
	return all, nil
}
