package control

import (
	"context"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/internal/pg"
)

// format is the version of what this code stores.
const format = 2

// OldCopies says whether workers of format 1 may use a schema.
type OldCopies string

// The answers.
const (
	OldCopiesUnlikely OldCopies = "unlikely" // a later version made the schema
	OldCopiesPossible OldCopies = "possible"
	OldCopiesStopped  OldCopies = "stopped"
)

// tooOld is the halt that stops only those workers. The trigger stop_old_copies keeps it in place.
const tooOld = "this version is too old for the schema, whose upgrade has been finished: run a newer one"

func ownHalt(halt string) string {
	if halt == tooOld {
		return ""
	}
	return halt
}

// OldWorkers returns the living workers of format 1.
func OldWorkers(ctx context.Context, tx pgx.Tx) ([]string, error) {
	old, err := pg.Values[string](ctx, tx, `SELECT id || ' ' || version FROM workers WHERE format < $1 AND `+alive+` ORDER BY id`, format)
	if err != nil {
		return nil, fmt.Errorf("look for workers of an older version: %w", err)
	}
	return old, nil
}

// FinishUpgrade has the database stop workers of format 1 for good. It fails while one is alive.
func FinishUpgrade(ctx context.Context, tx pgx.Tx) error {
	if err := LockAll(ctx, tx); err != nil {
		return err
	}
	old, err := OldWorkers(ctx, tx)
	if err != nil {
		return err
	}
	if len(old) > 0 {
		return fmt.Errorf("workers of an older version are running, and must be stopped first: %s", strings.Join(old, ", "))
	}
	var writes pgx.Batch
	StopOldCopies(&writes)
	if err := pg.Send(ctx, tx, &writes); err != nil {
		return fmt.Errorf("finish the upgrade: %w", err)
	}
	return nil
}
