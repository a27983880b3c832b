package deadletter

import (
	"context"
	"fmt"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/store/calls"
	"github.com/rondo/rondo/internal/store/erased"
)

// Erasable is a letter that an erasure covers.
type Erasable struct {
	ID      uuid.UUID
	Pending bool

	key, idempotencyKey string
	record, corrected   events.Record
}

// mayHoldID is true of a value that has the id, or might have it in another spelling.
func mayHoldID(column string) string {
	return fmt.Sprintf(`(position(@bytes::bytea IN %[1]s) > 0 OR position('\x5c'::bytea IN %[1]s) > 0
		OR position('data_base64'::bytea IN %[1]s) > 0)`, column)
}

// About returns the letters that an erasure covers. It reads the whole table.
func About(ctx context.Context, tx pgx.Tx, e events.Erasure) (about []Erasable, _ error) {
	args := erased.Args(e)
	args["bytes"] = []byte(e.CustomerID)
	rows, _ := tx.Query(ctx, `SELECT id, status = 'PENDING', key, idempotency_key, topic, record_time, record_key,
			value, headers, corrected_value, coalesce(corrected_headers, headers)
		FROM rondo_dead_letters WHERE key IN (@id, @pseudonym) OR key = ANY(@orders)
			OR `+mayHoldID("value")+` OR `+mayHoldID("corrected_value"), args)
	var l Erasable
	err := pg.Each(func() {
		l.corrected.Time = l.record.Time
		isCorrected := l.corrected.Value != nil
		if erased.IsAbout(e, l.key, l.record) || isCorrected && erased.IsAbout(e, l.key, l.corrected) {
			about = append(about, l)
		}
	}, &l.ID, &l.Pending, &l.key, &l.idempotencyKey, &l.record.Topic, &l.record.Time, &l.record.Key,
		&l.record.Value, &l.record.Headers, &l.corrected.Value, &l.corrected.Headers)(rows)
	if err != nil {
		return nil, fmt.Errorf("look for a customer's dead letters: %w", err)
	}
	return about, nil
}

// needsItsBytes is true of a pending call, which must reach the other system as it is, and of a pending erasure.
// Any other letter that is pending at an erasure was closed before, and has come back with a restore.
func (l Erasable) needsItsBytes(e events.Erasure) bool {
	return l.Pending && (l.record.Topic == calls.Topic || l.key == e.Key())
}

// Erase takes a customer out of their letters. Errors and notes can quote anything, so they go altogether.
func Erase(ctx context.Context, tx pgx.Tx, e events.Erasure) error {
	about, err := About(ctx, tx, e)
	if err != nil {
		return err
	}
	var writes pgx.Batch
	var ids []uuid.UUID
	for _, l := range about {
		if l.needsItsBytes(e) {
			continue
		}
		ids = append(ids, l.ID)
		scrub := erased.Blank
		if l.Pending {
			scrub = erased.Scrub
		}
		record, corrected := scrub(e, l.record), scrub(e, l.corrected)
		writes.Queue(`UPDATE rondo_dead_letters SET key = @key, idempotency_key = @idempotency_key,
				record_key = @record_key, value = @value, headers = @headers, corrected_value = @corrected_value,
				corrected_headers = CASE WHEN corrected_headers IS NOT NULL THEN @corrected_headers::bytea END,
				decoded = NULL, last_error = @erased::text, cause = @erased::text, stack = ''
			WHERE id = @id`,
			pgx.StrictNamedArgs{
				"id": l.ID, "key": e.Rename(l.key), "idempotency_key": e.Rename(l.idempotencyKey),
				"record_key": record.Key, "value": record.Value, "headers": record.Headers,
				"corrected_value": corrected.Value, "corrected_headers": corrected.Headers, "erased": events.ErasedText,
			})
	}
	args := erased.Args(e)
	args["letters"] = pg.UUIDs(ids)
	writes.Queue(`UPDATE rondo_dead_letters SET reason = @erased
		WHERE status = 'ABANDONED' AND (id = ANY(@letters) OR reason ~ @mention)`, args)
	writes.Queue(`UPDATE rondo_dead_letter_actions SET note = @erased
		WHERE action <> 'assigned' AND note <> '' AND (letter = ANY(@letters) OR note ~ @mention)`, args)
	if err := pg.Send(ctx, tx, &writes); err != nil {
		return fmt.Errorf("erase from the dead letters: %w", err)
	}
	return nil
}

// Erased returns a new letter without the customer.
func (l Letter) Erased(e events.Erasure) Letter {
	l.Record = erased.Scrub(e, l.Record)
	l.Key = e.Rename(l.Key)
	l.IdempotencyKey = e.Rename(l.IdempotencyKey)
	l.Error = e.Rename(l.Error) // someone has yet to judge it
	l.Decoded = nil
	return l
}
