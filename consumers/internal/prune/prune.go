// Package prune clears the inbox of applied messages that their topic can no longer deliver.
package prune

import (
	"context"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/consumers/internal/live"
	"github.com/rondo/rondo/consumers/internal/loop"
	"github.com/rondo/rondo/internal/kafka"
	"github.com/rondo/rondo/internal/store/inbox"
)

// Loop sweeps the inbox a page at a time.
type Loop struct {
	positions *live.Positions
	retention time.Duration
	page      *loop.Size
}

// NewLoop returns a loop that keeps every entry for at least retention.
func NewLoop(positions *live.Positions, retention time.Duration) *Loop {
	return &Loop{positions, retention, loop.NewSize(1000)}
}

// Step makes one sweep.
func (l *Loop) Step(ctx context.Context) (time.Duration, error) {
	logs, err := l.positions.Kafka.Logs(ctx, l.positions.Topics...)
	if err != nil {
		return 0, err
	}
	pruning := inbox.Pruning{Starts: kafka.Offsets{}, MinAge: l.retention}
	for _, log := range logs {
		pruning.Starts[log.Partition] = log.From
	}
	// A later copy of a dropped record may lie unread. Reading it moves its entry out of reach.
	if err := l.positions.CatchUp(ctx, l.positions.Topics); err != nil {
		return 0, err
	}
	for after := uuid.Nil; ; {
		after, err = l.prunePage(ctx, pruning, after)
		if after == uuid.Nil || err != nil {
			return min(time.Hour, max(time.Second, l.retention/4)), err
		}
		loop.Sleep(ctx, 20*time.Millisecond, nil)
	}
}

func (l *Loop) prunePage(ctx context.Context, pruning inbox.Pruning, after uuid.UUID) (last uuid.UUID, _ error) {
	ctx, cancel := context.WithTimeout(ctx, loop.QueryTimeout)
	defer cancel()
	limit := l.page.Limit()
	err := l.positions.DB.Write(ctx, func(tx pgx.Tx) (err error) {
		last, err = pruning.Prune(ctx, tx, after, limit)
		return err
	})
	l.page.Note(limit, err)
	return last, err
}
