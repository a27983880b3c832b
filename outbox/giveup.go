package outbox

import (
	"context"
	"strconv"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/text"
)

// What the dead letter of a row that was given up is filed under.
const (
	UnsentTopic events.Topic = "(outbox)"
	UnsentType  events.Type  = "rondo.outbox.unsent"
)

// Unsent is a row that a person took out of the outbox. It is the payload of its dead letter, so it can be corrected and sent.
type Unsent struct {
	ID      int64        `json:"id"`
	Topic   events.Topic `json:"topic"`
	Keyed   *[]byte      `json:"key_base64"`
	Value   *[]byte      `json:"value_base64"`
	Headers []byte       `json:"headers_base64"`
	Refusal string       `json:"-"`
	Since   time.Time    `json:"-"`
}

// Kind implements events.Payload.
func (Unsent) Kind() events.Kind { return events.Kind{Type: UnsentType, Topic: UnsentTopic} }

// Key is the row's, or for one with none "row" and its id.
func (u Unsent) Key() string {
	if u.Keyed == nil || len(*u.Keyed) == 0 {
		return "row " + strconv.FormatInt(u.ID, 10)
	}
	return text.Key(string(*u.Keyed))
}

// Identity implements events.Identified.
func (u Unsent) Identity() string { return strconv.FormatInt(u.ID, 10) }

// Record returns it as it was written.
func (u Unsent) Record() events.Record {
	r := events.Record{Topic: u.Topic}
	if u.Keyed != nil {
		r.Key = *u.Keyed
	}
	if u.Value != nil {
		r.Value = *u.Value
	}
	_ = r.Headers.ScanBytes(u.Headers) // as far as they can be read
	return r
}

// SetAside returns the oldest rows that the broker refuses. Their values are left out.
func SetAside(ctx context.Context, tx pgx.Tx, limit int) ([]Unsent, error) {
	return pg.Rows[Unsent](ctx, tx, `SELECT id, topic, key, NULL::bytea, headers, refusal, created_at FROM rondo_outbox
		WHERE retry_at IS NOT NULL ORDER BY id LIMIT nullif($1::int, 0)`, limit)
}

// Remove takes a row that is set aside out of the outbox, and has the rows behind it tried again.
func Remove(ctx context.Context, tx pgx.Tx, id int64) ([]Unsent, error) {
	var lock pgx.Batch
	lock.Queue(`SELECT pg_advisory_xact_lock` + relayLock)
	if err := pg.Send(ctx, tx, &lock); err != nil {
		return nil, err
	}
	return pg.Rows[Unsent](ctx, tx, `WITH removed AS (DELETE FROM rondo_outbox WHERE id = $1 AND retry_at IS NOT NULL RETURNING *),
		behind AS (UPDATE rondo_outbox SET retry_at = NULL, refusal = NULL WHERE id > $1 AND retry_at IS NOT NULL AND key = (SELECT key FROM removed))
		SELECT id, topic, key, value, headers, refusal, created_at FROM removed`, id)
}
