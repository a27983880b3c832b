// Package deadletter owns the tables dead_letters, dead_letter_actions and selections.
package deadletter

import (
	"context"
	"fmt"
	"regexp"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype/zeronull"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/inbox"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/text"
)

// Class is the kind of failure that made a dead letter.
type Class string

// The classes. The first five are not retried.
const (
	Undecodable   Class = "undecodable"
	UnknownType   Class = "unknown_type"
	Invalid       Class = "invalid"
	Contradiction Class = "contradiction"
	Permanent     Class = "permanent"
	Failed        Class = "error"
	Timeout       Class = "timeout"
	Panic         Class = "panic"
	GivenUp       Class = "given_up"
	// Lost stands for records that the brokers lost after they were read.
	Lost Class = "lost"
)

// Letter is a message that needs a person. Its text must be fit for a text column.
type Letter struct {
	Consumer       string
	InboxID        uuid.UUID
	Record         events.Record
	Key            string
	Type           events.Type
	IdempotencyKey string
	Attempts       int
	Class          Class
	Error, Stack   string
	HeldMoney      events.Money
	HeldUnits      int64
	WorkerVersion  string
	// FirstFailed is zero if this is the first failure.
	FirstFailed time.Time
	// Decoded is what the consumer's own decoder made of the record, as JSON.
	Decoded []byte
}

// ID differs between consumers that fail on one message.
func (l Letter) ID() uuid.UUID { return events.DeriveID(l.Consumer, l.InboxID.String()) }

// particulars are quoted text and words with a digit, apart from an SQLSTATE and the names in a database's schema.
var particulars = regexp.MustCompile(schemaName + `|SQLSTATE \w+|"(?:[^"\\]|\\.)*"?|'(?:[^'\\]|\\\w+)'|[\w.-]*\d[\w.-]*`)

// schemaName is how PostgreSQL's errors name a part of a schema. Those of two constraints have two causes.
const schemaName = `(?:constraint|relation|column|table|index) "[\w.]+"`

var telling = regexp.MustCompile(`^(?:` + schemaName + `|SQLSTATE \w{5}|UTF-8)$`)

// CauseOf returns what the errors of letters with one problem have in common.
func CauseOf(failure string) string {
	return particulars.ReplaceAllStringFunc(text.Safe(failure, 300), func(match string) string {
		if telling.MatchString(match) {
			return match
		}
		return "*"
	})
}

// Insert queues dead letters. One that exists keeps its original record and takes the new failure.
func Insert(batch *pgx.Batch, letters []Letter) {
	for _, l := range letters {
		batch.Queue(`INSERT INTO rondo_dead_letters (id, inbox_id, key, type, idempotency_key, attempts, error_class, cause, last_error, stack,
				held_amount, held_currency, held_units, worker_version, first_failed_at,
				topic, partition, "offset", record_time, record_key, value, headers, decoded)
			VALUES (@id, @inbox_id, @key, @type, @idempotency_key, @attempts, @class, @cause, @error, @stack,
				@amount, @currency, @units, @version, coalesce(@first_failed, now()),
				@topic, @partition, @offset, @time, @record_key, @value, coalesce(@headers::bytea, ''), @decoded)
			ON CONFLICT (id) DO UPDATE SET status = 'PENDING', closed_at = NULL, redrive_at = NULL, last_failed_at = now(),
				attempts = excluded.attempts, error_class = excluded.error_class, cause = excluded.cause,
				last_error = excluded.last_error, stack = excluded.stack, worker_version = excluded.worker_version,
				decoded = excluded.decoded`,
			pgx.StrictNamedArgs{
				"id": l.ID(), "inbox_id": l.InboxID, "key": l.Key, "type": l.Type, "idempotency_key": l.IdempotencyKey,
				"attempts": l.Attempts, "class": l.Class, "cause": CauseOf(l.Error), "error": l.Error, "stack": l.Stack,
				"amount": l.HeldMoney.Minor, "currency": l.HeldMoney.Currency, "units": l.HeldUnits,
				"version": l.WorkerVersion, "first_failed": pg.NullTime(l.FirstFailed),
				"topic": l.Record.Topic, "partition": l.Record.Partition, "offset": l.Record.Offset, "time": inbox.Storable(l.Record.Time),
				"record_key": l.Record.Key, "value": l.Record.Value, "headers": l.Record.Headers, "decoded": l.Decoded,
			})
	}
}

