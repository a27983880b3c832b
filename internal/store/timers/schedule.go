package timers

import (
	"context"
	"fmt"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/inbox"
	"github.com/rondo/rondo/internal/pg"
)

// free leaves out a timer t whose key has a parked message or an unstored reply, which may be the one that cancels it.
const free = ` WHERE (SELECT key FROM rondo_parked WHERE key = t.key LIMIT 1) IS NULL
	AND (SELECT key FROM rondo_calls WHERE key = t.key AND answered LIMIT 1) IS NULL `

func nextDue(ctx context.Context, tx pgx.Tx, from string, longest time.Duration, args ...any) (now time.Time, wait time.Duration, err error) {
	err = tx.QueryRow(ctx, `SELECT now(), least(now() + $1::interval,
		(SELECT due_at`+from+`AND due_at <= now() + $1::interval ORDER BY due_at LIMIT 1)) - now()`,
		append([]any{longest}, args...)...).Scan(&now, &wait)
	if err != nil {
		return now, 0, fmt.Errorf("look for the next timer: %w", err)
	}
	return now, max(wait, 0), nil
}

// Table is the schedule of rondo_timers.
type Table struct{}

const inTable = ` FROM rondo_timers t` + free

// NextDue may return a long wait, which [QueueAnySoon] cuts short.
func (Table) NextDue(ctx context.Context, tx pgx.Tx) (time.Time, time.Duration, error) {
	return nextDue(ctx, tx, inTable, time.Minute)
}

// Due returns each timer under its own id.
func (Table) Due(ctx context.Context, tx pgx.Tx, at time.Time, limit int) ([]inbox.Stored, error) {
	return inbox.ReadStored(ctx, tx, `SELECT id, $2::text, 0, 0::bigint, due_at, convert_to(key, 'UTF8'), value, headers, 0, set_at, 0, key, ''`+
		inTable+`AND due_at <= $3 ORDER BY due_at LIMIT $1`, limit, Topic, at)
}

// QueueClaim locks the timers. One that was set anew has another firing.
func (Table) QueueClaim(queries *pgx.Batch, due []inbox.Stored, stillSet map[uuid.UUID]bool) {
	var firing uuid.UUID
	queries.Queue(`SELECT firing`+inTable+`AND id = ANY($1) ORDER BY id FOR UPDATE`, pg.UUIDs(idsOf(due))).
		Query(pg.Each(func() { stillSet[firing] = true }, (*[16]byte)(&firing)))
}

// QueueEnd deletes them.
func (Table) QueueEnd(writes *pgx.Batch, fired []inbox.Stored) { remove(writes, idsOf(fired)) }

func idsOf(timers []inbox.Stored) []uuid.UUID {
	return pg.Column(timers, func(t inbox.Stored) uuid.UUID { return t.ID })
}

// Column is the schedule of deadlines that a consumer keeps in a table of its own.
type Column struct {
	Consumer string
	// Query selects each key and its time.
	Query   string
	Message func(key string) events.Payload
}

// from takes the type as $2. A deadline whose message is a dead letter stays in the table, and must not fire again.
func (c Column) from() string {
	return ` FROM (` + c.Query + `) AS t (key, due_at)` + free +
		`AND (SELECT key FROM rondo_dead_letters WHERE key = t.key AND type = $2 AND status <> 'RESOLVED' LIMIT 1) IS NULL `
}

func (c Column) kind() events.Type { return c.Message("").Kind().Type }

// NextDue returns at most a second, since nothing tells of a new deadline.
func (c Column) NextDue(ctx context.Context, tx pgx.Tx) (time.Time, time.Duration, error) {
	return nextDue(ctx, tx, c.from(), time.Second, c.kind())
}

// Due returns each deadline under the inbox id of a new message.
func (c Column) Due(ctx context.Context, tx pgx.Tx, at time.Time, limit int) (due []inbox.Stored, _ error) {
	var key string
	var dueAt time.Time
	rows, _ := tx.Query(ctx, `SELECT key, due_at`+c.from()+`AND due_at <= $1 ORDER BY due_at LIMIT $3`, at, c.kind(), limit)
	_, err := pgx.ForEachRow(rows, []any{&key, &dueAt}, func() error {
		m := events.New(c.Consumer, c.Message(key))
		m.ID = uuid.NewString()
		record, err := m.Encode()
		record.Topic, record.Time = Topic, dueAt
		due = append(due, inbox.Stored{ID: inbox.ID(m.Envelope), Record: record, About: key})
		return err
	})
	return due, err
}

// QueueClaim needs no lock but that of the keys.
func (c Column) QueueClaim(queries *pgx.Batch, due []inbox.Stored, stillSet map[uuid.UUID]bool) {
	read := map[string]inbox.Stored{}
	for _, t := range due {
		read[t.About] = t
	}
	var key string
	var dueAt time.Time
	keys := pg.Column(due, func(t inbox.Stored) string { return t.About })
	// OFFSET 0 keeps the planner on the index of the keys.
	queries.Queue(`SELECT t.* FROM unnest($1::text[]) AS asked, LATERAL (SELECT key, due_at`+c.from()+`AND key = asked OFFSET 0) AS t`, keys, c.kind()).
		Query(pg.Each(func() { stillSet[read[key].ID] = dueAt.Equal(read[key].Time) }, &key, &dueAt))
}

// QueueEnd leaves that to the handler.
func (Column) QueueEnd(*pgx.Batch, []inbox.Stored) {}
