package admin

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/internal/store/control"
	"github.com/rondo/rondo/internal/store/timers"
	"github.com/rondo/rondo/internal/text"
)

// Workload is a consumer's workers, and all that waits in its tables.
type Workload struct {
	control.Queues
	timers.Counts
}

func ReadWorkload(ctx context.Context, tx pgx.Tx) (w Workload, err error) {
	if w.Queues, err = control.ReadQueues(ctx, tx); err != nil {
		return w, err
	}
	w.Counts, err = timers.Count(ctx, tx)
	return w, err
}

// Pending counts each sort of thing that there is any of, in words.
func (w Workload) Pending() (all []string) {
	add := func(n int64, noun string) {
		if n > 0 {
			all = append(all, text.Count(n, noun))
		}
	}
	add(int64(len(w.Workers)), "live worker")
	add(w.Outbox, "unsent message")
	add(w.Parked, "parked message")
	add(w.Calls, "open call")
	add(w.Timers, "timer")
	add(w.DeadLetters, "pending dead letter")
	add(w.Requests, "unfinished redrive or replay")
	return all
}
