// Package control is the tables through which operators steer a consumer and its
// workers report back: its state, its copies, its checkpoints and its replays.
package control

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/events"
)

// Migrations creates the tables in a consumer's schema.
//
//go:embed migrations
var Migrations embed.FS

// ErrStopped says that a consumer is paused or halted.
var ErrStopped = errors.New("stopped")

// State is a consumer's row.
type State struct {
	Name string
	// Kinds are what it handles, with full topic names.
	Kinds []events.Kind
	// Publishes are the topics that it writes, without the prefix.
	Publishes    []events.Topic
	Rebuildable  bool
	SkipsHistory bool
	StartedAt    *time.Time
	PausedAt     *time.Time
	PausedBy     string
	PauseReason  string
	Halt         string
	Home         Home
	// Deployment names it to other systems. It is empty until its cluster has been reached.
	Deployment string
	// RawTopics are those that it reads through a decoder of its own.
	RawTopics map[events.Topic]RecordIdentity
	// Journals says that it keeps the table of package journal.
	Journals  bool
	OldCopies OldCopies
	// Bundles says that no one reads its outbox who would misread a bundle. Only Look sets it.
	Bundles bool
	// HasErased says that it has erased a customer. Only Look sets it.
	HasErased bool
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

// Unused reports whether the consumer has never run, and will not read what is written until it does.
func (s State) Unused() bool { return s.SkipsHistory && s.StartedAt == nil }

// Stopped returns an ErrStopped with the reason, if the consumer may not run.
func (s State) Stopped() error {
	switch {
	case s.Halt != "":
		return fmt.Errorf("%w: %s", ErrStopped, s.Halt)
	case s.PausedAt != nil:
		return fmt.Errorf("%w: paused by %s (%s); `rondo resume --consumer %s` goes on", ErrStopped, s.PausedBy, s.PauseReason, s.Name)
	}
	return nil
}

// Read returns the consumer's state. The schema may still be of format 1, which lacks the columns read from added.
func Read(ctx context.Context, tx pgx.Tx) (State, error) {
	var s State
	err := tx.QueryRow(ctx, `SELECT name, kinds, rebuildable, skips_history, started_at, paused_at, paused_by, pause_reason, halt,
			coalesce(added->'publishes', '[]'), coalesce(added->>'prefix', ''), coalesce(added->>'cluster', ''), coalesce(added->>'deployment', ''),
			coalesce(added->'raw_topics', '{}'), coalesce(added->>'journals', 'false')::boolean, coalesce(added->>'old_copies', 'possible')
		FROM consumer, to_json(consumer) AS added`).Scan(
		&s.Name, &s.Kinds, &s.Rebuildable, &s.SkipsHistory, &s.StartedAt, &s.PausedAt, &s.PausedBy, &s.PauseReason, &s.Halt,
		&s.Publishes, &s.Home.Prefix, &s.Home.Cluster, &s.Deployment, &s.RawTopics, &s.Journals, &s.OldCopies)
	s.Halt = ownHalt(s.Halt)
	if err != nil {
		return s, fmt.Errorf("read the consumer's state: %w", err)
	}
	return s, nil
}

// Look queues a query for what decides whether the consumer may run: its pause, its halt and its home.
// An error from check fails the batch.
func Look(batch *pgx.Batch, check func(State) error) {
	batch.Queue(`SELECT name, paused_at, paused_by, pause_reason, halt, prefix, cluster, deployment, bundles, has_erased FROM consumer`).QueryRow(func(row pgx.Row) error {
		var s State
		err := row.Scan(&s.Name, &s.PausedAt, &s.PausedBy, &s.PauseReason, &s.Halt, &s.Home.Prefix, &s.Home.Cluster, &s.Deployment, &s.Bundles, &s.HasErased)
		if err != nil {
			return err
		}
		s.Halt = ownHalt(s.Halt)
		return check(s)
	})
}

// AwaitStandby queues a small write if the server has a synchronous standby. A commit that writes waits
// for the standby to have all before it, and so whatever its transaction saw; one that only reads does not.
func AwaitStandby(batch *pgx.Batch) {
	batch.Queue(`SELECT FROM consumer WHERE current_setting('synchronous_standby_names') <> '' FOR KEY SHARE`)
}

// Register records what a consumer reads and writes, for the operator tools.
func Register(ctx context.Context, tx pgx.Tx, s State, starting bool) error {
	_, err := tx.Exec(ctx, `INSERT INTO consumer (name, kinds, publishes, raw_topics, rebuildable, skips_history, journals, prefix, started_at)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, CASE WHEN $9 THEN now() END)
		ON CONFLICT (name) DO UPDATE SET kinds = excluded.kinds, publishes = excluded.publishes, raw_topics = excluded.raw_topics,
			rebuildable = excluded.rebuildable, skips_history = excluded.skips_history, journals = excluded.journals,
			prefix = coalesce(nullif(consumer.prefix, ''), excluded.prefix), started_at = coalesce(consumer.started_at, excluded.started_at)`,
		s.Name, append([]events.Kind{}, s.Kinds...), append([]events.Topic{}, s.Publishes...), s.RawTopics,
		s.Rebuildable, s.SkipsHistory, s.Journals, s.Home.Prefix, starting)
	if err != nil {
		return fmt.Errorf("register the consumer: %w", err)
	}
	return nil
}

// Halt stops every copy until a person has dealt with the cause. An empty cause ends a halt.
func Halt(ctx context.Context, tx pgx.Tx, cause string) error {
	if _, err := tx.Exec(ctx, `UPDATE consumer SET halt = $1`, cause); err != nil {
		return fmt.Errorf("record a halt: %w", err)
	}
	return nil
}
