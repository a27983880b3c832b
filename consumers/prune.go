package consumers

import (
	"context"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/inbox"
	"github.com/rondo/rondo/internal/kafka"
)

// prune sweeps the inbox once, for applied messages that their topic can no longer deliver.
func (w *Worker) prune(ctx context.Context) (time.Duration, error) {
	logs, err := w.kafka.Logs(ctx, w.state.Topics()...)
	if err != nil {
		return 0, err
	}
	starts := kafka.Offsets{}
	for _, log := range logs {
		starts[log.Partition] = log.From
	}
	// A later copy of a dropped record may lie unread. Reading it moves its row out of reach.
	err = w.catchUp(ctx, w.state.Topics())
	for after := uuid.Nil; err == nil; sleep(ctx, 20*time.Millisecond, nil) {
		query, cancel := context.WithTimeout(ctx, queryTimeout)
		err = w.db.Write(query, func(tx pgx.Tx) (err error) {
			after, err = inbox.Prune(query, tx, after, starts, w.settings.InboxRetention)
			return err
		})
		if cancel(); after == uuid.Nil {
			break
		}
	}
	return min(time.Hour, max(time.Second, w.settings.InboxRetention/4)), err
}
