package control

import (
	"context"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/store/erased"
)

// ErrOldCopies refuses an erasure while workers of format 1 may run. They map no message, and would store the id again.
var ErrOldCopies = errors.New("older workers would bring an erased customer back: stop them all, then run `rondo upgrade finish --execute`")

// BeginErasing has every later transaction look for erased customers, and shuts out the workers that would not.
func BeginErasing(ctx context.Context, tx pgx.Tx) error {
	state, err := Read(ctx, tx)
	switch {
	case err != nil:
		return err
	case state.OldCopies == OldCopiesPossible:
		return ErrOldCopies
	case state.OldCopies == OldCopiesUnlikely:
		if err := FinishUpgrade(ctx, tx); err != nil {
			return err
		}
	}
	if _, err := tx.Exec(ctx, `UPDATE consumer SET has_erased = true WHERE NOT has_erased`); err != nil {
		return fmt.Errorf("note the first erasure: %w", err)
	}
	return nil
}

// Erase takes a customer out of the deeds and the replays.
func Erase(ctx context.Context, tx pgx.Tx, e events.Erasure) error {
	args := erased.Args(e)
	var writes pgx.Batch
	writes.Queue(`UPDATE rondo_deeds SET note = @erased WHERE note <> '' AND (key = ANY(@orders) OR note ~ @mention)`, args)
	writes.Queue(`UPDATE rondo_deeds SET key = @pseudonym WHERE key = @id AND at < @at`, args)
	writes.Queue(`UPDATE replays SET key = @pseudonym WHERE key = @id AND requested_at < @at`, args)
	if err := pg.Send(ctx, tx, &writes); err != nil {
		return fmt.Errorf("erase from the deeds and replays: %w", err)
	}
	return nil
}
