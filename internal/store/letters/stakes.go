package letters

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/pg"
)

// Stake is what a letter's message said that it held up, when it died.
type Stake struct {
	CauseID  string
	Key      string
	Type     events.Type
	Status   Status
	Minor    int64
	Currency events.Currency
	Units    int64
}

const stakeColumns = causeID + `, key, type, status, held_amount, held_currency, held_units`

// Stakes returns that of each letter that matches.
func Stakes(ctx context.Context, tx pgx.Tx, f Filter) ([]Stake, error) {
	return pg.Rows[Stake](ctx, tx, `SELECT `+stakeColumns+` FROM dead_letters WHERE `+filtered, f.args())
}

// SelectionStakes returns that of each letter of a selection.
func SelectionStakes(ctx context.Context, tx pgx.Tx, id string) ([]Stake, error) {
	return pg.Rows[Stake](ctx, tx, `
		SELECT `+stakeColumns+` FROM dead_letters WHERE id IN (SELECT unnest(letters) FROM selections WHERE id = @id)`,
		pgx.NamedArgs{"id": id})
}
