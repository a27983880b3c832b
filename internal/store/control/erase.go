package control

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/store/erased"
)

// Erasing is the feature's name. Workers of format 1 scrub no message, and would store the id again.
const Erasing = "an erasure"

// BeginErasing has every later transaction look for erased customers, and shuts out the workers that would not.
func BeginErasing(ctx context.Context, tx pgx.Tx) error {
	var state State
	var queries, writes pgx.Batch
	LookAtOldCopies(&queries, &state)
	if err := pg.Send(ctx, tx, &queries); err != nil {
		return err
	}
	if err := state.RequireFinishedUpgrade(Erasing); err != nil {
		return err
	}
	StopOldCopies(&writes)
	writes.Queue(`UPDATE consumer SET has_erased = true WHERE NOT has_erased`)
	return pg.Send(ctx, tx, &writes)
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
