package inbox

import (
	"context"
	"fmt"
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
	// About is the key that it was stored under, which a foreign producer's record may not have.
	About string
	// GivenUp says who gave it up and why, if anyone has.
	GivenUp string
}

// Storable replaces a time that a producer made up and PostgreSQL would refuse.
func Storable(t time.Time) time.Time {
	if t.Year() < 1970 || t.Year() > 9999 {
		return time.Unix(0, 0)
	}
	return t
}

// QueueVersions queues a query for the ids and versions of stored records.
func QueueVersions(batch *pgx.Batch, sql string, ids []uuid.UUID, versions map[uuid.UUID]int) {
	var id uuid.UUID
	var version int
	batch.Queue(sql, pg.UUIDs(ids)).Query(pg.Each(func() { versions[id] = version }, (*[16]byte)(&id), &version))
}

// MaxStoredBytes bounds the records that are read back at once, since each can be a megabyte.
const MaxStoredBytes = 4 << 20

// ReadStored returns a query's first records, up to about MaxStoredBytes.
func ReadStored(ctx context.Context, tx pgx.Tx, sql string, args ...any) ([]Stored, error) {
	rows, _ := tx.Query(ctx, sql, args...) // the error comes again from rows.Err
	defer rows.Close()
	var all []Stored
	for bytes := 0; bytes < MaxStoredBytes && rows.Next(); {
		var s Stored
		err := rows.Scan((*[16]byte)(&s.ID), (*string)(&s.Topic), &s.Partition, &s.Offset, &s.Time, &s.Key, &s.Value, &s.Headers,
			&s.Attempts, &s.Since, &s.Version, &s.About, &s.GivenUp)
		if err != nil {
			break
		}
		all = append(all, s)
		bytes += s.Size()
	}
	rows.Close()
	if rows.Err() != nil {
		return nil, fmt.Errorf("read stored records: %w", rows.Err())
	}
	return all, nil
}

// Decoder returns how to decode a record, for a consumer that was upgraded at a time or never. What came before keeps its old rules.
func Decoder(record events.Record, upgradedAt *time.Time) func([]byte, events.Payload) (events.Payload, error) {
	if upgradedAt != nil && record.Time.Before(*upgradedAt) {
		return events.DecodeAccepted
	}
	return events.Decode
}
