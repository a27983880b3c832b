package admin

import (
	"context"
	"fmt"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/internal/config"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/store/inbox"
)

// Schema is one consumer's tables. Its errors name the consumer, and what was being done.
type Schema struct {
	name string
	db   *pg.DB
	err  error // why there is no db
}

func openSchema(databases config.Databases, consumer string) (*pg.DB, error) {
	url, err := databases.URLOf(consumer)
	if err != nil {
		return nil, Usagef("%w", err)
	}
	return pg.Open(url, consumer, pg.Limits{Lock: time.Minute, Idle: 15 * time.Second})
}

// Read runs work on one snapshot.
func (s Schema) Read(ctx context.Context, doing string, work func(pgx.Tx) error) error {
	if s.err != nil {
		return s.explain(doing, s.err)
	}
	return s.explain(doing, s.db.Read(ctx, work))
}

// Write runs work in a transaction, and commits it.
func (s Schema) Write(ctx context.Context, doing string, work func(pgx.Tx) error) error {
	if s.err != nil {
		return s.explain(doing, s.err)
	}
	return s.explain(doing, s.db.Write(ctx, work))
}

// Fetch is Read for work that has a result.
func Fetch[Result any](
	ctx context.Context, s Schema, doing string, read func(context.Context, pgx.Tx) (Result, error),
) (result Result, _ error) {
	err := s.Read(ctx, doing, func(tx pgx.Tx) (err error) {
		result, err = read(ctx, tx)
		return err
	})
	return result, err
}

// The SQLSTATEs of a schema that an earlier version migrated.
const (
	undefinedColumn   = "42703"
	undefinedFunction = "42883"
)

func (s Schema) explain(doing string, err error) error {
	switch {
	case err == nil:
		return nil
	case s.name == "":
		return fmt.Errorf("%s: %w", doing, err)
	case pg.Missing(err):
		return fmt.Errorf("%s: its tables do not exist (run `rondo migrate`)", s.name)
	case pg.Code(err) == undefinedColumn, pg.Code(err) == undefinedFunction:
		return fmt.Errorf("%s: its tables are not up to date (run `rondo migrate`): %s", s.name, err.Error())
	}
	return fmt.Errorf("%s: %s: %w", s.name, doing, err)
}

// change is Write for work that counts the rows that it changed.
func (s Schema) change(ctx context.Context, doing string, work func(pgx.Tx) (int64, error)) (int64, error) {
	var changed int64
	err := s.Write(ctx, doing, func(tx pgx.Tx) (err error) {
		changed, err = work(tx)
		return err
	})
	if err != nil {
		return 0, err
	}
	return changed, nil
}

// InboxStatus returns the status of each of some messages that the consumer has seen.
func (s Schema) InboxStatus(ctx context.Context, ids []uuid.UUID) (map[uuid.UUID]inbox.Status, error) {
	return Fetch(ctx, s, "read its inbox", func(ctx context.Context, tx pgx.Tx) (map[uuid.UUID]inbox.Status, error) {
		return inbox.StatusOf(ctx, tx, ids)
	})
}
