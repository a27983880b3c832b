// Package inbox is what a consumer remembers of each message, so that its effect happens once.
//
// A handler needs only [Step] or [Claim], to guard a compensation. The rest is the runtime's plumbing, and may change:
// the table rondo_inbox, and the migrations that also make the tables of the packages parked and deadletter.
package inbox

import (
	"context"
	"embed"
	"fmt"
	"strings"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/kafka/wire"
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

// ID returns the inbox id of a message. CloudEvents identifies one by its source and id, but producers
// give one id to messages of two types, such as an order and its cancel. Rondo's own ids tell the type.
func ID(e events.Envelope) uuid.UUID {
	if strings.HasPrefix(e.Source, events.SourceOf("")) && uuid.Validate(e.ID) == nil {
		return FormerID(e)
	}
	return events.DeriveID(e.Source, e.ID, "type", string(e.Type))
}

// FormerID returns the id under which formats 1 and 2 stored a message.
func FormerID(e events.Envelope) uuid.UUID { return events.DeriveID(e.Source, e.ID) }

// PositionID returns the inbox id of a record that has no id of its own. Its
// time and bytes tell it from a record at this offset of a topic made anew.
func PositionID(r events.Record) uuid.UUID {
	return events.DeriveID(fmt.Sprint(r.Topic, r.Partition, r.Offset, r.Time.UnixMilli()), string(r.Value))
}

// Identify opens a record for a consumer that handles some types on its topic.
// With an error, the record is a dead letter. With neither an id nor an error, it is not for this consumer.
func Identify(r events.Record, handles func(events.Type) bool) (events.Envelope, uuid.UUID, error) {
	e, err := events.Open(r)
	if unreadable := wire.Unreadable(r); unreadable != nil {
		err = unreadable
	}
	switch {
	case err != nil:
		return e, PositionID(r), err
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

// QueueEntries queues a query that fills found with the entries of those ids that have one.
func QueueEntries(batch *pgx.Batch, ids []uuid.UUID, found map[uuid.UUID]Entry) {
	var e Entry
	batch.Queue(`SELECT id, status::text, at, topic, partition, "offset" FROM rondo_inbox WHERE id = ANY($1)`, pg.UUIDs(ids)).
		Query(pg.Each(func() { found[e.ID] = e },
			(*[16]byte)(&e.ID), (*string)(&e.Status), &e.At, (*string)(&e.Partition.Topic), &e.Partition.Index, &e.Offset))
}

const insertEntries = `INSERT INTO rondo_inbox AS inbox (id, status, at, topic, partition, "offset")
	SELECT id, status::rondo_inbox_status, coalesce(at, now()), topic, partition, "offset"
	FROM unnest($1::uuid[], $2::text[], $3::timestamptz[], $4::text[], $5::int[], $6::bigint[]) AS u (id, status, at, topic, partition, "offset")`

// Add queues the claim of new messages. If another transaction claimed one under
// another key since Look, the batch fails with an error that Raced recognises.
func Add(batch *pgx.Batch, entries []Entry) { writeEntries(batch, insertEntries, entries) }

// Raced reports whether a transaction lost a claim to another, and should run again.
func Raced(err error) bool { return pg.Violates(err, "rondo_inbox_pkey") }

// Update queues changes to entries. A new position counts as another copy.
func Update(batch *pgx.Batch, entries []Entry) {
	writeEntries(batch, insertEntries+` ON CONFLICT (id) DO UPDATE SET
		status = excluded.status, at = excluded.at, topic = excluded.topic, partition = excluded.partition, "offset" = excluded."offset",
		copies = inbox.copies + ((inbox.topic, inbox.partition, inbox."offset") <> (excluded.topic, excluded.partition, excluded."offset"))::int`, entries)
}

func writeEntries(batch *pgx.Batch, sql string, entries []Entry) {
	if len(entries) == 0 {
		return
	}
	n := len(entries)
	ids, times := make([][16]byte, n), make([]pgtype.Timestamptz, n)
	statuses, topics := make([]string, n), make([]string, n)
	partitions, offsets := make([]int32, n), make([]int64, n)
	for i, e := range entries {
		ids[i], statuses[i], times[i] = e.ID, string(e.Status), pgtype.Timestamptz{Time: e.At, Valid: !e.At.IsZero()}
		topics[i], partitions[i], offsets[i] = string(e.Partition.Topic), e.Partition.Index, e.Offset
	}
	batch.Queue(sql, ids, statuses, times, topics, partitions, offsets)
}

// Pruning says which entries may go: those applied over MinAge ago that lie before their log's start.
type Pruning struct {
	Starts map[events.Partition]int64
	MinAge time.Duration
}

// Prune looks at so many entries after a given id. It returns the last id that it saw, or uuid.Nil at the end.
func (p Pruning) Prune(ctx context.Context, tx pgx.Tx, after uuid.UUID, limit int) (last uuid.UUID, err error) {
	topics, partitions, starts := pg.OffsetColumns(p.Starts)
	err = tx.QueryRow(ctx, `WITH page AS (SELECT id FROM rondo_inbox WHERE id > $1 ORDER BY id LIMIT $2),
		pruned AS (DELETE FROM rondo_inbox i WHERE id = ANY(ARRAY(TABLE page)) AND status = 'APPLIED' AND at < now() - $3::interval
			AND "offset" < (SELECT start FROM unnest($4::text[], $5::int[], $6::bigint[]) AS u (topic, partition, start)
				WHERE (u.topic, u.partition) = (i.topic, i.partition)))
		SELECT (SELECT id FROM page ORDER BY id DESC LIMIT 1)`, after, limit, p.MinAge, topics, partitions, starts).Scan(&last)
	if err != nil {
		return after, fmt.Errorf("prune the inbox: %w", err)
	}
	return last, nil
}
