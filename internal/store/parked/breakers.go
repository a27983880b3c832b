package parked

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/store/inbox"
)

// LookBreakers queues a query that marks the types whose breaker is open.
func LookBreakers(batch *pgx.Batch, open map[events.Type]bool) {
	var kind events.Type
	batch.Queue(`SELECT type FROM breakers`).Query(pg.Each(func() { open[kind] = true }, &kind))
}

// OpenBreaker queues the opening of a type's breaker, for every copy of the consumer.
func OpenBreaker(batch *pgx.Batch, kind events.Type, lastError string) {
	batch.Queue(`INSERT INTO breakers (type, last_error) VALUES ($1, $2) ON CONFLICT DO NOTHING`, kind, lastError)
}

// CloseBreaker queues the reverse.
func CloseBreaker(batch *pgx.Batch, kind events.Type) {
	batch.Queue(`DELETE FROM breakers WHERE type = $1`, kind)
}

// Probes returns a parked message for each breaker that is due a probe, a different key each
// time, and sets the next probe. A breaker with nothing to probe closes once it is older than window.
func Probes(ctx context.Context, tx pgx.Tx, every, window time.Duration) (probes []inbox.Stored, err error) {
	due, err := pg.Values[events.Type](ctx, tx, `UPDATE breakers SET probe_at = now() + $1::interval
		WHERE probe_at <= now() RETURNING type`, every)
	if err != nil {
		return nil, fmt.Errorf("look for breakers to probe: %w", err)
	}
	for _, kind := range due {
		// The newest is likeliest to show whether fresh traffic works again.
		found, err := inbox.ReadStored(ctx, tx, `SELECT `+storedColumns+` FROM parked
			WHERE type = $1 AND NOT follows ORDER BY probed_at NULLS FIRST, seq DESC LIMIT 1`, kind)
		if err == nil && len(found) == 0 {
			_, err = tx.Exec(ctx, `DELETE FROM breakers WHERE type = $1 AND opened_at < now() - $2::interval`, kind, window)
		}
		if err != nil {
			return nil, fmt.Errorf("probe the breaker of %s: %w", kind, err)
		}
		probes = append(probes, found...)
	}
	return probes, nil
}
