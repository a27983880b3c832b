// Package decisions owns the table rondo_decisions, of what people decided by sending a message.
//
// A tool records a decision as waiting while it sends the message. The worker that handles the message marks it,
// or records it if it came from elsewhere or the table was restored. Of one subject's decisions, only one is taken.
package decisions

import (
	"context"
	"fmt"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/inbox"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/text"
)

// State is what has become of a decision.
type State string

// The states.
const (
	Waiting   State = "waiting"
	Taken     State = "taken"
	Overruled State = "overruled"
	// Failed says that its message is a dead letter.
	Failed State = "failed"
	// Lost says that its consumer was moved past its message.
	Lost State = "lost"
)

// Decision is one of them.
type Decision struct {
	ID       uuid.UUID   `json:"id"`
	Key      string      `json:"key"`
	Subject  string      `json:"subject"`
	Type     events.Type `json:"type"`
	Action   string      `json:"action"`
	By       string      `json:"by"`
	Note     string      `json:"note,omitempty"`
	At       time.Time   `json:"at"`
	State    State       `json:"state"`
	Why      string      `json:"why,omitempty"`
	JudgedAt *time.Time  `json:"judged_at,omitempty"`
}

// Of returns the decision that a message carries for a consumer, as waiting.
func Of(m *events.Message, consumer string) (_ Decision, carries bool) {
	decided, carries := m.Data.(events.Decided)
	if !carries {
		return Decision{}, false
	}
	d := decided.Decision()
	if d.By == "" || d.Judge != "" && d.Judge != consumer {
		return Decision{}, false
	}
	at := m.Time
	if at.IsZero() {
		at = time.Now()
	}
	return Decision{
		ID: inbox.ID(m.Envelope), Key: text.Key(m.Data.Key()), Subject: text.Key(d.Subject), Type: m.Type,
		Action: text.Safe(d.Action, 200), By: text.Safe(d.By, 200), Note: text.Safe(d.Note, 2000), At: inbox.Storable(at), State: Waiting,
	}, true
}

// Rivals reports whether only one of the two can be taken.
func (d Decision) Rivals(other Decision) bool {
	return d.ID != other.ID && d.Key == other.Key && d.Subject == other.Subject
}

// Deed says who did what, and when.
func (d Decision) Deed() string { return fmt.Sprintf("%s %s at %s", d.By, d.Action, text.Stamp(d.At)) }

// Queue queues a query for the decisions about some keys, oldest first.
func Queue(batch *pgx.Batch, keys []string, found *[]Decision) {
	batch.Queue(`SELECT id, key, subject, type, action, actor, note, at,
			CASE WHEN state = 'waiting' AND "offset" < (SELECT next FROM rondo_checkpoints WHERE (topic, partition) = (d.topic, d.partition))
				AND NOT EXISTS (SELECT FROM rondo_inbox WHERE id = d.id) THEN 'lost' ELSE state END,
			why, judged_at
		FROM rondo_decisions d WHERE key = ANY($1) ORDER BY at`, keys).Query(func(rows pgx.Rows) (err error) {
		*found, err = pgx.CollectRows(rows, pgx.RowToStructByPos[Decision])
		return err
	})
}

// OfKey returns those about one key.
func OfKey(ctx context.Context, tx pgx.Tx, key string) (found []Decision, _ error) {
	var batch pgx.Batch
	Queue(&batch, []string{text.Key(key)}, &found)
	err := pg.Send(ctx, tx, &batch)
	return found, err
}

// Lock lets in one tool at a time, so that two people cannot both be told that they were first.
func Lock(ctx context.Context, tx pgx.Tx) error {
	_, err := tx.Exec(ctx, `SELECT pg_advisory_xact_lock(hashtext(current_schema()), -3)`)
	return err
}

const insert = `INSERT INTO rondo_decisions AS d (id, key, subject, type, action, actor, note, at, state, why, judged_at, topic, partition, "offset")
	VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, CASE WHEN $9 <> 'waiting' THEN clock_timestamp() END, $11, $12, $13) ON CONFLICT (id) `

func (d Decision) args(at events.Record) []any {
	return []any{d.ID, d.Key, d.Subject, d.Type, d.Action, d.By, d.Note, d.At, d.State, d.Why, at.Topic, at.Partition, at.Offset}
}

// Sent records a decision whose message is at a position, unless a worker has been quicker.
func (d Decision) Sent(ctx context.Context, tx pgx.Tx, at events.Record) error {
	_, err := tx.Exec(ctx, insert+`DO UPDATE SET topic = $11, partition = $12, "offset" = $13 WHERE d.state = 'waiting'`, d.args(at)...)
	return err
}

// Mark queues a worker's judgement. One that was taken stays so.
func (d Decision) Mark(batch *pgx.Batch) {
	batch.Queue(insert+`DO UPDATE SET state = $9, why = $10, judged_at = excluded.judged_at WHERE d.state <> 'taken'`, d.args(events.Record{})...)
}

// MarkCopy queues the end of a decision whose message had been read before it was sent.
func (d Decision) MarkCopy(batch *pgx.Batch) {
	batch.Queue(`UPDATE rondo_decisions SET state = 'overruled', why = 'the same message was sent before', judged_at = clock_timestamp()
		WHERE id = $1 AND state = 'waiting'`, d.ID)
}
