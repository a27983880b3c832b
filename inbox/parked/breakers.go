package parked

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/inbox"
	"github.com/rondo/rondo/internal/pg"
)

// QueueBreakers queues a query that marks the types whose breaker is open.
func QueueBreakers(batch *pgx.Batch, open map[events.Type]bool) {
	var kind events.Type
	batch.Queue(`SELECT type FROM rondo_breakers`).Query(pg.Each(func() { open[kind] = true }, &kind))
}

// OpenBreaker queues the opening of a type's breaker, for every copy of the consumer.
func OpenBreaker(batch *pgx.Batch, kind events.Type, lastError string) {
	batch.Queue(`INSERT INTO rondo_breakers (type, last_error) VALUES ($1, $2) ON CONFLICT DO NOTHING`, kind, lastError)
}

// CloseBreaker queues the reverse.
func CloseBreaker(batch *pgx.Batch, kind events.Type) {
	batch.Queue(`DELETE FROM rondo_breakers WHERE type = $1`, kind)
}

// Probes returns a few parked messages for each breaker that is due a probe, with different keys each
// time, and sets the next probe. A breaker with nothing to probe closes once it is older than window.
func Probes(ctx context.Context, tx pgx.Tx, every, window time.Duration) (probes []inbox.Stored, err error) {
	due, err := pg.Values[events.Type](ctx, tx, `UPDATE rondo_breakers SET probe_at = now() + $1::interval
		WHERE probe_at <= now() RETURNING type`, every)
	if err != nil {
		return nil, fmt.Errorf("look for breakers to probe: %w", err)
	}
	for _, kind := range due {
		// The newest are likeliest to show whether fresh traffic works again. Chance keeps a pattern in it from misleading every probe.
		found, err := inbox.ReadStored(ctx, tx, `SELECT `+storedColumns+` FROM (SELECT * FROM rondo_parked
			WHERE type = $1 AND NOT follows ORDER BY probed_at NULLS FIRST, seq DESC LIMIT 100) AS newest
			ORDER BY given_up = '', probed_at NULLS FIRST, seq < max(seq) OVER (), random() LIMIT 4`, kind)
		if err == nil && len(found) == 0 {
			_, err = tx.Exec(ctx, `DELETE FROM rondo_breakers WHERE type = $1 AND opened_at < now() - $2::interval`, kind, window)
		}
		if err != nil {
			return nil, fmt.Errorf("probe the breaker of %s: %w", kind, err)
		}
		probes = append(probes, found...)
	}
	return probes, nil
}
