package runtime

import (
	"context"
	"errors"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/consumers/internal/source"
	"github.com/rondo/rondo/inbox"
	"github.com/rondo/rondo/internal/kafka"
	"github.com/rondo/rondo/internal/loop"
	"github.com/rondo/rondo/internal/store/journal"
)

// Pruner sweeps the inbox a page at a time.
type Pruner struct {
	positions *source.Positions
	retention time.Duration
	page      *loop.Size
}

// NewPruner returns a loop that keeps every entry for at least retention.
func NewPruner(positions *source.Positions, retention time.Duration) *Pruner {
	return &Pruner{positions, retention, loop.NewSize(1000)}
}

// Step makes one sweep.
func (l *Pruner) Step(ctx context.Context) (time.Duration, error) {
	wait := min(time.Hour, max(time.Second, l.retention/4))
	return wait, errors.Join(l.pruneInbox(ctx), l.pruneJournal(ctx))
}

func (l *Pruner) pruneInbox(ctx context.Context) error {
	logs, err := l.positions.Kafka.Logs(ctx, l.positions.Topics...)
	if err != nil {
		return err
	}
	pruning := inbox.Pruning{Starts: kafka.Offsets{}, MinAge: l.retention}
	for _, log := range logs {
		pruning.Starts[log.Partition] = log.From
	}
	// A later copy of a dropped record may lie unread. Reading it moves its entry out of reach.
	if err := l.positions.CatchUp(ctx, l.positions.Topics); err != nil {
		return err
	}
	after := uuid.Nil
	return l.eachPage(ctx, func(ctx context.Context, tx pgx.Tx, limit int) (more bool, err error) {
		after, err = pruning.Prune(ctx, tx, after, limit)
		return after != uuid.Nil, err
	})
}

func (l *Pruner) pruneJournal(ctx context.Context) error {
	return l.eachPage(ctx, func(ctx context.Context, tx pgx.Tx, limit int) (more bool, _ error) {
		deleted, err := journal.Prune(ctx, tx, l.retention, limit)
		return deleted == limit, err
	})
}

// eachPage gives each page a transaction of its own, with a pause for live traffic in between.
func (l *Pruner) eachPage(ctx context.Context, prune func(ctx context.Context, tx pgx.Tx, limit int) (more bool, _ error)) (err error) {
	for more := true; more && err == nil; loop.Sleep(ctx, 20*time.Millisecond, nil) {
		query, cancel := context.WithTimeout(ctx, loop.QueryTimeout)
		limit := l.page.Limit()
		err = l.positions.DB.Write(query, func(tx pgx.Tx) (err error) {
			more, err = prune(query, tx, limit)
			return err
		})
		cancel()
		l.page.Note(limit, err)
	}
	return err
}
