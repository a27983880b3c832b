package journal

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/store/erased"
)

// Erase puts a customer's entries under their pseudonym. A producer may also have made its message ids from theirs.
func Erase(ctx context.Context, tx pgx.Tx, e events.Erasure) error {
	args := erased.Args(e)
	// Of Rondo's own messages only these are about a customer. An order or a SKU may have the same id.
	args["types"] = pg.Strings([]events.Type{
		events.Deposit{}.Kind().Type, events.Deposited{}.Kind().Type,
		events.AdjustBalance{}.Kind().Type, events.BalanceAdjusted{}.Kind().Type,
	})
	var writes pgx.Batch
	writes.Queue(`UPDATE rondo_journal SET key = @pseudonym
		WHERE key = @id AND (type = ANY(@types) OR NOT starts_with(type, 'rondo.'))`, args)
	writes.Queue(`UPDATE rondo_journal SET message_id = regexp_replace(message_id, @mention, @pseudonym, 'g'),
			causation_id = regexp_replace(causation_id, @mention, @pseudonym, 'g')
		WHERE key = ANY(@orders::text[] || @pseudonym::text) AND message_id || ' ' || causation_id ~ @mention`, args)
	if err := pg.Send(ctx, tx, &writes); err != nil {
		return fmt.Errorf("erase from the journal: %w", err)
	}
	return nil
}
