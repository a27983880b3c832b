// Package control is the tables through which operators steer a consumer and its
// workers report back: its state, its copies, its checkpoints and its replays.
package control

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/kafka"
	"github.com/rondo/rondo/internal/pg"
)

// Migrations creates the tables in a consumer's schema.
//
//go:embed migrations
var Migrations embed.FS

// ErrStopped says that a consumer is paused or halted.
var ErrStopped = errors.New("stopped")

// State is a consumer's row.
type State struct {
	Gate
	// Kinds are what it handles, with full topic names.
	Kinds []events.Kind
	// Publishes are the topics that it writes, without the prefix.
	Publishes    []events.Topic
	Rebuildable  bool
	SkipsHistory bool
	StartedAt    *time.Time
	// RawTopics are those that it reads through a decoder of its own.
	RawTopics map[events.Topic]RecordIdentity
	// Journals says that it keeps the table of package journal.
	Journals bool
	// CatchUp, after a recovery, is what it has to read before its tables are whole again.
	CatchUp []kafka.Range
}

// Gate is the part of the row that every transaction reads before it does anything.
type Gate struct {
	Name        string
	PausedAt    *time.Time
	PausedBy    string
	PauseReason string
	Halt        string
	// OldestFormat is the fence.
	OldestFormat int
	Identity     Identity
	// Deployment names it to other systems. It is empty until its cluster has been reached.
	Deployment string
	// CopiedAt is set in a copy of another deployment's database.
	CopiedAt *time.Time
	// UpgradedAt is set in a schema that was in use under format 1 or 2.
	UpgradedAt *time.Time
	// CatchingUp says that it was recovered, and has yet to read some records again.
	CatchingUp bool
	HasErased  bool
	// Widths is JSON, which [Gate.TopicWidths] reads. OutboxHeld is set while they are being changed.
	Widths     string
	OutboxHeld bool
	// Incarnation changes whenever the database may have been restored: with the server, and with its tables.
	Incarnation string
}

// A commit that the server does not wait for could be published and then lost, so that setting is overridden.
const gateColumns = `name, paused_at, paused_by, pause_reason, halt, oldest_format, prefix, cluster, deployment,
	copied_at, upgraded_at, catch_up IS NOT NULL, has_erased, widths::text, coalesce(outbox_held_until > now(), false),
	concat(extract(epoch FROM pg_postmaster_start_time()), ' ', (SELECT tableoid || ' ' || xmin FROM rondo_commits WHERE slot = -1),
		CASE WHEN current_setting('synchronous_commit') = 'off' THEN left(set_config('synchronous_commit', 'on', true), 0) END)`

func (g *Gate) fields() []any {
	return []any{
		&g.Name, &g.PausedAt, &g.PausedBy, &g.PauseReason, &g.Halt, &g.OldestFormat, &g.Identity.Prefix, &g.Identity.Cluster, &g.Deployment,
		&g.CopiedAt, &g.UpgradedAt, &g.CatchingUp, &g.HasErased, &g.Widths, &g.OutboxHeld, &g.Incarnation,
	}
}

// RecordIdentity says what tells the records of a raw topic apart.
type RecordIdentity string

// Only the consumer's decoder can tell a record's id by its content.
const (
	ByPosition RecordIdentity = "position"
	ByContent  RecordIdentity = "content"
)

// Topics returns the topics that the consumer reads.
func (s State) Topics() (topics []events.Topic) {
	for _, kind := range s.Kinds {
		if !slices.Contains(topics, kind.Topic) {
			topics = append(topics, kind.Topic)
		}
	}
	return topics
}

// InShop reports whether it reads any of the shop's messages, whose keys are mostly orders.
func (s State) InShop() bool {
	return slices.ContainsFunc(s.Kinds, func(kind events.Kind) bool { return strings.HasPrefix(string(kind.Type), "rondo.") })
}

// Unused reports whether the consumer has never run, and will not read what is written until it does.
func (s State) Unused() bool { return s.SkipsHistory && s.StartedAt == nil }

