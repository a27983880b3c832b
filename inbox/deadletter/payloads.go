package deadletter

import (
	"context"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/events"
)

// Body is a letter's record as a redrive would take it: with its correction, if it has one.
type Body struct {
	ID     uuid.UUID
	Record events.Record
	// Decoded is what the consumer's own decoder last made of it, as JSON.
	Decoded []byte
}

// EachBody visits the letters that match, one at a time.
func EachBody(ctx context.Context, tx pgx.Tx, f Filter, visit func(Body) error) error {
	var b Body
	r := &b.Record
	rows, _ := tx.Query(ctx, `SELECT id, topic, record_key, coalesce(corrected_value, value), coalesce(corrected_headers, headers), decoded
		FROM rondo_dead_letters WHERE `+f.where(), f.args())
	_, err := pgx.ForEachRow(rows, []any{(*[16]byte)(&b.ID), (*string)(&r.Topic), &r.Key, &r.Value, &r.Headers, &b.Decoded}, func() error { return visit(b) })
	return err
}

// NoteSentBack gives a letter that is being resolved its reason.
func NoteSentBack(queue func(sql string, args ...any), letter uuid.UUID, topic events.Topic) {
	queue(`UPDATE rondo_dead_letters SET reason = $2 WHERE id = $1`, letter, SentBack+" to "+string(topic))
}

// NoteCameBack notes in a letter's history that its record has failed again, after it was sent back.
func NoteCameBack(queue func(sql string, args ...any), letter uuid.UUID, note string) {
	queue(`INSERT INTO rondo_dead_letter_actions (letter, actor, action, note)
		SELECT id, 'its consumer', 'came back', $2 FROM rondo_dead_letters WHERE id = $1`, letter, note)
}
