package deadletter

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/pg"
)

// Held is what a letter's message said that it held up, when it died.
type Held struct {
	CauseID  string
	Key      string
	Type     events.Type
	Status   Status
	Minor    int64
	Currency events.Currency
	Units    int64
}

const heldColumns = causeID + `, key, type, status, held_amount, held_currency, held_units`

// HeldBy returns that of each letter that matches.
func HeldBy(ctx context.Context, tx pgx.Tx, f Filter) ([]Held, error) {
	return pg.Rows[Held](ctx, tx, `SELECT `+heldColumns+` FROM rondo_dead_letters WHERE `+f.where(), f.args())
}

// HeldBySelection returns that of each letter of a selection.
func HeldBySelection(ctx context.Context, tx pgx.Tx, id string) ([]Held, error) {
	return pg.Rows[Held](ctx, tx, `
		SELECT `+heldColumns+` FROM rondo_dead_letters WHERE id IN (SELECT unnest(letters) FROM rondo_selections WHERE id = @id)`,
		pgx.NamedArgs{"id": id})
}