const selectLetters = `SELECT inbox_id, topic, partition, "offset", record_time, record_key,
	coalesce(corrected_value, value), coalesce(corrected_headers, headers), attempts, first_failed_at, redrives, key, '' FROM rondo_dead_letters `

// Redrives returns the letters that a person has asked to try again, by inbox id, with any correction in place.
func Redrives(ctx context.Context, tx pgx.Tx, limit int) ([]inbox.Stored, error) {
	return inbox.ReadStored(ctx, tx, selectLetters+`WHERE redrive_at <= now() ORDER BY redrive_at LIMIT $1`, limit)
}

// Originals returns, by inbox id, the records that first failed of those letters that have been corrected.
func Originals(ctx context.Context, tx pgx.Tx, letters []uuid.UUID) (map[uuid.UUID]inbox.Stored, error) {
	rows, err := pg.Rows[inbox.Stored](ctx, tx, `SELECT inbox_id, topic, partition, "offset", record_time, record_key, value, headers,
			attempts, first_failed_at, redrives, key, ''
		FROM rondo_dead_letters WHERE id = ANY($1) AND corrected_value IS NOT NULL`, pg.UUIDs(letters))
	originals := map[uuid.UUID]inbox.Stored{}
	for _, row := range rows {
		originals[row.ID] = row
	}
	return originals, err
}

// NextRedrive returns how long it is until a redrive is due, up to longest.
func NextRedrive(ctx context.Context, tx pgx.Tx, longest time.Duration) (wait time.Duration, err error) {
	err = tx.QueryRow(ctx, `SELECT least(now() + $1::interval, min(redrive_at)) - now() FROM rondo_dead_letters`, longest).Scan(&wait)
	if err != nil {
		return 0, fmt.Errorf("look for the next redrive: %w", err)
	}
	return max(wait, 0), nil
}

// QueueAnyRedrive queues a query for whether any redrive is asked for.
func QueueAnyRedrive(batch *pgx.Batch, asked *bool) {
	batch.Queue(`SELECT EXISTS (SELECT FROM rondo_dead_letters WHERE redrive_at IS NOT NULL)`).QueryRow(pg.Into(asked))
}

// PostponeRedrive queues a wait before a redrive that the server could not take is made again.
func PostponeRedrive(batch *pgx.Batch, letter uuid.UUID, wait time.Duration) {
	batch.Queue(`UPDATE rondo_dead_letters SET redrive_at = clock_timestamp() + $2::interval WHERE id = $1`, letter, wait)
}

// Corrections returns the records that were applied in place of some messages.
func Corrections(ctx context.Context, tx pgx.Tx) ([]inbox.Stored, error) {
	return pg.Rows[inbox.Stored](ctx, tx, selectLetters+`WHERE status = 'RESOLVED' AND corrected_value IS NOT NULL`)
}

// Redrive is a letter's request for one, as it stands under its key's lock.
type Redrive struct {
	Version int
	// Blocked says that later records of its key have gone ahead, and nobody has insisted.
	Blocked bool
	// By is who corrected it, if anyone has.
	By string
}

