package deadletter

import (
	"context"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/pg"
)

// Member is enough of a pending letter to recognise it by.
type Member struct {
	Pick
	Key   string
	Type  events.Type
	Owner string
}

// Member returns the letter as a selection would list it.
func (s Summary) Member() Member {
	return Member{Pick: s.Pick(), Key: s.Key, Type: s.Type, Owner: s.Owner}
}

// PendingMembers returns one consumer's pending letters in a selection, oldest first.
func PendingMembers(ctx context.Context, tx pgx.Tx, consumer, selection string) ([]Member, error) {
	return pg.Rows[Member](ctx, tx, `
		SELECT @consumer::text, id, redrives, key, type, owner
		FROM (SELECT unnest(letters) AS id FROM rondo_selections WHERE id = @selection) AS picks JOIN rondo_dead_letters USING (id)
		WHERE status = 'PENDING' ORDER BY created_at, id`,
		pgx.NamedArgs{"consumer": consumer, "selection": selection})
}

// LastOutcomes returns how the latest redrive of each of some letters ended, or its abandoning.
// A letter that nobody has tried is left out.
func LastOutcomes(ctx context.Context, tx pgx.Tx, ids []uuid.UUID) (map[uuid.UUID]Action, error) {
	outcomes := make(map[uuid.UUID]Action, len(ids))
	var id uuid.UUID
	var a Action
	rows, _ := tx.Query(ctx, `
		SELECT DISTINCT ON (letter) letter, at, actor, action, note FROM rondo_dead_letter_actions
		WHERE letter = ANY(@ids) AND action IN ('failed again', 'redrive stopped', 'resolved', 'abandoned')
		ORDER BY letter, seq DESC`, pgx.NamedArgs{"ids": pg.UUIDs(ids)})
	return outcomes, pg.Each(func() { outcomes[id] = a }, &id, &a.At, &a.Actor, &a.Action, &a.Note)(rows)
}
