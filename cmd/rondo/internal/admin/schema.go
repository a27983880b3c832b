package admin

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/inbox"
	"github.com/rondo/rondo/internal/config"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/store/control"
	"github.com/rondo/rondo/internal/text"
)

// Schema is one consumer's tables. Its errors name the consumer, and what was being done.
type Schema struct {
	name string
	// Where names its database, without any secret.
	Where string
	DB    *pg.DB
	// hung is set while its last answer is overdue.
	hung *atomic.Bool
	err  error // why there is no db
}

func openSchema(databases config.Databases, consumer string) Schema {
	url, err := config.DatabaseURL(databases, consumer)
	if err != nil {
		return Schema{name: consumer, err: Usagef("%w", err)}
	}
	db, err := pg.Follow(url.Current, consumer, pg.Limits{Lock: time.Minute, Idle: 15 * time.Second})
	if err != nil {
		return Schema{name: consumer, err: err}
	}
	return Schema{name: consumer, Where: db.Describe(), DB: db, hung: new(atomic.Bool)}
}

// How long a database may take over the first, small read of a look: as a rule, and once it has been found hung.
const (
	databasePatience = 5 * time.Second
	HungPatience     = time.Second
)

// readPromptly is Read that gives up soon, so that a hung database leaves time for the others.
func (s Schema) readPromptly(ctx context.Context, doing string, work func(context.Context, pgx.Tx) error) error {
	if s.err != nil {
		return s.Explain(doing, s.err)
	}
	patience := databasePatience
	if s.hung.Load() {
		patience = HungPatience
	}
	limited, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	err := s.Read(limited, doing, func(tx pgx.Tx) error { return work(limited, tx) })
	if ctx.Err() == nil {
		// Every other look is patient, or a database that is only slow would never be seen again.
		s.hung.Store(err != nil && limited.Err() != nil && patience == databasePatience)
	}
	return err
}

// Read runs work on one snapshot.
func (s Schema) Read(ctx context.Context, doing string, work func(pgx.Tx) error) error {
	if s.err != nil {
		return s.Explain(doing, s.err)
	}
	return s.Explain(doing, s.DB.Read(ctx, work))
}

// Write runs work in a transaction, and commits it.
func (s Schema) Write(ctx context.Context, doing string, work func(pgx.Tx) error) error {
	if s.err != nil {
		return s.Explain(doing, s.err)
	}
	return s.Explain(doing, s.DB.Write(ctx, work))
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

// The SQLSTATEs of a schema that an earlier version migrated, and of one that may only be read.
const (
	InsufficientPrivilege = "42501"
	ReadOnlyTransaction   = "25006"
	undefinedColumn       = "42703"
	undefinedFunction     = "42883"
)

func (s Schema) Explain(doing string, err error) error {
	switch {
	case err == nil:
		return nil
	case s.name == "":
		return fmt.Errorf("%s: %w", doing, s.locate(err))
	case pg.Missing(err), pg.Code(err) == undefinedColumn, pg.Code(err) == undefinedFunction:
		return fmt.Errorf("%s: its tables do not exist, or are not migrated to this version "+
			"(run `rondo migrate`, or for a step or a consumer of your own its program with the argument migrate): %s", s.name, err.Error())
	}
	return fmt.Errorf("%s: %s: %w", s.name, doing, s.locate(err))
}

// locate names the database in the error of an outage.
func (s Schema) locate(err error) error {
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return fmt.Errorf("%s does not answer: %w", s.Where, err)
	case pg.Classify(err) == pg.Outage:
		return fmt.Errorf("%s: %w", s.Where, err)
	}
	return err
}

// Change is Write for work that counts the rows that it changed.
func (s Schema) Change(ctx context.Context, doing string, work func(pgx.Tx) (int64, error)) (int64, error) {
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

// AwaitBatches waits until the batches that a consumer has in progress now have ended. It holds up no worker.
func (s Schema) AwaitBatches(ctx context.Context, w Waiter) error {
	const doing = "wait for its batches"
	open, err := Fetch(ctx, s, doing, control.BatchesInProgress)
	if err != nil || len(open) == 0 {
		return err
	}
	w.OnProgress = nil // it takes milliseconds, as a rule
	return w.Await(ctx, "Waiting", int64(len(open)), func(bool) (Remaining, error) {
		now, err := Fetch(ctx, s, doing, control.BatchesInProgress)
		if err != nil {
			return Remaining{}, err
		}
		open = slices.DeleteFunc(open, func(batch string) bool { return !slices.Contains(now, batch) })
		return Remaining{Count: int64(len(open)), What: text.Count(len(open), "open transaction") + " of " + s.name}, nil
	})
}
