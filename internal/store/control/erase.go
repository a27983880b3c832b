package control

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/store/erased"
)

// Erase takes a customer out of the audit log, the decisions and the replays, and has every later transaction look for them.
func Erase(ctx context.Context, tx pgx.Tx, e events.Erasure) error {
	args := erased.Args(e)
	var writes pgx.Batch
	writes.Queue(`UPDATE rondo_audit SET note = @erased WHERE note <> '' AND (key = ANY(@orders) OR note ~ @mention)`, args)
	writes.Queue(`UPDATE rondo_audit SET key = @pseudonym WHERE key = @id AND at < @at`, args)
	writes.Queue(`UPDATE rondo_decisions SET note = @erased, why = '' WHERE key = @id OR key = ANY(@orders) OR note ~ @mention`, args)
	writes.Queue(`UPDATE rondo_decisions SET key = @pseudonym WHERE key = @id AND at < @at`, args)
	writes.Queue(`UPDATE rondo_consumer SET has_erased = true WHERE NOT has_erased`)
	writes.Queue(`UPDATE rondo_replays SET key = @pseudonym WHERE key = @id AND requested_at < @at`, args)
	if err := pg.Send(ctx, tx, &writes); err != nil {
		return fmt.Errorf("erase from the audit log: %w", err)
	}
	return nil
}
