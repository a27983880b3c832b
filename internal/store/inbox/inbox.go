// Package inbox owns the table inbox, which has a row for each message that a consumer has seen.
// Its migration also creates the tables of the packages parked and letters.
package inbox

import (
	"context"
	"embed"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/pg"
)

// Migrations creates the inbox in a consumer's schema.
//
//go:embed migrations
var Migrations embed.FS

// Status is what became of a message.
type Status string

// Delivery and replay skip all three. Only a retry takes Waiting, and only a redrive takes Dead.
const (
	Applied Status = "APPLIED"
	Waiting Status = "WAITING"
	Dead    Status = "DEAD"
)

// ID returns the inbox id of a message, which CloudEvents identifies by source and id.
func ID(e events.Envelope) uuid.UUID { return events.DeriveID(e.Source, e.ID) }

// Identify opens a record for a consumer that handles some types on its topic.
// With an error, the record is a dead letter. With neither an id nor an error, it is not for this consumer.
func Identify(r events.Record, handles func(events.Type) bool) (events.Envelope, uuid.UUID, error) {
	e, err := events.Open(r)
	switch {
	case err != nil: // the time and the bytes tell it from a record at this offset of a topic made anew
		return e, events.DeriveID(fmt.Sprint(r.Topic, r.Partition, r.Offset, r.Time.UnixMilli()), string(r.Value)), err
	case handles(e.Type):
		return e, ID(e), nil
	case r.Topic.IsCommands(): // its own id stays unclaimed, so that a replay after an upgrade handles it
		return e, events.DeriveID(e.Source, e.ID, "unknown"), UnknownTypeError(e.Type)
	}
	return e, uuid.Nil, nil
}

// UnknownTypeError is a command that its consumer has no handler for.
type UnknownTypeError events.Type

func (e UnknownTypeError) Error() string { return fmt.Sprintf("no handler for type %.200s", string(e)) }

// Entry is a message's row.
type Entry struct {
	ID     uuid.UUID
	Status Status
	// At is when the message was last handled. To Add and Update, zero means now.
	At        time.Time
	Partition events.Partition
	Offset    int64
}

// Look queues a query that fills found with the entries of those ids that have one.
func Look(batch *pgx.Batch, ids []uuid.UUID, found map[uuid.UUID]Entry) {
	var e Entry
	batch.Queue(`SELECT id, status::text, at, topic, partition, "offset" FROM inbox WHERE id = ANY($1)`, pg.UUIDs(ids)).
		Query(pg.Each(func() { found[e.ID] = e }, (*[16]byte)(&e.ID), &e.Status, &e.At, &e.Partition.Topic, &e.Partition.Index, &e.Offset))
}

const insertEntries = `INSERT INTO inbox (id, status, at, topic, partition, "offset")
	SELECT id, status::inbox_status, coalesce(at, now()), topic, partition, "offset"
	FROM unnest($1::uuid[], $2::text[], $3::timestamptz[], $4::text[], $5::int[], $6::bigint[]) AS u (id, status, at, topic, partition, "offset")`

// Add queues the claim of new messages. If another transaction claimed one under
// another key since Look, the batch fails with an error that Raced recognises.
func Add(batch *pgx.Batch, entries []Entry) { queueEntries(batch, insertEntries, entries) }

// Raced reports whether a transaction lost a claim to another, and should run again.
func Raced(err error) bool { return pg.Violates(err, "inbox_pkey") }

// Update queues changes to entries. A new position counts as another copy.
func Update(batch *pgx.Batch, entries []Entry) {
	queueEntries(batch, insertEntries+` ON CONFLICT (id) DO UPDATE SET
		status = excluded.status, at = excluded.at, topic = excluded.topic, partition = excluded.partition, "offset" = excluded."offset",
		copies = inbox.copies + ((inbox.topic, inbox.partition, inbox."offset") <> (excluded.topic, excluded.partition, excluded."offset"))::int`, entries)
}

func queueEntries(batch *pgx.Batch, sql string, entries []Entry) {
	if len(entries) > 0 {
		batch.Queue(sql,
			pg.Column(entries, func(e Entry) [16]byte { return e.ID }),
			pg.Column(entries, func(e Entry) string { return string(e.Status) }),
			pg.Column(entries, func(e Entry) pgtype.Timestamptz { return pgtype.Timestamptz{Time: e.At, Valid: !e.At.IsZero()} }),
			pg.Column(entries, func(e Entry) string { return string(e.Partition.Topic) }),
			pg.Column(entries, func(e Entry) int32 { return e.Partition.Index }),
			pg.Column(entries, func(e Entry) int64 { return e.Offset }))
	}
}

// Prune looks at a thousand entries after a given id, and deletes those that were applied over
// minAge ago and lie before their log's start. It returns the last id it saw, or uuid.Nil at the end.
func Prune(ctx context.Context, tx pgx.Tx, after uuid.UUID, starts map[events.Partition]int64, minAge time.Duration) (last uuid.UUID, err error) {
	partitions := slices.Collect(maps.Keys(starts))
	err = tx.QueryRow(ctx, `WITH page AS (SELECT id FROM inbox WHERE id > $1 ORDER BY id LIMIT 1000),
		pruned AS (DELETE FROM inbox i WHERE id = ANY(ARRAY(TABLE page)) AND status = 'APPLIED' AND at < now() - $2::interval
			AND "offset" < (SELECT start FROM unnest($3::text[], $4::int[], $5::bigint[]) AS u (topic, partition, start)
				WHERE (u.topic, u.partition) = (i.topic, i.partition)))
		SELECT (SELECT id FROM page ORDER BY id DESC LIMIT 1)`, after, minAge,
		pg.Column(partitions, func(p events.Partition) string { return string(p.Topic) }),
		pg.Column(partitions, func(p events.Partition) int32 { return p.Index }),
		pg.Column(partitions, func(p events.Partition) int64 { return starts[p] })).Scan(&last)
	return last, err
}
