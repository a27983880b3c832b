package inbox

import (
	"context"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/pg"
)

// Stored is a parked or dead record, read back for another attempt.
type Stored struct {
	ID uuid.UUID
	events.Record
	Attempts int
	Since    time.Time
	// Version changes whenever someone else makes that attempt.
	Version int
}

// Storable replaces a time that a producer made up and PostgreSQL would refuse.
func Storable(t time.Time) time.Time {
	if t.Year() < 1970 || t.Year() > 9999 {
		return time.Unix(0, 0)
	}
	return t
}

// LookVersions queues a query for the ids and versions of stored records.
func LookVersions(batch *pgx.Batch, sql string, ids []uuid.UUID, versions map[uuid.UUID]int) {
	var id uuid.UUID
	var version int
	batch.Queue(sql, pg.UUIDs(ids)).Query(pg.Each(func() { versions[id] = version }, &id, &version))
}

// ReadStored stops at a bound in bytes, since each record can be a megabyte.
func ReadStored(ctx context.Context, tx pgx.Tx, sql string, args ...any) ([]Stored, error) {
	const maxBytes = 16 << 20
	rows, _ := tx.Query(ctx, sql, args...) // the error comes again from rows.Err
	defer rows.Close()
	var all []Stored
	for bytes := 0; bytes < maxBytes && rows.Next(); {
		s, err := pgx.RowToStructByPos[Stored](rows)
		if err != nil {
			return nil, err
		}
		all, bytes = append(all, s), bytes+s.Size()
	}
	rows.Close()
	return all, rows.Err()
}