// Fenced returns an ErrStopped if this program would misread the schema.
func (g Gate) Fenced() error {
	if g.OldestFormat > pg.Format {
		return fmt.Errorf("%w: this program is too old for the schema %s%s, which a newer version has migrated: replace it with that version",
			ErrStopped, pg.SchemaPrefix, g.Name)
	}
	return nil
}

// Halted returns an ErrStopped if the consumer's tables cannot be trusted.
func (g Gate) Halted() error {
	if g.Halt != "" && g.Fenced() == nil {
		return fmt.Errorf("%w: %s", ErrStopped, g.Halt)
	}
	return g.Fenced()
}

// Stopped returns an ErrStopped with the reason, if the consumer may not run.
func (g Gate) Stopped() error {
	if g.PausedAt != nil && g.Halted() == nil {
		return fmt.Errorf("%w: paused by %s (%s); `rondo resume --consumer %s` goes on", ErrStopped, g.PausedBy, g.PauseReason, g.Name)
	}
	return g.Halted()
}

// Read returns the consumer's state.
func Read(ctx context.Context, tx pgx.Tx) (State, error) {
	var s State
	err := tx.QueryRow(ctx, `SELECT kinds, publishes, rebuildable, skips_history, started_at, raw_topics, journals, catch_up, `+
		gateColumns+` FROM rondo_consumer`).Scan(append([]any{
		&s.Kinds, &s.Publishes, &s.Rebuildable, &s.SkipsHistory, &s.StartedAt, &s.RawTopics, &s.Journals, &s.CatchUp,
	}, s.fields()...)...)
	if err != nil {
		return s, fmt.Errorf("read the consumer's state: %w", err)
	}
	return s, nil
}

// QueueGate queues a query for what decides whether the consumer may run. An error from check fails the batch.
func QueueGate(batch *pgx.Batch, check func(Gate) error) {
	batch.Queue(`SELECT ` + gateColumns + ` FROM rondo_consumer`).QueryRow(func(row pgx.Row) error {
		var g Gate
		if err := row.Scan(g.fields()...); err != nil {
			return err
		}
		return check(g)
	})
}

// Register records what a consumer reads and writes, for the operator tools.
func Register(ctx context.Context, tx pgx.Tx, s State, starting bool) error {
	_, err := tx.Exec(ctx, `INSERT INTO rondo_consumer AS c (name, kinds, publishes, raw_topics, rebuildable, skips_history, journals, prefix, started_at)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, CASE WHEN $9 THEN now() END)
		ON CONFLICT (name) DO UPDATE SET kinds = excluded.kinds, publishes = excluded.publishes, raw_topics = excluded.raw_topics,
			rebuildable = excluded.rebuildable, skips_history = excluded.skips_history, journals = excluded.journals,
			prefix = coalesce(nullif(c.prefix, ''), excluded.prefix), started_at = coalesce(c.started_at, excluded.started_at)`,
		s.Name, append([]events.Kind{}, s.Kinds...), append([]events.Topic{}, s.Publishes...), s.RawTopics,
		s.Rebuildable, s.SkipsHistory, s.Journals, s.Identity.Prefix, starting)
	if err != nil {
		return fmt.Errorf("register the consumer: %w", err)
	}
	return nil
}

// AwaitStandby queues a small write if the server has a synchronous standby. A commit that writes waits
// for the standby to have all before it, and so whatever its transaction saw; one that only reads does not.
func AwaitStandby(batch *pgx.Batch) {
	batch.Queue(`SELECT FROM rondo_consumer WHERE current_setting('synchronous_standby_names') <> '' FOR KEY SHARE`)
}

// Halt stops every copy until a person has dealt with the cause. An empty cause ends a halt.
func Halt(ctx context.Context, tx pgx.Tx, cause string) error {
	if _, err := tx.Exec(ctx, `UPDATE rondo_consumer SET halt = $1`, cause); err != nil {
		return fmt.Errorf("record a halt: %w", err)
	}
	return nil
}