// QueueLockRedrives queues a query that locks those letters that still await a redrive, and gives them by inbox id.
func QueueLockRedrives(batch *pgx.Batch, letters []uuid.UUID, found map[uuid.UUID]Redrive) {
	var id uuid.UUID
	var r Redrive
	batch.Queue(`SELECT inbox_id, redrives, overtaken > 0 AND NOT insisted,
			CASE WHEN corrected_value IS NOT NULL THEN (SELECT actor FROM rondo_dead_letter_actions
				WHERE letter = d.id AND action = 'redrive' AND note <> '' ORDER BY seq DESC LIMIT 1) END
		FROM rondo_dead_letters d WHERE id = ANY($1) AND status = 'PENDING' AND redrive_at IS NOT NULL ORDER BY id FOR UPDATE`,
		pg.UUIDs(letters)).Query(pg.Each(func() { found[id] = r }, (*[16]byte)(&id), &r.Version, &r.Blocked, (*zeronull.Text)(&r.By)))
}

// QueuePendingKeys queues a query that marks those keys that have a pending letter.
func QueuePendingKeys(batch *pgx.Batch, keys []string, pending map[string]bool) {
	var key string
	batch.Queue(`SELECT key FROM rondo_dead_letters WHERE key = ANY($1) AND status = 'PENDING'
		AND (SELECT created_at FROM rondo_dead_letters WHERE status = 'PENDING' ORDER BY created_at LIMIT 1) IS NOT NULL`, keys).
		Query(pg.Each(func() { pending[key] = true }, &key))
}

// Overtake queues the note, on a key's pending letters, that a later record of their topic has been applied.
func Overtake(batch *pgx.Batch, key string, applied events.Record) {
	batch.Queue(`UPDATE rondo_dead_letters SET overtaken = overtaken + 1 WHERE key = $1 AND status = 'PENDING' AND topic = $2
		AND CASE WHEN partition = $3 THEN "offset" < $4 ELSE record_time < $5 END`,
		key, string(applied.Topic), applied.Partition, applied.Offset, inbox.Storable(applied.Time))
}

// LeaveOut queues the end of a redrive that would have gone over later records.
func LeaveOut(batch *pgx.Batch, letter uuid.UUID, worker string) {
	batch.Queue(`WITH left_out AS (UPDATE rondo_dead_letters SET redrive_at = NULL WHERE id = $1)
		INSERT INTO rondo_dead_letter_actions (letter, actor, action, note) VALUES ($1, $2, 'redrive stopped', 'its key has moved on')`, letter, worker)
}

// ProlongRedrive queues a note that a redrive is under way and will end later, so that it is not made again.
func ProlongRedrive(batch *pgx.Batch, letter uuid.UUID) {
	batch.Queue(`UPDATE rondo_dead_letters SET redrive_at = '9999-01-01' WHERE id = $1`, letter)
}

// Resolve queues the closing of letters whose redrive has succeeded.
func Resolve(batch *pgx.Batch, letters []uuid.UUID, worker string) {
	if len(letters) > 0 {
		batch.Queue(`WITH resolved AS (
				UPDATE rondo_dead_letters SET status = 'RESOLVED', closed_at = now(), redrive_at = NULL, reason = coalesce(nullif(reason, ''), 'redriven')
				WHERE id = ANY($1) RETURNING id, key), `+wakeHeld("resolved")+`
			INSERT INTO rondo_dead_letter_actions (letter, actor, action, note) SELECT id, $2, 'resolved', '' FROM resolved`, pg.UUIDs(letters), worker)
	}
}

// wakeHeld is a step of a query that makes due what was parked behind the letters that an earlier step closed.
func wakeHeld(closed string) string {
	return `woken AS (UPDATE rondo_parked SET due_at = now() WHERE key = ANY(ARRAY(SELECT key FROM ` + closed + `)) AND NOT follows AND last_error = '')`
}

// FailAgain queues the note of a redrive that has failed.
func FailAgain(batch *pgx.Batch, letter uuid.UUID, worker, failure string) {
	batch.Queue(`INSERT INTO rondo_dead_letter_actions (letter, actor, action, note) VALUES ($1, $2, 'failed again', $3)`,
		letter, worker, text.Safe(failure, 200))
}
