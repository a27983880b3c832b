package outbox

import (
	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/pg"
)

// Head is a row without its content. Of a record in a bundle it has only the id, the lane and the hold.
type Head struct {
	ID             int64
	Topic          events.Topic
	Key            []byte
	Bytes          int
	Held, SetAside bool
	// Bundle is the id of the bundle that has the record, if one does.
	Bundle      int64
	bundledLane Lane
}

// Lane returns the row's lane.
func (h *Head) Lane() Lane {
	if h.Bundle != 0 {
		return h.bundledLane
	}
	return laneOfRow(h.ID, h.Topic, h.Key)
}

// Page is a look at the oldest rows after an id. Once it has been read, After is where the next begins.
type Page struct {
	After int64
	Limit int
	// Full says that there may be more.
	Full bool
}

// Queue queues the query. The head that visit gets is valid only during the call.
func (p *Page) Queue(batch *pgx.Batch, visit func(*Head)) {
	var row Head
	var bundledIDs []byte
	seen := 0
	p.Full = false
	batch.Queue(`SELECT id, topic, key, CASE WHEN `+isBundle+` THEN headers END,
			coalesce(length(key), 0) + coalesce(length(value), 0) + length(headers),
			coalesce(held_until > now(), false), coalesce(retry_at > now(), false)
		FROM rondo_outbox WHERE id > $1 ORDER BY id LIMIT $2`, p.After, p.Limit).Query(pg.Each(func() {
		seen++
		p.After, p.Full = row.ID, seen == p.Limit
		if bundledIDs == nil {
			visit(&row)
			return
		}
		record := Head{Bundle: row.ID, Held: row.Held}
		for i := range min(len(bundledIDs), len(row.Key)) / wordBytes {
			record.ID, record.bundledLane = int64(word(bundledIDs, i)), Lane(word(row.Key, i))
			visit(&record)
		}
	}, &row.ID, (*string)(&row.Topic), &row.Key, &bundledIDs, &row.Bytes, &row.Held, &row.SetAside))
}

const relayLock = `(hashtext(current_schema()), -1)`

// TryLock queues an attempt at the lock under which rows are taken and deleted.
func TryLock(batch *pgx.Batch, locked *bool) {
	batch.Queue(`SELECT pg_try_advisory_xact_lock` + relayLock).QueryRow(pg.Into(locked))
}

// Take queues a hold on some rows, and appends them to rows, oldest first. Since that is a write,
// its commit also waits for a synchronous standby to have them.
func Take(batch *pgx.Batch, ids []int64, rows *[]Row) {
	var r Row
	batch.Queue(`WITH taken AS (
			UPDATE rondo_outbox SET held_until = clock_timestamp() + $2::interval WHERE id = ANY($1) RETURNING id, topic, key, value, headers)
		SELECT * FROM taken ORDER BY id`, ids, HoldFor).
		Query(pg.Each(func() { *rows = append(*rows, r) }, &r.ID, (*string)(&r.Topic), &r.Key, &r.Value, &r.Headers))
}
