// Package journal owns the table rondo_journal, which says what a consumer did with each key and what caused it.
package journal

import (
	"context"
	"embed"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/pg"
)

// Migrations creates the table in a consumer's schema.
//
//go:embed migrations
var Migrations embed.FS

// Action is something that a handler asks of the runtime.
type Action string

// The actions.
const (
	Emitted        Action = "emitted"
	Called         Action = "called"
	SetTimer       Action = "set_timer"
	CancelledTimer Action = "cancelled_timer"
	Withdrew       Action = "withdrew"
)

// Effect is one action, and the type of its message.
type Effect struct {
	Action Action      `json:"action"`
	Type   events.Type `json:"type"`
}

// Entry is one message that was handled. Its text must be fit for a text column.
type Entry struct {
	Key         string
	Type        events.Type
	Source      string
	MessageID   string
	CausationID string
	Repeat      bool
	Effects     []Effect
	// Position is that of its record, as topic/partition@offset. Build is the worker's version.
	Position, Build string
	// Backdated, if set, is stored as its time.
	Backdated *time.Time `db:"-"`
}

// Add queues entries, in order.
func Add(batch *pgx.Batch, entries []Entry) {
	if len(entries) == 0 {
		return
	}
	var keys, types, sources, ids, causes, positions, builds []string
	var repeats []bool
	var times []*time.Time
	var effects [][]byte
	for _, e := range entries {
		keys = append(keys, e.Key)
		types = append(types, string(e.Type))
		sources = append(sources, e.Source)
		ids = append(ids, e.MessageID)
		causes = append(causes, e.CausationID)
		positions, builds = append(positions, e.Position), append(builds, e.Build)
		repeats, times = append(repeats, e.Repeat), append(times, e.Backdated)
		effects = append(effects, pg.JSON(e.Effects))
	}
	batch.Queue(`INSERT INTO rondo_journal (key, type, source, message_id, causation_id, repeat, effects, position, build, at)
		SELECT key, type, source, id, cause, repeat, effects, place, build, coalesce(at, clock_timestamp())
		FROM unnest($1::text[], $2::text[], $3::text[], $4::text[], $5::text[], $6::boolean[], $7::json[], $8::text[], $9::text[], $10::timestamptz[])
		AS u (key, type, source, id, cause, repeat, effects, place, build, at)`,
		keys, types, sources, ids, causes, repeats, effects, positions, builds, times)
}

// Prune deletes those of the oldest so many entries that are older than age, and counts them.
func Prune(ctx context.Context, tx pgx.Tx, age time.Duration, limit int) (int, error) {
	tag, err := tx.Exec(ctx, `DELETE FROM rondo_journal
		WHERE seq = ANY(ARRAY(SELECT seq FROM rondo_journal ORDER BY seq LIMIT $2)) AND at < now() - $1::interval`, age, limit)
	if err != nil {
		return 0, fmt.Errorf("prune the journal: %w", err)
	}
	return int(tag.RowsAffected()), nil
}
