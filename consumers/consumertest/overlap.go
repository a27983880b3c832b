package consumertest

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/events"
)

// lanes is how many keys a consumer handles at once in a test, as its instances would in production.
const lanes = 6

// overlapping has handlers run at once, and slows their statements so that each reads before the others have written.
func overlapping(c consumers.Consumer) consumers.Consumer {
	c.Concurrency = max(c.Concurrency, lanes)
	var running atomic.Int64
	for i, handler := range c.Handlers {
		if handler.Handle == nil {
			continue
		}
		c.Handlers[i].Handle = func(ctx context.Context, tx *consumers.Tx, messages []*events.Message) error {
			running.Add(1)
			defer running.Add(-1)
			plain := tx.Tx
			defer func() { tx.Tx = plain }()
			tx.Tx = dawdling{plain, &running}
			return handler.Handle(ctx, tx, messages)
		}
	}
	return c
}

// dawdling gives the other handlers time to come as far.
type dawdling struct {
	pgx.Tx
	running *atomic.Int64
}

func (d dawdling) wait() {
	if time.Sleep(time.Millisecond); d.running.Load() > 1 {
		time.Sleep(5 * time.Millisecond)
	}
}

func (d dawdling) Exec(ctx context.Context, sql string, args ...any) (pgconn.CommandTag, error) {
	d.wait()
	defer d.wait()
	return d.Tx.Exec(ctx, sql, args...)
}

func (d dawdling) Query(ctx context.Context, sql string, args ...any) (pgx.Rows, error) {
	d.wait()
	return d.Tx.Query(ctx, sql, args...)
}

func (d dawdling) QueryRow(ctx context.Context, sql string, args ...any) pgx.Row {
	d.wait()
	return d.Tx.QueryRow(ctx, sql, args...)
}
